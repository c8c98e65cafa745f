//! Files that we parse, and positions in them.

use std::borrow::Cow;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use bytesize::ByteSize;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::limits::FILE_BYTES;

/// A regular file within the size limit, and a buffer that will hold it.
pub(super) fn open(path: &Path) -> io::Result<(io::Take<File>, Vec<u8>)> {
    // Opening a named pipe would block, and a device may never end.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > FILE_BYTES {
        let limit = ByteSize(FILE_BYTES);
        return Err(io::Error::other(format!(
            "it is larger than the file size limit of {limit}"
        )));
    }
    let buffer = Vec::with_capacity(metadata.len() as usize + 1);
    Ok((File::open(path)?.take(FILE_BYTES), buffer))
}

pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = open(path)?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}

/// Drops a byte-order mark and turns UTF-16 into UTF-8. Other bytes pass through.
pub fn decoder(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

pub fn decode(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    decoder(bytes).read_to_end(&mut text).map(|_| text)
}

pub fn read_text(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut text) = open(path)?;
    decoder(file).read_to_end(&mut text).map(|_| text)
}

/// CRLF counts as LF, both where a golden file is judged and where it is written.
pub fn with_lf(text: &[u8]) -> Cow<'_, [u8]> {
    if text.contains_str("\r\n") {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}

pub struct Source {
    pub path: PathBuf,
    /// What reports call the file.
    pub name: String,
    pub text: Vec<u8>,
    /// The lines of the file that come before `text`.
    lines_above: usize,
    /// Made when a place is first reported. A list may have one to report for each of its lines.
    line_ends: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn read(path: &Path, name: &str) -> Result<Arc<Source>, Problem> {
        match read_text(path) {
            Ok(text) => Ok(Source::new(path, name, text)),
            Err(error) => Err(Source::new(path, name, Vec::new())
                .problem(format!("cannot read this file: {error}"))),
        }
    }

    pub fn new(path: &Path, name: &str, text: Vec<u8>) -> Arc<Source> {
        Source::part(path, name, text, 0)
    }

    /// Some lines of a file that is too long to hold.
    pub fn part(path: &Path, name: &str, text: Vec<u8>, lines_above: usize) -> Arc<Source> {
        Arc::new(Source {
            lines_above,
            path: path.to_owned(),
            name: name.to_owned(),
            text,
            line_ends: OnceLock::new(),
        })
    }

    /// Without their endings.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        let lines = self.text.lines_with_terminator();
        // Trimming alone gives an empty line no place in the text, which `span_of` needs.
        lines.map(|line| &line[..line.trim_end_with(|c| c == '\n' || c == '\r').len()])
    }

    /// A problem with the file as a whole.
    pub fn problem(self: &Arc<Self>, message: impl Into<String>) -> Problem {
        self.span(0..0).problem(message)
    }

    fn line_ends(&self) -> &[usize] {
        self.line_ends
            .get_or_init(|| memchr::memchr_iter(b'\n', &self.text).collect())
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        Span {
            source: Arc::clone(self),
            range,
        }
    }

    /// The span of `part`, which must be a slice of this source's text.
    pub fn span_of(self: &Arc<Self>, part: &[u8]) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        self.span(start..start + part.len())
    }

    /// Such a file would be read as a single line, and most of its directives missed.
    pub fn refuse_bare_carriage_returns(self: &Arc<Self>) -> Result<(), Problem> {
        let first_line = self.lines().next().unwrap_or_default();
        match first_line.find_byte(b'\r') {
            Some(at) if self.lines().nth(1).is_none() => Err(self
                .span(at..at + 1)
                .problem("lines end in a bare carriage return (CR); save the file with LF or CRLF line endings")),
            _ => Ok(()),
        }
    }
}

/// Some bytes of a source. The line number is worked out only when a report needs it.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn bytes(&self) -> &[u8] {
        &self.source.text[self.range.clone()]
    }

    /// The line that the span starts in, without its ending.
    pub fn line_range(&self) -> Range<usize> {
        let (text, ends) = (&self.source.text, self.source.line_ends());
        let index = self.line() - 1 - self.source.lines_above;
        let start = index.checked_sub(1).map_or(0, |before| ends[before] + 1);
        let end = ends.get(index).map_or(text.len(), |&end| {
            end - usize::from(text[start..end].ends_with(b"\r"))
        });
        start..end
    }

    pub fn line(&self) -> usize {
        self.source
            .line_ends()
            .partition_point(|&end| end < self.range.start)
            + self.source.lines_above
            + 1
    }

    /// The text of the span, for a message or a name.
    pub fn text(&self) -> String {
        self.bytes().to_str_lossy().into_owned()
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        problem_at(Some(self), message)
    }
}

/// Something wrong with a file that we read.
#[derive(Clone, Debug)]
pub struct Problem {
    pub message: String,
    /// `None` when it comes from the settings, and not from a line of the test.
    pub span: Option<Span>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Problem {
        problem_at(None, message)
    }
}

pub fn problem_at(span: Option<&Span>, message: impl Into<String>) -> Problem {
    Problem {
        message: message.into(),
        span: span.cloned(),
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}
