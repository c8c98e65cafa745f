//! Tests that pass when the program under test does nothing at all.

use super::Finding;
use crate::config::Settings;
use crate::discover::Test;
use crate::outcome::Status;
use crate::plan::Run;
use crate::run::{Engine, Options, in_parallel};

/// As a wrapper it ignores the program, takes its input so that no writer fails, and exits 0.
const DOES_NOTHING: [&str; 4] = ["sh", "-c", "cat >/dev/null", "does-nothing"];

/// The findings, and the number of tests whose program could not be replaced.
pub fn vacuous(engine: &Engine, tests: &[Test], jobs: usize) -> (Vec<Finding>, usize) {
    let verdicts = in_parallel(tests, jobs, |test| still_passes(engine, test));
    let passing = tests
        .iter()
        .zip(&verdicts)
        .filter(|(_, passes)| **passes == Some(true));
    let message = "this test also passes when the program under test prints nothing and exits 0";
    (
        passing
            .map(|(test, _)| Finding::about_file(&test.name, message))
            .collect(),
        verdicts.iter().filter(|each| each.is_none()).count(),
    )
}

fn still_passes(engine: &Engine, test: &Test) -> Option<bool> {
    let settings = Settings {
        wrapper: DOES_NOTHING.map(Into::into).to_vec(),
        ..Settings::clone(&engine.settings(test))
    };
    let plan = engine
        .read(test)
        .and_then(|source| engine.plan_source(test, source, &settings));
    let Some(plan) = plan.ok().filter(|plan| {
        plan.skip.is_none() && settings.skip.is_none() && plan.known_failure.is_none()
    }) else {
        return Some(false);
    };
    let scripts = || {
        plan.runs
            .iter()
            .flat_map(|run| &run.steps)
            .map(|step| &step.script)
    };
    let is_replaced = scripts()
        .flat_map(|script| &script.lines)
        .any(|line| line.to_string().contains(DOES_NOTHING[3]));
    if !is_replaced || scripts().any(|script| !script.bash_wrapper.is_empty()) {
        return None;
    }
    let passes = |run: &Run| {
        let status = engine.attempt(test, run, Options::default()).status;
        engine.discard_scratch(run);
        status == Status::Pass
    };
    Some(plan.runs.iter().all(passes))
}
