//! Whole messages and reports, as snapshots. After a change of wording that is meant, run
//! `cargo insta test --review --test cli -- wording`.

mod compiled;
mod configuration;
mod diffs;
mod exits;
mod explain;
mod limits;
mod reports;
mod run_lines;
mod statuses;
mod summary;
mod unjudged;

use regex::Regex;

use crate::support::{Project, SH_SUITE};

const LIT_SUITE: &str = "suites: { lit: { preset: lit } }";

/// Without what differs from run to run.
pub fn filtered(project: &Project, text: &str) -> String {
    let folder = project.path("").canonicalize().unwrap();
    let text = text.replace(folder.to_str().unwrap(), "[PROJECT]");
    let filters = [
        (r"\d+\.\d\ds\b", "[TIME]"),
        (r"(commit \w+, )?\d{4}-\d\d-\d\dT[\d:]+Z", "[DATE]"),
        (r#"\b(time|timestamp|uuid)="[^"]*""#, r#"$1="[…]""#),
    ];
    filters.into_iter().fold(text, |text, (pattern, mark)| {
        Regex::new(pattern)
            .unwrap()
            .replace_all(&text, mark)
            .into_owned()
    })
}

/// Both streams and the exit status.
fn transcript(project: &Project, args: &str) -> String {
    let ran = project.regress(args);
    let heading = if ran.stderr.is_empty() {
        ""
    } else {
        "[stderr]\n"
    };
    let text = format!(
        "{}{heading}{}[exit {}]",
        ran.stdout,
        ran.stderr,
        ran.code.unwrap()
    );
    filtered(project, &text)
}

/// What a run that fails prints before its list of failed tests and its counts.
#[track_caller]
fn failure(project: &Project, args: &str) -> String {
    let ran = project.regress(args);
    assert_eq!(ran.exits(1).stderr, "");
    filtered(project, ran.stdout.rsplitn(3, "\n\n").last().unwrap())
}

#[track_caller]
fn sh_failure(test: &str) -> String {
    sh_failure_with("", test)
}

/// `keys` stand at the top of `levels.yaml`.
#[track_caller]
fn sh_failure_with(keys: &str, test: &str) -> String {
    failure(
        Project::new(&format!("{keys}\n{SH_SUITE}")).write("a.sh", test),
        "",
    )
}

#[track_caller]
fn lit_failure(test: &str) -> String {
    failure(Project::new(LIT_SUITE).write("a.test", test), "")
}
