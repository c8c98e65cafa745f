//! Finds and counts lines.

use std::ops::Range;

use memchr::{memchr, memchr2, memrchr};

/// Counts line breaks, stopping at two. As in LLVM, a lone carriage return is a line break.
pub fn line_breaks_up_to_two(text: &[u8]) -> usize {
    if matches!(text, b"\n" | b"\n ") {
        return 1;
    }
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

/// Numbers lines from 1. It counts from the previous offset, so nearby offsets are cheap.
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

    /// For a stretch that holds no newline, which the next call then need not count.
    pub fn line_of(&mut self, stretch: Range<usize>) -> usize {
        let line = self.line_at(stretch.start);
        self.offset = stretch.end;
        line
    }

    #[inline]
    pub fn line_at(&mut self, offset: usize) -> usize {
        let newlines = |range: Range<usize>| match &self.text[range] {
            short if short.len() < 8 => short.iter().filter(|&&byte| byte == b'\n').count(),
            long => memchr::memchr_iter(b'\n', long).count(),
        };
        if offset >= self.offset {
            self.line += newlines(self.offset..offset);
        } else {
            self.line -= newlines(offset..self.offset);
        }
        self.offset = offset;
        self.line
    }
}
