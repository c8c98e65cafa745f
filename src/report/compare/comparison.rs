//! Pairing the results of two runs.

use std::collections::BTreeMap;

use itertools::{EitherOrBoth, Itertools};

use super::change::{Change, ChangeKind};
use super::costs;
use super::timing::{Threshold, Timing};
use crate::outcome::{Outcome, Status};
use crate::report::merge::{badness, identity, missing_from};
use crate::report::wording::headline;
use crate::text::{counted, seconds};

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// By kind. Changes of time come largest first, and the others by name.
    pub changes: Vec<Change>,
    /// Every test whose time can be compared, changed or not.
    pub timings: Vec<Timing>,
    pub threshold: Threshold,
    /// Runs that were forked on one side only, and whose times were therefore left out.
    pub forked_on_one_side: usize,
    /// Tests of the first side that the second did not select.
    pub unselected: usize,
    /// The second side lacks results that the first has because it was cut short, so that a test
    /// which seems removed may be broken.
    pub cut_short: bool,
}

pub fn compare(before: &[Outcome], after: &[Outcome], threshold: Threshold) -> Comparison {
    let mut comparison = Comparison {
        threshold,
        ..Comparison::default()
    };
    let pairs = by_identity(before)
        .into_iter()
        .merge_join_by(by_identity(after), |a, b| a.0.cmp(&b.0));
    let highest_level = after.iter().map(|outcome| outcome.level).max();
    let is_narrowed = after
        .iter()
        .any(|outcome| outcome.selection.is_some_and(|it| it.narrowed));
    let is_cut_short = missing_from(after) > missing_from(before);
    for pair in pairs.map(|pair| pair.map_any(|old| old.1, |new| new.1)) {
        if let EitherOrBoth::Both(old, new) = pair {
            let (timing, left_out) = Timing::between(old, new);
            comparison.timings.extend(timing);
            comparison.forked_on_one_side += left_out;
        }
        match pair {
            EitherOrBoth::Left(old)
                if !is_cut_short && (is_narrowed || Some(old.level) > highest_level) =>
            {
                comparison.unselected += 1
            }
            _ => comparison.changes.extend(status_change(pair)),
        }
    }
    comparison
        .changes
        .extend(costs::changes(&comparison.timings, threshold));
    comparison
        .changes
        .sort_by_key(|change| (change.kind, change.failure));
    comparison.cut_short = comparison
        .changes
        .iter()
        .any(|it| it.kind == ChangeKind::Removed)
        && is_cut_short;
    comparison
}

impl Comparison {
    pub fn got_worse(&self) -> bool {
        self.cut_short || self.changes.iter().any(|change| change.kind.is_worse())
    }

    /// The changes of each kind that occurred.
    pub fn groups(&self) -> impl Iterator<Item = (ChangeKind, &[Change])> {
        self.changes
            .chunk_by(|a, b| a.kind == b.kind)
            .map(|group| (group[0].kind, group))
    }

    /// Such as `2 newly broken, 1 fixed`.
    pub fn verdict(&self) -> String {
        match self.changes.is_empty() {
            true => "no changes".to_owned(),
            false => self
                .groups()
                .map(|(kind, group)| format!("{} {}", group.len(), kind.name()))
                .join(", "),
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.cut_short {
            notes
                .push("the second run is incomplete, so a removed test may be a broken one".into());
        }
        if self.unselected > 0 {
            let tests = counted(self.unselected, "test");
            notes.push(format!(
                "left out {tests} that the second run did not select"
            ));
        }
        let kinds = self
            .changes
            .iter()
            .filter_map(|change| change.failure)
            .sorted()
            .dedup_with_count()
            .collect_vec();
        if kinds.len() > 1 {
            let counts = kinds.iter().map(|(count, kind)| format!("{count} {kind}"));
            notes.push(format!("new failures by kind: {}", counts.format(", ")));
        }
        if self.forked_on_one_side > 0 {
            let runs = counted(self.forked_on_one_side, "run");
            notes.push(format!(
                "left out the times of {runs} that used the fork server on only one side"
            ));
        }
        notes
    }

    /// The CPU time of the tests that passed on both sides, and what counted as a change.
    pub fn time_summary(&self) -> String {
        let both = self.timings.iter().filter_map(Timing::both).collect_vec();
        if both.is_empty() {
            return "no test has a CPU time to compare".to_owned();
        }
        format!(
            "CPU time of {}: {} -> {} (a change below {}x or {} counts as noise)",
            counted(both.len(), "passing test"),
            seconds(both.iter().map(|times| times.0).sum()),
            seconds(both.iter().map(|times| times.1).sum()),
            self.threshold.ratio,
            seconds(self.threshold.min_seconds),
        )
    }
}

/// A test that is there twice counts with its worse result.
fn by_identity(outcomes: &[Outcome]) -> BTreeMap<(&str, &str), &Outcome> {
    let mut worst = BTreeMap::new();
    for outcome in outcomes {
        let kept = worst.entry(identity(outcome)).or_insert(outcome);
        if badness(outcome) > badness(kept) {
            *kept = outcome;
        }
    }
    worst
}

fn status_change(pair: EitherOrBoth<&Outcome>) -> Option<Change> {
    let (kind, outcome, detail) = match pair {
        EitherOrBoth::Left(old) => (ChangeKind::Removed, old, old.status.to_string()),
        EitherOrBoth::Right(new) if new.is_bad() => {
            (ChangeKind::AddedFailing, new, new.status.to_string())
        }
        EitherOrBoth::Right(new) => (ChangeKind::Added, new, new.status.to_string()),
        EitherOrBoth::Both(old, new) if old.status == new.status => return None,
        EitherOrBoth::Both(old, new) => {
            let kind = match (old.is_bad(), new.is_bad()) {
                (false, true) => ChangeKind::Broken,
                // To skip a failing test, or to mark it as expected to fail, does not fix it.
                (true, false) if new.status == Status::Pass => ChangeKind::Fixed,
                _ => ChangeKind::Changed,
            };
            (kind, new, format!("{} -> {}", old.status, new.status))
        }
    };
    let failure = outcome.kind.filter(|_| kind.is_worse());
    Some(Change {
        kind,
        subject: format!("{}: {}", outcome.suite, outcome.test),
        reason: failure.map(|failure| format!("{failure}: {}", headline(outcome))),
        failure,
        detail,
    })
}
