//! Combining several attempts at one run.

use crate::failure::Cause;
use crate::outcome::Status;
use crate::plan::Plan;
use crate::verdict::RunVerdict;

fn is_bad(attempt: &RunVerdict) -> bool {
    attempt.status > Status::Pass
}

/// Whether the fork server may have had a part in the result.
pub fn is_suspect_fork(attempt: &RunVerdict, plan: &Plan) -> bool {
    attempt.usage.forked
        && attempt.status != Status::Timeout
        && (is_bad(attempt) || attempt.usage.forked_one_died || plan.known_failure.is_some())
}

pub fn confirmed(forked: RunVerdict, normal: RunVerdict, retries: u32) -> RunVerdict {
    // With retries, `flaky` would not fail the run. If every normal start fails, it must be `fail`.
    if is_bad(&forked) == is_bad(&normal) || is_bad(&normal) && retries > 0 {
        return normal;
    }
    let note = Cause::ForkDisagrees {
        forked: forked.status,
        normal: normal.status,
    };
    disagreeing(note, forked, normal)
}

pub fn retried(
    mut result: RunVerdict,
    retries: u32,
    attempt: impl Fn() -> Option<RunVerdict>,
) -> Option<RunVerdict> {
    for number in 1..=retries {
        if !matches!(result.status, Status::Fail | Status::Timeout) {
            break;
        }
        let next = attempt()?;
        result = match next.status {
            Status::Pass => disagreeing(Cause::PassedOnRetry(number), result, next),
            // A skip does not undo a failure.
            Status::Skip => result,
            _ => next,
        };
        result.retries = number;
    }
    Some(result)
}

pub fn repeated(
    first: RunVerdict,
    repeats: u32,
    attempt: impl Fn() -> Option<RunVerdict>,
) -> Option<RunVerdict> {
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
    let note = Cause::SometimesFails {
        failed: bad,
        attempts: repeats + 1,
    };
    Some(disagreeing(note, other, first))
}

/// One attempt passed and one did not. The figures are the second's.
fn disagreeing(note: Cause, first: RunVerdict, second: RunVerdict) -> RunVerdict {
    let failures = [vec![note.at(None)], first.failures, second.failures].concat();
    RunVerdict {
        status: Status::Flaky,
        failures,
        ..second
    }
}
