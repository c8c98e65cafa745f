//! Comparing CPU time, like with like.

use std::collections::{HashMap, VecDeque};

use super::change::ChangeKind;
use crate::outcome::{Outcome, RunOutcome, Status};

/// A change of time counts when it reaches both limits. Long tests vary by a share of their time,
/// and short ones by a fixed amount.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    /// The longer time divided by the shorter.
    pub ratio: f64,
    /// The longer time minus the shorter.
    pub min_seconds: f64,
}

impl Default for Threshold {
    fn default() -> Threshold {
        Threshold {
            ratio: 1.5,
            min_seconds: 0.2,
        }
    }
}

impl Threshold {
    pub(super) fn judge(self, before: f64, after: f64) -> Option<ChangeKind> {
        let (shorter, longer) = (before.min(after), before.max(after));
        let counts = longer > shorter
            && longer >= shorter * self.ratio
            && longer - shorter >= self.min_seconds;
        counts.then_some(if after > before {
            ChangeKind::Slower
        } else {
            ChangeKind::Faster
        })
    }
}

/// The CPU seconds of a test, over the runs that both sides made in the same way. A side on which
/// the test did not pass has no time.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    pub suite: String,
    pub test: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// Before and after.
    pub peak_bytes: [u64; 2],
}

impl Timing {
    /// Also counts the runs that were left out for being forked on one side only.
    pub(super) fn between(old: &Outcome, new: &Outcome) -> (Option<Timing>, usize) {
        // A failure is always confirmed by a normal start. It has no time, but the plots must show it.
        let both_pass = [old.status, new.status] == [Status::Pass; 2];
        let (alike, unlike): (Vec<_>, Vec<_>) = shared_runs(old, new)
            .into_iter()
            .partition(|(a, b)| a.forked == b.forked || !both_pass);
        let before: f64 = alike.iter().map(|(run, _)| run.cpu_seconds).sum();
        let after: f64 = alike.iter().map(|(_, run)| run.cpu_seconds).sum();
        let before = (old.status == Status::Pass).then_some(before);
        let after = (new.status == Status::Pass).then_some(after);
        // A time of zero means that none was recorded.
        let mut times = before.iter().chain(&after).peekable();
        let known = times.peek().is_some() && times.all(|&time| time > 0.0);
        let timing = known.then(|| Timing {
            suite: new.suite.clone(),
            test: new.test.clone(),
            before,
            after,
            peak_bytes: (alike
                .iter()
                .filter(|(old, new)| old.huge_pages == new.huge_pages))
            .fold([0; 2], |[a, b], (old, new)| {
                [a.max(old.peak_bytes), b.max(new.peak_bytes)]
            }),
        });
        (timing, unlike.len())
    }

    pub fn both(&self) -> Option<(f64, f64)> {
        self.before.zip(self.after)
    }
}

/// Pairs runs by tester and arguments, and by their order where those repeat.
fn shared_runs<'a>(old: &'a Outcome, new: &'a Outcome) -> Vec<(&'a RunOutcome, &'a RunOutcome)> {
    let made = |outcome: &'a Outcome| outcome.runs.iter().filter(|run| run.status != Status::Skip);
    let mut unpaired = HashMap::<_, VecDeque<_>>::new();
    for run in made(old) {
        unpaired
            .entry((&run.tester, &run.args))
            .or_default()
            .push_back(run);
    }
    made(new)
        .filter_map(|run| {
            Some((
                unpaired.get_mut(&(&run.tester, &run.args))?.pop_front()?,
                run,
            ))
        })
        .collect()
}
