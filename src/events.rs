//! The ordered stream that the runner emits and every report reads.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use crate::outcome::{Outcome, Status};

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Comes first, with the number of tests that are selected.
    Begin {
        tests: usize,
    },
    /// Comes about ten times a second, with the tests that are running, the oldest first.
    Tick {
        running: &'a [(&'a str, Duration)],
    },
    Finished(&'a Outcome),
    /// Comes last, also after Ctrl-C.
    End(&'a Summary),
}

pub trait Report {
    fn event(&mut self, event: Event) -> io::Result<()>;
}

/// How many tests ended with each status.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    counts: [usize; Status::ALL.len()],
    /// The tests' own wall time, added up.
    pub seconds: f64,
    pub cpu_seconds: f64,
}

impl Tally {
    pub fn add(&mut self, outcome: &Outcome) {
        self.counts[outcome.status as usize] += 1;
        self.seconds += outcome.seconds;
        self.cpu_seconds += outcome.runs.iter().map(|run| run.cpu_seconds).sum::<f64>();
    }

    pub fn count(&self, status: Status) -> usize {
        self.counts[status as usize]
    }

    pub fn tests(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The statuses that occurred, with their counts.
    pub fn occurred(&self) -> impl Iterator<Item = (Status, usize)> {
        Status::ALL
            .into_iter()
            .map(|status| (status, self.count(status)))
            .filter(|&(_, n)| n > 0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub total: Tally,
    pub levels: BTreeMap<u32, Tally>,
    /// How many things the tests have checked.
    pub expectations: usize,
    /// The tests that make `regress` exit 1.
    pub bad: usize,
    /// Selected tests that have no result: the run was cut short, or a shard is missing.
    pub not_run: usize,
    /// It is a shard or a rerun of failures, which may rightly have nothing to test.
    pub may_be_empty: bool,
    /// Wall time of the whole run.
    pub seconds: f64,
    /// What else the reader should know, one line each.
    pub notes: Vec<String>,
}

impl Summary {
    pub fn exit_status(&self) -> u8 {
        if self.bad > 0 || self.not_run > 0 {
            1
        } else if self.tested_nothing() && !self.may_be_empty {
            2
        } else {
            0
        }
    }

    /// Counts a result, and passes it on.
    pub fn record(&mut self, outcome: &Outcome, report: &mut dyn Report) -> io::Result<()> {
        self.total.add(outcome);
        self.levels.entry(outcome.level).or_default().add(outcome);
        self.expectations = self.expectations.saturating_add(outcome.expectations);
        self.bad += usize::from(outcome.is_bad());
        report.event(Event::Finished(outcome))
    }

    pub fn tested_nothing(&self) -> bool {
        self.total.count(Status::Skip) == self.total.tests()
    }
}
