//! What went wrong with a test, as data. Only `report/` puts it into words.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use itertools::Itertools;

use crate::command::Script;
use crate::exec::{Culprit, Environment, Exit, StartError};
use crate::filecheck::FailedCheck;
use crate::outcome::Status;
use crate::plan::{ExitRule, ExpectedMessage, Input, Stream};
use crate::text::{Pattern, Pieces, Problem, Span, excerpt};

/// The lines that a diff shows before the first difference, and the most that it compares.
pub const CONTEXT_LINES: usize = 3;
const COMPARED_LINES: usize = 300;
/// Of very long lines, at least this much is kept on each side of the first difference.
const COMPARED_BYTES: usize = 1 << 20;
pub const EXCERPT_LINES: usize = 40;
/// FileCheck's report is already short, unless the user asked for its dump.
pub const REPORT_LINES: usize = 4000;

#[derive(Clone, Debug)]
pub struct Failure {
    pub cause: Cause,
    /// The line that did not hold.
    pub span: Option<Span>,
    pub output: Vec<Excerpt>,
    pub rerun: Option<Box<Rerun>>,
}

#[derive(Clone, Debug)]
pub enum Cause {
    /// The test, or a file that it needs, cannot be understood.
    Malformed(String),
    NotStarted(StartError),
    /// A command that only prepares for the program under test failed.
    Preparation(Culprit),
    /// Our own work failed, as it does on a full disk.
    Io(String),
    /// A bug in regress.
    Panic,
    Scrubber(Exit),
    TimeLimit(Duration),
    MemoryLimit(u64),
    OutputLimit(u64),
    Exit {
        wanted: ExitRule,
        actual: Exit,
        culprit: Option<Culprit>,
    },
    /// The exit status is as wanted, and this line of the output reports a crash.
    CrashSign(Vec<u8>),
    Text(Box<Mismatch>),
    /// With what was printed instead of nothing.
    MissingGolden {
        name: String,
        mismatch: Option<Box<Mismatch>>,
    },
    /// The checks with this prefix did not hold, or could not be read.
    Checks {
        prefix: String,
        failed: Option<FailedCheck>,
    },
    MissingMessage(Box<ExpectedMessage>),
    UnexpectedMessage(Box<Message>),
    /// Text in the stream of messages that no pattern has taken.
    UnreadOutput(Vec<u8>),
    NoLineMatches(Arc<Pattern>),
    ForbiddenLine(Vec<u8>),
    MissingFile(PathBuf),
    UnwantedFile(PathBuf),
    UnexpectedPass,
    /// lit ran the test, and gave it this status.
    Reported(Status),
    ForkDisagrees {
        forked: Status,
        normal: Status,
    },
    PassedOnRetry(u32),
    SometimesFails {
        failed: u32,
        attempts: u32,
    },
}

/// A diagnostic that a program has printed.
#[derive(Clone, Debug)]
pub struct Message {
    /// `None` when it names no line.
    pub line: Option<usize>,
    pub is_about_test: bool,
    pub kind: String,
    pub text: String,
    /// All of it, as it was printed.
    pub printed: String,
}

/// The part of two texts around their first difference.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub stream: Stream,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    /// The first line of the whole texts that differs, from 0.
    pub line: usize,
    /// Where that line starts in the two parts, and how many of their bytes agree.
    pub line_start: usize,
    pub same: usize,
    /// A text goes on after its part, or may do so.
    pub is_partial: bool,
}

/// Something that was printed, cut to a readable size.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub of: Printed,
    pub text: String,
}

#[derive(Clone, Debug)]
pub enum Printed {
    Stream(Stream),
    BeforeScrubber(Stream),
    ScrubberErrors,
    FileCheckReport,
    ByCommand(String),
}

/// What it takes to run one line of a script again.
#[derive(Clone, Debug)]
pub struct Rerun {
    /// The commands that made its input.
    pub earlier: Vec<Rerun>,
    pub script: Script,
    pub line: usize,
    pub stdin: Option<Input>,
    pub scrubber: Option<Script>,
    /// Those that the line started in.
    pub cwd: PathBuf,
    pub environment: Arc<Environment>,
}

impl Cause {
    pub fn at(self, span: Option<&Span>) -> Failure {
        Failure {
            cause: self,
            span: span.cloned(),
            output: Vec::new(),
            rerun: None,
        }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Failure {
        Cause::Malformed(problem.message).at(problem.span.as_ref())
    }
}

impl Mismatch {
    /// `None` when the two are equal.
    pub fn between(
        stream: Stream,
        expected: Pieces,
        actual: Pieces,
    ) -> io::Result<Option<Box<Mismatch>>> {
        let (mut expected, mut actual) = (expected.into_reader(), actual.into_reader());
        // The end of what agrees, and how many lines came before that.
        let (mut agreed, mut lines_above) = (Vec::new(), 0);
        loop {
            let (wanted, found) = (expected.fill_buf()?, actual.fill_buf()?);
            if wanted.is_empty() && found.is_empty() {
                return Ok(None);
            }
            let same = common_prefix(wanted, found);
            if same == 0 {
                break;
            }
            agreed.extend(&wanted[..same]);
            expected.consume(same);
            actual.consume(same);
            if agreed.len() > 4 * COMPARED_BYTES {
                let dropped = ..agreed.len() - COMPARED_BYTES;
                lines_above += memchr::memchr_iter(b'\n', &agreed[dropped]).count();
                agreed = ["…".as_bytes(), &agreed[dropped.end..]].concat();
            }
        }
        let (most, mut texts) = (agreed.len() + COMPARED_BYTES, [agreed.clone(), agreed]);
        for (text, rest) in texts.iter_mut().zip([expected, actual]) {
            rest.take(COMPARED_BYTES as u64).read_to_end(text)?;
        }
        let [expected, actual] = texts.each_ref().map(|text| (&text[..], text.len() == most));
        let mut mismatch = Mismatch::around_difference(stream, expected, actual);
        mismatch.line += lines_above;
        Ok(Some(Box::new(mismatch)))
    }

    /// Each text comes with whether it was cut off.
    fn around_difference(
        stream: Stream,
        (expected, expected_goes_on): (&[u8], bool),
        (actual, actual_goes_on): (&[u8], bool),
    ) -> Mismatch {
        let same = common_prefix(expected, actual);
        // Where one text merely ends at the end of a line, the difference is the other's next line.
        let goes_on =
            |text: &[u8]| text.get(same) == Some(&b'\n') && text.len() > same + 1 && same > 0;
        let is_cut =
            same == expected.len().min(actual.len()) && (goes_on(expected) || goes_on(actual));
        let longer = std::cmp::max_by_key(expected, actual, |text| text.len());
        let before = &longer[..same + usize::from(is_cut)];
        let line_start_above = |lines| {
            memchr::memrchr_iter(b'\n', before)
                .nth(lines)
                .map_or(0, |at| at + 1)
        };
        let start = line_start_above(CONTEXT_LINES);
        let part = |text| {
            ByteSlice::lines_with_terminator(text)
                .take(COMPARED_LINES)
                .collect_vec()
        };
        let (expected, actual) = (part(&expected[start..]), part(&actual[start..]));
        Mismatch {
            stream,
            is_partial: expected_goes_on
                || actual_goes_on
                || expected.len().max(actual.len()) == COMPARED_LINES,
            expected: expected.concat(),
            actual: actual.concat(),
            line: memchr::memchr_iter(b'\n', before).count(),
            line_start: line_start_above(0) - start,
            same: same - start,
        }
    }
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.chunks(4096).zip(b.chunks(4096));
    let whole = blocks
        .take_while(|(a, b)| a == b && a.len() == 4096)
        .count()
        * 4096;
    let rest = a[whole..].iter().zip(&b[whole..]);
    whole + rest.take_while(|(a, b)| a == b).count()
}

impl Excerpt {
    pub fn new(of: Printed, output: &[u8]) -> Excerpt {
        Excerpt {
            of,
            text: excerpt(output, EXCERPT_LINES),
        }
    }

    pub fn of_check_report(of: Printed, report: &[u8]) -> Excerpt {
        Excerpt {
            of,
            text: excerpt(report, REPORT_LINES),
        }
    }

    /// `None` for a stream that holds only white space.
    pub fn of_stream(stream: Stream, output: &[u8]) -> Option<Excerpt> {
        (!output.trim_ascii().is_empty()).then(|| Excerpt::new(Printed::Stream(stream), output))
    }
}
