//! The one intermediate form: what to run for a test and what is expected of it, as plain data.
//! Formats make plans and start nothing; the runner runs plans and knows no format.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;

use crate::environment::Environment;
use crate::outcome::Failure;
use crate::process::Exit;
use crate::shell::Script;
use crate::text::{Pattern, Span};

#[derive(Debug, Default)]
pub struct Plan {
    pub title: Option<String>,
    /// The reason why nothing is to be run.
    pub skip: Option<String>,
    pub known_failure: Option<KnownFailure>,
    /// How often the test itself asks to be repeated when it fails.
    pub retries: u32,
    pub runs: Vec<Run>,
    /// Lines that were meant as directives and are none.
    pub typos: Vec<Failure>,
}

#[derive(Debug)]
pub struct KnownFailure {
    pub reason: String,
    pub span: Span,
}

/// One command line under one tester. Its steps run in order until one fails.
#[derive(Clone, Debug)]
pub struct Run {
    pub tester: String,
    /// The arguments that set this run apart from the test's others.
    pub args: String,
    /// The folder to make for it, when it uses one.
    pub scratch: Option<PathBuf>,
    pub environment: Arc<Environment>,
    pub steps: Vec<Step>,
    pub rules: Arc<Rules>,
    /// For each step.
    pub timeout: Option<Duration>,
}

impl Run {
    /// The length of its commands, scrubbers included.
    pub fn command_bytes(&self) -> usize {
        let expectations = self.steps.iter().flat_map(|step| &step.expectations);
        let scrubbers = expectations.filter_map(|expectation| match expectation {
            Expectation::Text { scrubber, .. } => scrubber.as_ref(),
            _ => None,
        });
        let scripts = self.steps.iter().map(|step| &step.script).chain(scrubbers);
        scripts
            .flat_map(|script| &script.lines)
            .map(|line| line.text.len())
            .sum()
    }
}

/// What holds for every run that has the same settings.
#[derive(Debug, Default)]
pub struct Rules {
    pub memory_limit: Option<u64>,
    pub output_limit: u64,
    /// The programs that a fork server may serve.
    pub forkable: Vec<String>,
    /// A missing program skips the run.
    pub optional: bool,
    pub skips: Vec<Skip>,
}

/// Skips a run by what it did. Every part that is set must hold.
#[derive(Clone, Debug)]
pub struct Skip {
    pub exit: Option<i32>,
    /// Text in either stream.
    pub output: Option<String>,
    pub feature: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub script: Script,
    pub cwd: PathBuf,
    /// The step is left out unless this file exists by then.
    pub needs: Option<PathBuf>,
    pub exit: ExpectedExit,
    pub expectations: Vec<Expectation>,
}

#[derive(Clone, Debug)]
pub struct ExpectedExit {
    pub rule: ExitRule,
    /// The directive that asks for it.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExitRule {
    Exactly(Exit),
    /// A signal does not satisfy it, nor do the 126 and 127 of a script that cannot start its program.
    Nonzero,
    Any,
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
        match self {
            ExitRule::Exactly(wanted) => exit == wanted,
            ExitRule::Nonzero => matches!(exit, Exit::Code(1..=125 | 128..)),
            ExitRule::Any => true,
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
    pub fn name(self) -> &'static str {
        match self {
            Stream::Stdout => "stdout",
            Stream::Stderr => "stderr",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Expectation {
    /// A stream, after its scrubber, is this text.
    Text {
        stream: Stream,
        scrubber: Option<Script>,
        expected: Arc<ExpectedText>,
    },
    /// Lines of the two streams match these patterns.
    Lines(Arc<[LinePattern]>),
    /// Standard output satisfies a file's checks with this prefix.
    Checks { file: PathBuf, prefix: String },
    /// This file was not made.
    NoFile { path: PathBuf, span: Option<Span> },
}

#[derive(Debug)]
pub enum ExpectedText {
    /// Compared without carriage returns, indentation, or white space at either end.
    Lines { text: Vec<u8>, spans: Vec<Span> },
    /// Compared byte for byte, with CRLF counting as LF.
    Golden { path: PathBuf, name: String },
}

/// A line of output satisfies one wanted pattern, the first that is still unmet. A forbidden
/// pattern must match none of the lines that are left.
#[derive(Debug)]
pub struct LinePattern {
    pub pattern: Arc<Pattern>,
    pub forbidden: bool,
    pub span: Option<Span>,
}

/// What remains of a stream, or of the lines that expect it, for [`ExpectedText::Lines`].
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
