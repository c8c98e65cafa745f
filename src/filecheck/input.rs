//! The text under test, in the form that patterns are matched against.

use std::ops::Range;

use memchr::{memchr, memchr2, memrchr};

use super::options::Options;
use super::regex::Haystack;
use super::syntax::is_blank;

pub struct Input {
    pub text: Vec<u8>,
    lowercase: Option<Vec<u8>>,
}

impl Input {
    pub fn new(mut text: Vec<u8>, options: &Options) -> Self {
        drop_returns_before_newlines(&mut text);
        if !options.strict_whitespace {
            collapse_blanks(&mut text, 0);
        }
        let lowercase = options.ignore_case.then(|| text.to_ascii_lowercase());
        Self { text, lowercase }
    }

    pub fn haystack(&self, range: Range<usize>) -> Haystack<'_> {
        Haystack {
            folded: &self.lowercase.as_ref().unwrap_or(&self.text)[range.clone()],
            exact: &self.text[range],
        }
    }
}

fn drop_returns_before_newlines(text: &mut Vec<u8>) {
    let Some(first) = memchr(b'\r', text) else {
        return;
    };
    let mut kept = first;
    for index in first..text.len() {
        text[kept] = text[index];
        kept += usize::from(!text[index..].starts_with(b"\r\n"));
    }
    text.truncate(kept);
}

/// Turns each run of spaces and tabs in `text[from..]` into one space.
pub fn collapse_blanks(text: &mut Vec<u8>, from: usize) {
    let tail = &mut text[from..];
    let (mut kept, mut after_blank) = (0, false);
    for index in 0..tail.len() {
        let blank = is_blank(tail[index]);
        tail[kept] = if blank { b' ' } else { tail[index] };
        kept += usize::from(!(blank & after_blank));
        after_blank = blank;
    }
    text.truncate(from + kept);
}

/// Counts line breaks, stopping at two. A lone carriage return is one, as it is to LLVM.
pub fn line_breaks_up_to_two(text: &[u8]) -> usize {
    let Some(first) = memchr2(b'\n', b'\r', text) else {
        return 0;
    };
    let rest = match &text[first..] {
        [b'\n', b'\r', rest @ ..] | [b'\r', b'\n', rest @ ..] => rest,
        other => &other[1..],
    };
    1 + usize::from(rest.iter().any(|byte| matches!(byte, b'\n' | b'\r')))
}

/// The line that holds `offset`, without its newline.
pub fn line_around(text: &[u8], offset: usize) -> Range<usize> {
    let start = memrchr(b'\n', &text[..offset]).map_or(0, |newline| newline + 1);
    let end = memchr(b'\n', &text[offset..]).map_or(text.len(), |length| offset + length);
    start..end
}

/// Numbers lines from 1. Each answer costs the distance from the previous question.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            offset: 0,
            line: 1,
        }
    }

    pub fn line_at(&mut self, offset: usize) -> usize {
        let newlines = |range: Range<usize>| memchr::memchr_iter(b'\n', &self.text[range]).count();
        if offset >= self.offset {
            self.line += newlines(self.offset..offset);
        } else {
            self.line -= newlines(offset..self.offset);
        }
        self.offset = offset;
        self.line
    }
}
