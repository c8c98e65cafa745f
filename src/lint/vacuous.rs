//! Tests that pass when the program under test does nothing at all.

use anyhow::Result;

use super::finding::Finding;
use crate::outcome::Status;
use crate::plan::Plan;
use crate::run::{Policy, Runner, Scheduler};
use crate::suite::{Planner, Test, groups};

/// As a wrapper it ignores the program, takes its input so that no writer fails, and exits 0.
pub const DOES_NOTHING: [&str; 4] = ["sh", "-c", "cat >/dev/null", "does-nothing"];

/// The findings, and the number of tests whose program could not be replaced. The planner must have
/// [`DOES_NOTHING`] as its wrapper.
pub fn vacuous(
    planner: &Planner,
    runner: &Runner,
    scheduler: &mut Scheduler,
    tests: &[Test],
) -> Result<(Vec<Finding>, usize)> {
    let verdicts = scheduler
        .with_groups(groups(planner, tests))
        .map(tests, |test| still_passes(runner, &planner.plan(test)))?;
    let passing = tests
        .iter()
        .zip(&verdicts)
        .filter(|(_, passes)| **passes == Some(true));
    let message = "this test also passes when the program under test prints nothing and exits 0";
    let findings = passing.map(|(test, _)| Finding::about_file(&test.name, message));
    Ok((
        findings.collect(),
        verdicts.iter().filter(|each| each.is_none()).count(),
    ))
}

fn still_passes(runner: &Runner, plan: &Plan) -> Option<bool> {
    if !plan.errors().is_empty() || plan.skip.is_some() || plan.known_failure.is_some() {
        return Some(false);
    }
    if !plan.runs.iter().any(|run| run.is_wrapped)
        || plan
            .steps()
            .any(|step| !step.script.bash_wrapper.is_empty())
    {
        return None;
    }
    let verdict = runner.verdict(plan, Policy::default())?;
    let failed = plan
        .runs
        .iter()
        .zip(&verdict.runs)
        .filter(|(_, result)| result.status > Status::Pass);
    failed.for_each(|(run, _)| runner.discard_scratch(run));
    Some(verdict.runs.iter().all(|run| run.status == Status::Pass))
}
