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

use super::{clipped, visible};
use crate::limits::FILE_BYTES;
use crate::outcome::{Failure, Place};

/// A regular file within the size limit, and a buffer that will hold it.
fn open(path: &Path) -> io::Result<(impl Read, Vec<u8>)> {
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
    /// Made when a place is first reported. A list may have one to report for each of its lines.
    line_ends: OnceLock<Vec<usize>>,
}

/// A line without its ending.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub start: usize,
    pub text: &'a [u8],
}

impl Source {
    pub fn read(path: &Path, name: &str) -> Result<Arc<Source>, Failure> {
        let text = read_text(path).map_err(|error| {
            let place = Place {
                file: name.to_owned(),
                line: 1,
                ..Place::default()
            };
            Failure {
                place: Some(Box::new(place)),
                ..Failure::new(format!("cannot read this file: {error}"))
            }
        })?;
        Ok(Source::new(path, name, text))
    }

    pub fn new(path: &Path, name: &str, text: Vec<u8>) -> Arc<Source> {
        Arc::new(Source {
            path: path.to_owned(),
            name: name.to_owned(),
            text,
            line_ends: OnceLock::new(),
        })
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut next_start = 0;
        self.text
            .lines_with_terminator()
            .zip(1..)
            .map(move |(whole, number)| {
                let start = next_start;
                next_start += whole.len();
                Line {
                    number,
                    start,
                    text: whole.trim_end_with(|c| c == '\n' || c == '\r'),
                }
            })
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
    pub fn refuse_bare_carriage_returns(self: &Arc<Self>) -> Result<(), Failure> {
        let first_line = self.lines().next().map_or(&[][..], |line| line.text);
        match first_line.find_byte(b'\r') {
            Some(at) if self.lines().nth(1).is_none() => Err(self
                .span(at..at + 1)
                .failure("lines end in a bare carriage return; save the file with LF or CRLF")),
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
        let (text, ends, index) = (&self.source.text, self.source.line_ends(), self.line() - 1);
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
            + 1
    }

    fn place(&self) -> Place {
        let (text, line) = (&self.source.text, self.line_range());
        let (start, end) = (self.range.start.min(line.end), self.range.end.min(line.end));
        let show = |part: &[u8], focus| match part.len() < 200 {
            true => visible(&part.replace("\t", " ")).into_owned(),
            false => clipped(part, focus),
        };
        let before = show(&text[line.start..start], start - line.start);
        let marked = show(&text[start..end], 0);
        Place {
            file: self.source.name.clone(),
            line: self.line(),
            mark: (before.len(), before.len() + marked.len()),
            text: before + &marked + &show(&text[end..line.end], 0),
        }
    }

    pub fn failure(&self, message: impl Into<String>) -> Failure {
        Failure {
            place: Some(Box::new(self.place())),
            ..Failure::new(message)
        }
    }
}

/// A failure at a span, for things that may come from the configuration and then have none.
pub fn failure_at(span: Option<&Span>, message: impl Into<String>) -> Failure {
    match span {
        Some(span) => span.failure(message),
        None => Failure::new(message),
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}
