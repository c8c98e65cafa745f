//! Splits lines into the parts that a directive would have.

use std::ops::Range;

use bstr::ByteSlice;

use crate::filecheck::directive::is_prefix_byte;
use crate::filecheck::syntax::Cursor;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Counted from 1.
    pub line: usize,
    /// Bytes of the whole text.
    pub span: Range<usize>,
    pub message: String,
}

/// A line, seen as a possible directive: a comment leader, a first word, and the rest.
pub struct Line<'a> {
    pub number: usize,
    /// Where the word starts in the whole text.
    pub offset: usize,
    pub leader: &'a [u8],
    pub word: &'a [u8],
    pub rest: &'a [u8],
}

impl Line<'_> {
    pub fn finding(&self, message: String) -> Finding {
        Finding {
            line: self.number,
            span: self.offset..self.offset + self.word.len(),
            message,
        }
    }

    pub fn is_comment(&self) -> bool {
        !self.leader.trim_ascii().is_empty()
    }

    pub fn has_pattern_syntax(&self) -> bool {
        let encloses = |open, close| {
            self.rest
                .split_once_str(open)
                .is_some_and(|(_, after)| after.contains_str(close))
        };
        encloses("{{", "}}") || encloses("[[", "]]")
    }
}

/// The lines whose first word, after any comment leader, starts with a byte that is `wanted`.
pub fn lines(text: &[u8], wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = Line<'_>> {
    let mut next = 0;
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    ends.enumerate().filter_map(move |(index, end)| {
        let start = std::mem::replace(&mut next, end + 1);
        let mut rest = Cursor(&text[start..end]);
        let leader = rest.take_while(|byte| {
            matches!(
                byte,
                b' ' | b'\t' | b';' | b'#' | b'/' | b'*' | b'!' | b'@' | b'%' | b'-'
            )
        });
        rest.peek().filter(|&byte| wanted(byte))?;
        // Joined to the word, these are sigils, as in `%x`, `@f` and `-flag`.
        if matches!(leader.last(), Some(b'%' | b'@' | b'-')) {
            return None;
        }
        Some(Line {
            number: index + 1,
            offset: start + leader.len(),
            leader,
            word: rest.take_while(is_prefix_byte),
            rest: rest.0,
        })
    })
}

pub fn is_among(word: &[u8], names: &[String]) -> bool {
    names.iter().any(|name| name.as_bytes() == word)
}
