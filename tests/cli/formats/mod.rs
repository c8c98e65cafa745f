//! The configuration, finding tests, and the four formats.

mod commands;
mod companions;
mod configuration;
mod directives;
mod expects;
mod golden;
mod inspection;
mod limits;
mod lists;
mod lit;
mod paths;
mod presets;
mod properties;
mod rules;
mod saved_forms;
mod selection;
mod testers;
mod typos;

use crate::support::{Case, Project, Ran, check_in};

const LIT_SUITE: &str =
    "suites:\n  lit: { preset: lit, features: [linux, x86, target=x86_64-linux] }\n";

#[track_caller]
fn check(config: &str, cases: &[Case]) -> Ran {
    check_in(&Project::new(config), "", cases)
}

/// The testers of a test's runs, in order.
fn testers_of(ran: &Ran, test: &str) -> String {
    let runs = ran.result(test)["runs"].as_array().unwrap();
    itertools::join(
        runs.iter().map(|run| crate::support::text(run, "tester")),
        " ",
    )
}

/// What `regress list -v` prints, as `level:test` words.
#[track_caller]
fn listed(project: &Project, args: &str) -> String {
    let ran = project.regress(&format!("list -v {args}"));
    let entries = ran.exits(0).stdout.lines().map(|line| {
        let columns: Vec<&str> = line.split('\t').collect();
        format!("{}:{}", columns[0], columns[2])
    });
    itertools::join(entries, " ")
}
