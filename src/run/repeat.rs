//! Deciding a run's status, which may take several attempts, and a test's from its runs.

use super::{Attempt, Engine, Options};
use crate::discover::Test;
use crate::outcome::{Failure, Outcome, RunOutcome, Status};
use crate::plan::{Plan, Run};
use crate::workspace::remove_tree;

#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    /// How often a failed run is tried again.
    pub retries: u32,
    /// How many more times every run is made, to see whether it always ends alike.
    pub repeats: u32,
    /// Keeps the commands and output of runs that pass.
    pub log: bool,
}

/// `None` when the pass was stopped meanwhile.
pub fn settle(
    engine: &Engine,
    test: &Test,
    plan: &Plan,
    run: &Run,
    policy: Policy,
) -> Option<RunOutcome> {
    // Only a first attempt is forked: forks of one server share an address layout.
    let attempt = |may_fork| {
        Some(engine.attempt(
            test,
            run,
            Options {
                may_fork,
                log: policy.log,
                observe: false,
            },
        ))
        .filter(|a| !a.stopped)
    };
    let is_bad = |attempt: &Attempt| attempt.status > Status::Pass;

    let mut result = attempt(policy.repeats == 0)?;
    let usage = result.usage;
    let is_suspect = is_bad(&result) || usage.forked_one_died || plan.known_failure.is_some();
    if usage.lost_server || usage.forked && is_suspect && result.status != Status::Timeout {
        let forked = std::mem::replace(&mut result, attempt(false)?);
        if !usage.lost_server && is_bad(&forked) != is_bad(&result) {
            let (one, other) = (forked.status, result.status);
            let note = format!(
                "a forked start ended in {one} and a normal start in {other}; --no-fork starts every program normally"
            );
            result = disagreeing(note, forked, result);
        }
    }

    let retries = if plan.known_failure.is_some() {
        0
    } else {
        policy.retries.max(plan.retries)
    };
    for number in 1..=retries {
        if !matches!(result.status, Status::Fail | Status::Timeout) {
            break;
        }
        let next = attempt(false)?;
        result = match next.status {
            Status::Pass => disagreeing(
                format!("it failed, and passed on retry {number}"),
                result,
                next,
            ),
            _ => next,
        };
    }

    let (mut bad, mut odd_one) = (u32::from(is_bad(&result)), None);
    for _ in 0..policy.repeats {
        let next = attempt(false)?;
        bad += u32::from(is_bad(&next));
        if is_bad(&next) != is_bad(&result) {
            odd_one.get_or_insert(next);
        }
    }
    if let Some(other) = odd_one {
        result = disagreeing(
            format!("it failed {bad} times in {}", policy.repeats + 1),
            other,
            result,
        );
    }

    // The scratch folder of a failed run stays, so that its `rerun:` line works.
    if let Some(scratch) = run.scratch.as_ref().filter(|_| !is_bad(&result)) {
        remove_tree(scratch);
    }
    let rounded = |seconds: f64| (seconds * 1e6).round() / 1e6;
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
    outcome.seconds = (outcome.runs.iter().map(|run| run.seconds).sum::<f64>() * 1e6).round() / 1e6;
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
