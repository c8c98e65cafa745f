//! What every report says alike about an outcome or a summary.

use itertools::Itertools;

use crate::events::Summary;
use crate::outcome::{Explanation, Outcome, RunOutcome, Status, Tested};
use crate::text::{clipped, counted};

/// Whether a test that went wrong did so last time too. Ordered by how much it matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    New,
    /// The history has no earlier result.
    Unknown,
    Old,
}

impl Novelty {
    pub fn of(outcome: &Outcome) -> Novelty {
        match outcome.previous {
            None => Novelty::Unknown,
            Some(status) if status > Status::Flaky || status == outcome.status => Novelty::Old,
            Some(_) => Novelty::New,
        }
    }
}

/// The first failure that decided the status, which says more than that of a flaky run before it.
pub fn main_failure(outcome: &Outcome) -> Option<(Option<&RunOutcome>, &Explanation)> {
    outcome
        .all_failures()
        .find_or_first(|(run, _)| run.is_none_or(|run| run.status == outcome.status))
}

/// Why a test did not simply pass, as one short line of printable text.
pub fn headline(outcome: &Outcome) -> String {
    let message = main_failure(outcome).map(|(_, failure)| failure.message.as_str());
    let reasons = outcome.runs.iter().map(|run| &run.reason);
    let reason = [&outcome.reason]
        .into_iter()
        .chain(reasons)
        .find_map(Option::as_deref);
    let line = match (outcome.status, outcome.reason.as_deref()) {
        (Status::Xfail, Some(why)) => &format!("expected to fail: {why}"),
        (Status::Xfail, None) => "expected to fail",
        (Status::Skip, _) => reason.unwrap_or("skipped"),
        (Status::Xpass, _) => message.unwrap_or("passed, but is expected to fail"),
        (status, why) => message.or(why).unwrap_or(status.name()),
    };
    clipped(line.as_bytes(), 0)
}

pub fn what_was_tested(tested: &Tested) -> String {
    let programs = tested
        .programs
        .iter()
        .map(|program| format!("{program}, "))
        .join("");
    let commit = tested
        .commit
        .as_ref()
        .map_or(String::new(), |commit| format!("commit {commit}, "));
    format!("{programs}{commit}{}: {}", tested.date, tested.command)
}

pub fn no_result(tests: usize) -> String {
    format!("no result for {}", counted(tests, "selected test"))
}

/// Whether the run is green, and a few words that say why.
pub fn verdict(summary: &Summary) -> (bool, String) {
    let tests = counted(summary.total.tests(), "test");
    match (summary.bad, summary.not_run) {
        (0, 0) if summary.tested_nothing() && summary.may_be_empty => {
            (true, "there was nothing to run".to_owned())
        }
        (0, 0) if summary.tested_nothing() => (false, "nothing was tested".to_owned()),
        // Reports of 0.1.0 have no count.
        (0, 0) if summary.expectations == 0 => (true, format!("no failures in {tests}")),
        (0, 0) => (
            true,
            format!(
                "no failures in {tests}, {}",
                counted(summary.expectations, "expectation")
            ),
        ),
        (0, missing) => (false, no_result(missing)),
        (bad, 0) => (false, format!("{bad} of {tests} failed")),
        (bad, missing) => (
            false,
            format!("{bad} of {tests} failed, {}", no_result(missing)),
        ),
    }
}
