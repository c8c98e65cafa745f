//! What to run for a test and what is expected of it, as plain data. Formats make plans, and the
//! runner runs them without knowing their format.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answers::Answers;
use crate::command::Script;
use crate::exec::{Environment, Exit};
use crate::golden::Golden;
use crate::outcome::Status;
use crate::text::{Pattern, Problem, Source, Span};

#[derive(Debug, Default)]
pub struct Plan {
    pub title: Option<String>,
    /// Why the test cannot be run.
    pub error: Option<Problem>,
    /// Why the test does not apply here.
    pub skip: Option<String>,
    pub known_failure: Option<KnownFailure>,
    /// How often the test itself asks to be repeated when it fails.
    pub retries: u32,
    /// They run one after another, since they may write to the same folder.
    pub runs: Vec<Run>,
    /// Lines that were meant as directives and are none.
    pub typos: Vec<Problem>,
    /// The typos are only warnings.
    pub ignores_typos: bool,
}

impl Plan {
    /// What makes the test an `error` before it runs. A typo is the likely cause of any other problem.
    pub fn errors(&self) -> &[Problem] {
        match self.ignores_typos || self.typos.is_empty() {
            true => self.error.as_slice(),
            false => &self.typos,
        }
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.runs.iter().flat_map(|run| &run.steps)
    }
}

#[derive(Debug)]
pub struct KnownFailure {
    pub reason: String,
    /// `None` when the settings say so, and not the test.
    pub span: Option<Span>,
}

/// One command line under one tester. Its steps run in order until one fails.
#[derive(Clone, Debug)]
pub struct Run {
    pub tester: String,
    /// The arguments that set this run apart from the test's others.
    pub args: String,
    /// The folder to make for it, when it uses one.
    pub scratch: Option<PathBuf>,
    /// A folder that must exist, and that is neither cleared nor removed.
    pub output_folder: Option<PathBuf>,
    /// When its step is another harness: the status that each of its exit statuses reports.
    pub reported: &'static [(i32, Status)],
    pub environment: Arc<Environment>,
    pub steps: Vec<Step>,
    pub options: Arc<RunOptions>,
    pub skips: Vec<Skip>,
    /// For each step.
    pub timeout: Option<Duration>,
    /// The suite's wrapper stands directly before each program under test.
    pub is_wrapped: bool,
    /// Some command has a place for the arguments.
    pub takes_args: bool,
}

impl Run {
    /// Whether a path lies where the run puts the files that it makes.
    pub fn is_temporary(&self, path: &Path) -> bool {
        self.scratch
            .iter()
            .chain(&self.output_folder)
            .any(|folder| path.starts_with(folder))
    }
}

/// What holds for every run that has the same settings.
#[derive(Debug, Default)]
pub struct RunOptions {
    pub memory_limit: Option<u64>,
    pub output_limit: u64,
    /// The programs that a fork server may start. `None` when forking is switched off.
    pub forkable: Option<Vec<String>>,
    /// A missing program skips the run.
    pub optional: bool,
    /// What runtimes print when a program crashes.
    pub crash_signs: Vec<Arc<Pattern>>,
    pub answers: Answers,
    /// What `%{config}` and `%{root}` stand for in expected output.
    pub home: PathBuf,
    pub root: PathBuf,
}

impl RunOptions {
    /// The first line of `output` that reports a crash.
    pub fn crash_sign<'a>(&self, output: &'a [u8]) -> Option<&'a [u8]> {
        let fits = |sign: &Pattern, text| sign.is_match(text).unwrap_or(false);
        let possible = self
            .crash_signs
            .iter()
            .filter(|sign| sign.may_match(output))
            .collect_vec();
        let mut lines = output.lines().take_while(|_| !possible.is_empty());
        lines.find(|line| possible.iter().any(|sign| fits(sign, line)))
    }
}

/// Skips a run by what it did. Every part that is set must hold.
#[derive(Clone, Debug)]
pub struct Skip {
    pub exit: Option<i32>,
    /// Text in either stream.
    pub output: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub script: Script,
    pub cwd: PathBuf,
    /// With none, the input is empty.
    pub stdin: Option<Input>,

    pub exit: ExpectedExit,
    pub expectations: Vec<Expectation>,
    pub against: Option<Against>,
}

/// Another program, whose answers or output a step must match.
#[derive(Clone, Debug)]
pub struct Against {
    pub script: Script,
    /// For the output of both.
    pub scrubber: Option<Script>,
    /// The other program is asked only when the step gives this answer.
    pub only_after: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Input {
    File(PathBuf),
    Text(Vec<u8>),
}

impl Step {
    pub fn text(&self, stream: Stream) -> Option<&TextExpectation> {
        self.texts().find(|text| text.stream == stream)
    }

    pub fn texts(&self) -> impl Iterator<Item = &TextExpectation> {
        self.expectations
            .iter()
            .filter_map(|expectation| match expectation {
                Expectation::Text(text) => Some(text),
                _ => None,
            })
    }
}

#[derive(Clone, Debug)]
pub struct ExpectedExit {
    pub rule: ExitRule,
    /// The line of the test that asks for it.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExitRule {
    Exactly(Exit),
    OneOf(ExitSet),
    /// Neither this nor `Any` accepts a crash, or a program that never started.
    Nonzero,
    Any,
}

/// Exit statuses from -64 to 255, where a negative one is a signal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExitSet([u64; 5]);

impl ExitSet {
    pub fn of(numbers: &[i32]) -> ExitSet {
        let mut set = ExitSet::default();
        for bit in numbers.iter().map(|number| (number + 64) as usize) {
            set.0[bit / 64] |= 1 << (bit % 64);
        }
        set
    }

    pub fn numbers(self) -> impl Iterator<Item = i32> {
        (0..320)
            .filter(move |bit| self.0[bit / 64] >> (bit % 64) & 1 == 1)
            .map(|bit| bit as i32 - 64)
    }
}

impl ExitRule {
    pub const SUCCESS: ExitRule = ExitRule::Exactly(Exit::SUCCESS);

    /// From the number on an `EXIT:` line.
    pub fn numbered(number: i32) -> ExitRule {
        ExitRule::Exactly(if number < 0 {
            Exit::Signal(number.saturating_neg())
        } else {
            Exit::Code(number)
        })
    }

    pub fn accepts(self, exit: Exit) -> bool {
        let is_ordinary = !exit.is_crash() && !exit.is_failure_to_start();
        match self {
            ExitRule::Exactly(wanted) => exit == wanted,
            ExitRule::OneOf(set) => set.numbers().contains(&exit.number()),
            ExitRule::Nonzero => is_ordinary && exit != Exit::SUCCESS,
            ExitRule::Any => is_ordinary,
        }
    }
}

impl From<ExitRule> for ExpectedExit {
    fn from(rule: ExitRule) -> ExpectedExit {
        ExpectedExit { rule, span: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    pub const BOTH: [Stream; 2] = [Stream::Stdout, Stream::Stderr];

    pub fn name(self) -> &'static str {
        match self {
            Stream::Stdout => "stdout",
            Stream::Stderr => "stderr",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Expectation {
    Text(TextExpectation),
    /// Lines of the two streams match these patterns.
    Lines(Arc<[LinePattern]>),
    Messages(Arc<ExpectedMessages>),
    /// Standard output satisfies a file's checks with this prefix.
    Checks {
        file: PathBuf,
        prefix: String,
    },
    /// This file was made.
    File(PathBuf),
    /// This file was not made.
    NoFile {
        path: PathBuf,
        span: Option<Span>,
    },
}

/// A stream, after its scrubber, is this text.
#[derive(Clone, Debug)]
pub struct TextExpectation {
    pub stream: Stream,
    pub scrubber: Option<Script>,
    pub expected: Arc<ExpectedText>,
    pub whitespace: Whitespace,
}

/// How white space counts. CRLF always counts as LF.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Whitespace {
    Exact,
    /// Indentation does not count, nor does white space at either end of the stream.
    Trim,
    /// As `diff -b`: its amount does not count, nor does any at the end of a line.
    Collapse,
    /// As `diff -w`: none within a line counts.
    Ignore,
}

/// What has read a line of expected output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reader {
    Directive,
    Rule,
    Inferred,
    /// Inferred, for a question that may have any of several answers.
    OpenAnswer,
}

/// It remembers where it was written, so that a failure can point there and `bless` can rewrite it.
#[derive(Debug)]
pub enum ExpectedText {
    /// Lines of the test, with a span for each.
    Lines {
        text: Vec<u8>,
        spans: Vec<Span>,
        reader: Reader,
        /// The lines that list several answers, with `|` between them.
        open_lines: Vec<usize>,
    },
    Golden(Golden),
}

impl ExpectedText {
    pub fn text(&self) -> &[u8] {
        match self {
            ExpectedText::Lines { text, .. } => text,
            ExpectedText::Golden(golden) => golden.text(),
        }
    }
}

/// A line of output satisfies one wanted pattern, the first that is still unmet. A forbidden
/// pattern must match none of the lines that are left.
#[derive(Debug)]
pub struct LinePattern {
    pub pattern: Arc<Pattern>,
    pub forbidden: bool,
    pub span: Option<Span>,
}

/// The diagnostics that a program must print, and how to read them.
#[derive(Debug)]
pub struct ExpectedMessages {
    pub streams: &'static [Stream],
    pub ignore: Vec<regex::bytes::Regex>,
    pub patterns: Vec<regex::bytes::Regex>,
    /// Kinds of message that may come unexpected.
    pub optional: Vec<String>,
    /// The file that they are about.
    pub test: Arc<Source>,
    pub wanted: Vec<ExpectedMessage>,
}

/// Every part that is set must fit.
#[derive(Clone, Debug)]
pub struct ExpectedMessage {
    pub line: Option<usize>,
    pub kind: Option<String>,
    pub text: Option<String>,
    pub contains: Option<String>,
    pub regex: Option<Arc<Pattern>>,
    /// It must not come, unless an earlier expectation takes it.
    pub is_forbidden: bool,
    pub span: Span,
}

/// Without carriage returns, indentation, or white space at either end.
pub fn trimmed(stream: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(stream.len());
    for line in stream.trim_ascii().lines_with_terminator() {
        let start = line
            .iter()
            .position(|byte| !b" \t\r".contains(byte))
            .unwrap_or(line.len());
        line[start..]
            .split(|&byte| byte == b'\r')
            .for_each(|part| kept.extend(part));
    }
    kept
}
