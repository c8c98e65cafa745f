//! Deciding a run's status, which may take several attempts, and a test's from its runs.

use super::{Attempt, Engine, Options};
use crate::discover::Test;
use crate::outcome::{Failure, Outcome, RunOutcome, Status};
use crate::plan::{Plan, Run};
use crate::text::counted;

#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    /// How often a failed run is tried again.
    pub retries: u32,
    /// How many more times every run is made, to see whether it always ends alike.
    pub repeats: u32,
    /// Keeps the commands and output of runs that pass.
    pub log: bool,
}

impl Policy {
    /// A test that is known to fail is not tried until it passes.
    pub(super) fn retries_for(self, plan: &Plan) -> u32 {
        match plan.known_failure {
            Some(_) => 0,
            None => self.retries.max(plan.retries),
        }
    }
}

/// `None` when the pass was stopped meanwhile.
pub fn settle(
    engine: &Engine,
    test: &Test,
    plan: &Plan,
    run: &Run,
    policy: Policy,
) -> Option<RunOutcome> {
    let attempt = |may_fork| {
        let options = Options {
            may_fork,
            log: policy.log,
            observe: false,
        };
        Some(engine.attempt(test, run, options)).filter(|attempt| !attempt.stopped)
    };
    // Only a first attempt is forked: forks of one server share an address layout.
    let normal = || attempt(false);
    let retries = policy.retries_for(plan);

    let mut result = attempt(policy.repeats == 0)?;
    if result.usage.lost_server {
        result = normal()?;
    } else if is_suspect_fork(&result, plan) {
        result = confirmed(result, normal()?, retries);
    }
    let result = retried(result, retries, normal)?;
    let result = repeated(result, policy.repeats, normal)?;

    // The scratch folder of a failed run stays, so that its `rerun:` line works.
    if !is_bad(&result) {
        engine.discard_scratch(run);
    }
    Some(RunOutcome {
        tester: run.tester.clone(),
        status: if result.status == Status::Fail && plan.known_failure.is_some() {
            Status::Xfail
        } else {
            result.status
        },
        args: run.args.clone(),
        seconds: rounded(result.seconds),
        cpu_seconds: rounded(result.usage.cpu_seconds),
        peak_bytes: result.usage.peak_bytes,
        forked: result.usage.forked,
        reason: result.reason,
        failures: result.failures,
        log: result.log,
    })
}

fn is_bad(attempt: &Attempt) -> bool {
    attempt.status > Status::Pass
}

fn is_suspect_fork(attempt: &Attempt, plan: &Plan) -> bool {
    attempt.usage.forked
        && attempt.status != Status::Timeout
        && (is_bad(attempt) || attempt.usage.forked_one_died || plan.known_failure.is_some())
}

fn confirmed(forked: Attempt, normal: Attempt, retries: u32) -> Attempt {
    // Retries excuse `flaky`, which a program that fails whenever it starts normally has not earned.
    if is_bad(&forked) == is_bad(&normal) || is_bad(&normal) && retries > 0 {
        return normal;
    }
    let note = format!(
        "a forked start ended in {} and a normal start in {}; --no-fork starts every program normally",
        forked.status, normal.status
    );
    disagreeing(note, forked, normal)
}

fn retried(
    mut result: Attempt,
    retries: u32,
    attempt: impl Fn() -> Option<Attempt>,
) -> Option<Attempt> {
    for number in 1..=retries {
        if !matches!(result.status, Status::Fail | Status::Timeout) {
            break;
        }
        let next = attempt()?;
        result = match next.status {
            Status::Pass => {
                let note = format!("it failed, and passed on retry {number}");
                disagreeing(note, result, next)
            }
            // A skip does not undo a failure.
            Status::Skip => result,
            _ => next,
        };
    }
    Some(result)
}

fn repeated(
    first: Attempt,
    repeats: u32,
    attempt: impl Fn() -> Option<Attempt>,
) -> Option<Attempt> {
    let (mut bad, mut odd_one) = (u32::from(is_bad(&first)), None);
    for _ in 0..repeats {
        let next = attempt()?;
        bad += u32::from(is_bad(&next));
        if is_bad(&next) != is_bad(&first) {
            odd_one.get_or_insert(next);
        }
    }
    let Some(other) = odd_one else {
        return Some(first);
    };
    let note = format!(
        "it failed {} in {}",
        counted(bad as usize, "time"),
        repeats + 1
    );
    Some(disagreeing(note, other, first))
}

/// One attempt passed and one did not. The figures are the second's.
fn disagreeing(note: String, first: Attempt, second: Attempt) -> Attempt {
    let failures = [vec![Failure::new(note)], first.failures, second.failures].concat();
    Attempt {
        status: Status::Flaky,
        failures,
        ..second
    }
}

/// Fills in the verdict on a test whose runs have all ended.
pub fn conclude(outcome: &mut Outcome, plan: &Plan) {
    outcome.status = outcome
        .runs
        .iter()
        .map(|run| run.status)
        .max()
        .unwrap_or_default();
    outcome.seconds = rounded(outcome.runs.iter().map(|run| run.seconds).sum());
    match (&plan.known_failure, outcome.status) {
        (_, Status::Skip) => {
            outcome.reason = outcome.runs.iter().find_map(|run| run.reason.clone())
        }
        (Some(known), Status::Pass) => {
            outcome.status = Status::Xpass;
            outcome.failures.push(
                known
                    .span
                    .failure("this test passes now; remove the XFAIL line"),
            );
        }
        (Some(known), Status::Xfail) => outcome.reason = Some(known.reason.clone()),
        _ => {}
    }
}

/// To a microsecond, which keeps reports short.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}
