//! What the runner found out about a test, as data.

use std::ffi::OsString;

use crate::exec::{Exit, Usage};
use crate::failure::{Excerpt, Failure};
use crate::outcome::Status;
use crate::plan::Stream;

#[derive(Default)]
pub struct Verdict {
    pub status: Status,
    /// What is wrong with the test as a whole: it is malformed, or passed against expectation.
    pub failures: Vec<Failure>,
    /// One for each run of the plan, or none if the test did not run.
    pub runs: Vec<RunVerdict>,
    pub retries_allowed: bool,
}

#[derive(Default)]
pub struct RunVerdict {
    pub status: Status,
    pub skip: Option<SkipReason>,
    pub failures: Vec<Failure>,
    /// Of a step that failed: the line that reports a crash, and both ends of standard error.
    pub crash_sign: Option<Vec<u8>>,
    pub errors: String,
    /// The commands and their output, when those were asked for.
    pub log: Vec<Excerpt>,
    /// Each step that ran to its end, when those were asked for.
    pub observed: Vec<Observed>,
    /// How often it was tried again after failing.
    pub retries: u32,
    /// How many things were checked.
    pub expectations: usize,
    pub seconds: f64,
    pub usage: Usage,
}

/// Why a run that had started was skipped.
pub enum SkipReason {
    Exit(Exit),
    Printed(String),
    NotFound(OsString),
    /// Under `--against`, both programs ended alike and printed nothing.
    NoOutput,
    /// Under `--against`, one program gave up or rejected the input, with the line that says so.
    NoAnswer {
        is_ours: bool,
        line: Option<Vec<u8>>,
    },
}

/// What a step did. A stream that has a scrubber has been through it.
pub struct Observed {
    pub exit: Exit,
    /// Standard output and standard error.
    pub streams: [Vec<u8>; 2],
    /// A line that reports a crash and that the test does not expect.
    pub crash_sign: Option<Vec<u8>>,
}

impl Observed {
    pub fn stream(&self, stream: Stream) -> &[u8] {
        &self.streams[stream as usize]
    }
}

impl Verdict {
    pub fn all_failures(&self) -> impl Iterator<Item = &Failure> {
        self.failures
            .iter()
            .chain(self.runs.iter().flat_map(|run| &run.failures))
    }

    pub fn first_failure(&self) -> Option<&Failure> {
        self.all_failures().next()
    }

    pub fn seconds(&self) -> f64 {
        // `sum` of nothing is -0.
        self.runs.iter().fold(0.0, |sum, run| sum + run.seconds)
    }
}
