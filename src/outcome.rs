//! The result of a test as it is reported and stored. An [`Outcome`] is one line of the JSON report
//! and one row of the history, so a field may be added here but never renamed or removed.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The version of the stored form of an [`Outcome`].
pub const FORMAT_VERSION: u32 = 1;

/// Ordered from best to worst: a test has the worst status of its runs.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Skip,
    Pass,
    Xfail,
    Flaky,
    Xpass,
    Timeout,
    Fail,
    Error,
}

impl Status {
    /// In the order that summaries list them.
    pub const ALL: [Status; 8] = [
        Status::Pass,
        Status::Fail,
        Status::Timeout,
        Status::Error,
        Status::Xpass,
        Status::Flaky,
        Status::Xfail,
        Status::Skip,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Status::Pass => "pass",
            Status::Fail => "fail",
            Status::Timeout => "timeout",
            Status::Error => "error",
            Status::Skip => "skip",
            Status::Xfail => "xfail",
            Status::Xpass => "xpass",
            Status::Flaky => "flaky",
        }
    }

    /// Whether the test failed at least once, or passed when it was expected to fail.
    pub fn needs_attention(self) -> bool {
        self >= Status::Flaky
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What sort of failure a test has. Ordered from worst to mildest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    WrongAnswer,
    Crash,
    Limit,
    GaveUp,
    Exit,
    Output,
    Setup,
    UnexpectedPass,
    Unstable,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let value = clap::ValueEnum::to_possible_value(self).unwrap_or_default();
        f.pad(value.get_name())
    }
}

/// The result of one test, identified by `suite` and `test`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The path from the folder of `levels.yaml`.
    pub test: String,
    pub suite: String,
    pub level: u32,
    pub status: Status,
    /// Wall time, added up over the runs.
    pub seconds: f64,
    pub runs: Vec<RunOutcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// What the tests that fail for one reason have in common, such as an assertion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// Why the test was skipped, or why it is expected to fail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What is wrong with the test as a whole: it is malformed, or passed against expectation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Explanation>,
    /// Lines that look like misspelt directives and were ignored under `typos: warn`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Explanation>,
    /// How many things its runs have checked.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub expectations: usize,
    /// Somebody asked for retries, so `flaky` does not fail the run.
    #[serde(default, skip_serializing_if = "is_false")]
    pub retries_allowed: bool,
    /// The status that the history last recorded for this test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<Status>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selection: Option<Selection>,
    /// Only the first result of a run has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tested: Option<Box<Tested>>,
    #[serde(default)]
    pub version: u32,
}

impl Outcome {
    /// Whether this outcome makes `regress` exit 1.
    pub fn is_bad(&self) -> bool {
        self.status > Status::Flaky || (self.status == Status::Flaky && !self.retries_allowed)
    }

    /// Every failure, with the run that it belongs to.
    pub fn all_failures(&self) -> impl Iterator<Item = (Option<&RunOutcome>, &Explanation)> {
        let own = self.failures.iter().map(|failure| (None, failure));
        let of_runs = self
            .runs
            .iter()
            .flat_map(|run| run.failures.iter().map(move |failure| (Some(run), failure)));
        own.chain(of_runs)
    }

    pub fn peak_bytes(&self) -> u64 {
        self.runs
            .iter()
            .map(|run| run.peak_bytes)
            .max()
            .unwrap_or(0)
    }

    /// Whether it is of one of these kinds, or none is asked for.
    pub fn is_among(&self, kinds: &[Kind]) -> bool {
        kinds.is_empty() || self.kind.is_some_and(|kind| kinds.contains(&kind))
    }

    pub fn cpu_seconds(&self) -> f64 {
        self.runs.iter().map(|run| run.cpu_seconds).sum()
    }
}

/// What a run has tested, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tested {
    /// The program under test of each suite, with its version if the suite has a probe for that.
    pub programs: Vec<String>,
    /// That of the git repository that holds the tests.
    pub commit: Option<String>,
    pub date: String,
    pub command: String,
}

/// What was selected along with a test, so that a merge can tell when results are missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// The number of tests in all shards together.
    pub tests: usize,
    /// This test's shard, from 1.
    pub shard: usize,
    pub shards: usize,
    /// A hash of the names of all those tests, which tells the shards of one run from another's.
    #[serde(default)]
    pub digest: u32,
    /// A path, a filter or `--failed` has left out other tests of these levels.
    #[serde(default, skip_serializing_if = "is_false")]
    pub narrowed: bool,
}

/// The result of one command line under one tester.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunOutcome {
    pub tester: String,
    pub status: Status,
    /// The arguments that set this run apart from the test's others.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub args: String,
    #[serde(default)]
    pub seconds: f64,
    /// User and system time of the programs that it started.
    #[serde(default)]
    pub cpu_seconds: f64,
    /// The peak resident size of its largest process.
    #[serde(default)]
    pub peak_bytes: u64,
    /// A fork server spared it the program's start-up, so its figures are lower.
    #[serde(default)]
    pub forked: bool,
    /// A program's code lay on huge pages, which count whole in `peak_bytes`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub huge_pages: bool,
    /// How often it was tried again after failing.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub retries: u32,
    /// Why the run was skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// A `flaky` or `xfail` run keeps its failures too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Explanation>,
    /// The commands and output of a run that passed, when they were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<Section>,
}

/// A [`Failure`](crate::failure::Failure), put into words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// One line.
    pub message: String,
    /// The directive that did not hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Box<Place>>,
    /// The `CHECK` line that failed, when `place` is only the `RUN:` line that led to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Box<Place>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<Section>,
    /// A bash command that shows the failure again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
}

impl Explanation {
    pub fn new(message: impl Into<String>) -> Explanation {
        Explanation {
            message: message.into(),
            ..Explanation::default()
        }
    }
}

/// A line of a file, quoted so that a report can show it without the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The path from the folder of `levels.yaml`.
    pub file: String,
    /// From 1.
    pub line: usize,
    #[serde(default)]
    pub text: String,
    /// The bytes of `text` to point at, as start and end.
    #[serde(default)]
    pub mark: (usize, usize),
}

/// A block of text under a failure, already cut to a readable size.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub kind: SectionKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SectionKind {
    /// Each line starts with `- ` (expected), `+ ` (actual), two blanks (both) or `@ ` (a gap).
    Diff,
    /// What a program printed.
    Output,
}

fn is_false(value: &bool) -> bool {
    !value
}

fn is_zero<T: Default + PartialEq>(count: &T) -> bool {
    *count == T::default()
}
