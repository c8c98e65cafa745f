//! Splits lines into the parts that a directive would have.

use std::ops::Range;

use bstr::ByteSlice;

use crate::filecheck::directive::{Meaning, is_prefix_byte, parse_suffix};
use crate::filecheck::lines::{LineCounter, line_around};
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

impl<'a> Line<'a> {
    fn new(text: &'a [u8], number: usize, line: Range<usize>, leader_length: usize) -> Self {
        let offset = line.start + leader_length;
        let mut rest = Cursor(&text[line]);
        Self {
            number,
            offset,
            leader: rest.take(leader_length),
            word: rest.take_while(is_prefix_byte),
            rest: rest.0,
        }
    }

    /// Whether the word ends as the name of a directive does.
    pub fn has_colon(&self) -> bool {
        self.rest.starts_with(b":") || self.rest.starts_with(b"{LITERAL}:")
    }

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
        let leader = rest.take_while(is_leader_byte);
        rest.peek().filter(|&byte| wanted(byte))?;
        // Joined to the word, these are sigils, as in `%x`, `@f` and `-flag`.
        let has_sigil = matches!(leader.last(), Some(b'%' | b'@' | b'-'));
        (!has_sigil).then(|| Line::new(text, index + 1, start..end, leader.len()))
    })
}

/// A `Line` for each word that starts with `prefix` and is no check, wherever it is on its line.
pub fn non_checks<'a>(text: &'a [u8], prefix: &'a str) -> impl Iterator<Item = Line<'a>> {
    let mut counter = LineCounter::new(text);
    let mut line = 0..0;
    text.find_iter(prefix).filter_map(move |at| {
        let starts_word = !text[..at].last().copied().is_some_and(is_prefix_byte);
        let meaning = parse_suffix(&mut Cursor(&text[at + prefix.len()..]));
        if starts_word && matches!(meaning, Some(Meaning::Check { .. })) {
            return None;
        }
        if at >= line.end {
            line = line_around(text, at);
        }
        let before = &text[line.start..at];
        (starts_word || before.trim_ascii_start() == b"--")
            .then(|| Line::new(text, counter.line_at(at), line.clone(), before.len()))
    })
}

fn is_leader_byte(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b';' | b'#' | b'/' | b'*' | b'!' | b'@' | b'%' | b'-'
    )
}

pub fn is_among(word: &[u8], names: &[String]) -> bool {
    names.iter().any(|name| name.as_bytes() == word)
}
