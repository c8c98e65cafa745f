//! Finding tests that check less than their authors think.

mod finding;
mod orphans;
mod vacuous;

use anyhow::Result;
use finding::Finding;
use itertools::Itertools;
pub use vacuous::{DOES_NOTHING, vacuous};

use crate::run::Scheduler;
use crate::suite::{Found, KeyError, Planner, Purpose, Test, idle_keys};
use crate::text::Problem;

/// Runs no test. The findings are sorted by file and line.
pub fn lint(planner: &Planner, scheduler: &mut Scheduler, found: &Found) -> Result<Vec<Finding>> {
    let of_test = |test: &Test| {
        problems(planner, test)
            .into_iter()
            .map(|problem| Finding::of(test, problem))
            .collect_vec()
    };
    let mut findings = scheduler
        .map(&found.tests, of_test)?
        .into_iter()
        .flatten()
        .collect_vec();
    findings.extend(found.unlisted.iter().map(|test| {
        Finding::about_file(
            &test.name,
            "this file is not in the test list, so it never runs; add it or delete it",
        )
    }));
    findings.extend(orphans::orphans(planner));
    if let Some(file) = &planner.config.file {
        let finding = |error: KeyError| Finding {
            file: planner.config.name_of(file),
            line: error.line_in(file).0,
            message: error.message,
        };
        findings.extend(
            idle_keys(planner, &found.tests, Purpose::Lint)?
                .into_iter()
                .map(finding),
        );
    }
    findings.sort();
    findings.dedup();
    Ok(findings)
}

fn problems(planner: &Planner, test: &Test) -> Vec<Problem> {
    let (format, file) = match planner.read(test) {
        Ok(file) => (planner.format(test), file),
        Err(problem) => return vec![problem],
    };
    let plan = format.plan_of(&file);
    // Without its program, a suite cannot know its features.
    let is_excused = || {
        file.settings.skip().is_some()
            || file.settings.keys.common.feature_probe.is_some()
                && planner.missing_program(test).is_some()
    };
    let error = plan
        .error
        .clone()
        .filter(|_| (plan.typos.is_empty() || plan.ignores_typos) && !is_excused());
    format
        .lint(&file, &plan)
        .into_iter()
        .chain(plan.typos)
        .chain(error)
        .collect()
}
