//! Questions about a check file that need no input.

mod typos;
mod unused;

use std::ops::Range;

use bstr::ByteSlice;

pub use typos::typos;
pub use unused::unused_checks;

use super::directive::{Directives, Kind, Meaning, SUFFIXES, is_prefix_byte};
use super::syntax::Cursor;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Counted from 1.
    pub line: usize,
    /// Bytes of the whole text.
    pub span: Range<usize>,
    pub message: String,
}

/// The numbers, from 1, of the lines that hold a check, each with whether it is a `-LABEL`.
pub fn check_lines(
    text: &[u8],
    check_prefixes: &[String],
    comment_prefixes: &[String],
) -> Vec<(usize, bool)> {
    Directives::new(text, check_prefixes, comment_prefixes)
        .filter_map(|directive| match directive.meaning {
            Meaning::Check { kind, .. } => Some((directive.line, kind == Kind::Label)),
            _ => None,
        })
        .collect()
}

/// A line, seen as a possible directive: a comment leader, a first word, and the rest.
struct Line<'a> {
    number: usize,
    /// Where the word starts in the whole text.
    offset: usize,
    leader: &'a [u8],
    word: &'a [u8],
    rest: &'a [u8],
}

impl Line<'_> {
    fn finding(&self, message: String) -> Finding {
        Finding {
            line: self.number,
            span: self.offset..self.offset + self.word.len(),
            message,
        }
    }

    fn is_comment(&self) -> bool {
        !self.leader.trim_ascii().is_empty()
    }

    fn has_pattern_syntax(&self) -> bool {
        let encloses = |open, close| {
            self.rest
                .split_once_str(open)
                .is_some_and(|(_, after)| after.contains_str(close))
        };
        encloses("{{", "}}") || encloses("[[", "]]")
    }
}

/// The lines whose first word, after any comment leader, starts with a byte that is `wanted`.
fn lines(text: &[u8], wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = Line<'_>> {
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

/// Splits a word into a prefix and a correctly spelt suffix, which keeps its `-` and may be empty.
fn split_suffix(word: &[u8]) -> (&[u8], &[u8]) {
    let Some((before, last)) = word.rsplit_once_str("-") else {
        return (word, &[]);
    };
    let is_count = !last.is_empty() && last.iter().all(u8::is_ascii_digit);
    let prefix = match before.strip_suffix(b"-COUNT") {
        Some(prefix) if is_count => prefix,
        _ if SUFFIXES.iter().any(|(name, _)| name.as_bytes() == last) => before,
        _ => word,
    };
    word.split_at(prefix.len())
}

fn is_among(word: &[u8], names: &[String]) -> bool {
    names.iter().any(|name| name.as_bytes() == word)
}
