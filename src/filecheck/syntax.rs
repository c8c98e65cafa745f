//! What the parsers share: a cursor over bytes, and an error that points at some of them.

use std::ops::Range;

use super::limits::Limit;

/// A mistake in a check or an option.
#[derive(Debug)]
pub struct SyntaxError<'a> {
    /// The offending text, as a slice of what was parsed.
    pub at: &'a [u8],
    pub message: String,
    pub status: u8,
}

pub type Parsed<'a, T> = Result<T, SyntaxError<'a>>;

impl<'a> SyntaxError<'a> {
    pub fn new(at: &'a [u8], message: impl ToString) -> Self {
        Self {
            at,
            message: message.to_string(),
            status: 2,
        }
    }
}

/// Where `part` lies in `whole`, if it is a slice of it.
pub fn span_in(whole: &[u8], part: &[u8]) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(whole.as_ptr().addr())?;
    (start + part.len() <= whole.len()).then_some(start..start + part.len())
}

pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

pub fn is_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn trim_blanks(text: &[u8]) -> &[u8] {
    let mut cursor = Cursor(text);
    cursor.skip_blanks();
    let trailing = cursor.0.iter().rev().take_while(|&&b| is_blank(b)).count();
    &cursor.0[..cursor.0.len() - trailing]
}

/// Turns each run of spaces and tabs in `text[from..]` into one space.
pub fn collapse_blanks(text: &mut Vec<u8>, from: usize) {
    let tail = &mut text[from..];
    let (mut kept, mut after_blank, mut at) = (0, false, 0);
    while at < tail.len() {
        // Eight bytes that need no change are moved at once.
        if let Some(&word) = tail[at..].first_chunk::<8>() {
            let spaces = bytes_equal_to(word, b' ');
            let after_spaces = spaces << 8 | u64::from(after_blank) << 7;
            if spaces & after_spaces | bytes_equal_to(word, b'\t') == 0 {
                tail[kept..kept + 8].copy_from_slice(&word);
                (kept, after_blank, at) = (kept + 8, word[7] == b' ', at + 8);
                continue;
            }
        }
        for index in at..tail.len().min(at + 8) {
            let blank = is_blank(tail[index]);
            tail[kept] = if blank { b' ' } else { tail[index] };
            kept += usize::from(!(blank & after_blank));
            after_blank = blank;
        }
        at += 8;
    }
    text.truncate(from + kept);
}

/// Sets the top bit of each byte that equals `wanted`, and no other bit.
fn bytes_equal_to(word: [u8; 8], wanted: u8) -> u64 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
    let difference = u64::from_le_bytes(word) ^ u64::from_le_bytes([wanted; 8]);
    !(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS)
}

/// The commonest search of all: for text that begins at once, or after a newline and a character or
/// two. `None` leaves open whether it comes later.
#[inline]
pub fn find_nearby(needle: &[u8], text: &[u8], from: usize) -> Option<usize> {
    let first = needle.first()?;
    let start = from + text[from..].iter().take(4).position(|byte| byte == first)?;
    text[start..].starts_with(needle).then_some(start)
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn peek(&self) -> Option<u8> {
        self.0.first().copied()
    }

    pub fn next_byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn starts_with(&self, expected: &str) -> bool {
        self.0.starts_with(expected.as_bytes())
    }

    #[inline]
    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.starts_with(expected);
        if found {
            self.take(expected.len());
        }
        found
    }

    pub fn take(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        self.take(self.0.iter().take_while(|&&byte| wanted(byte)).count())
    }

    pub fn skip_blanks(&mut self) {
        self.take_while(is_blank);
    }

    /// Reads a decimal number. Returns `None` when there is none, or it is too large.
    pub fn number(&mut self) -> Option<usize> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        str::from_utf8(digits).ok()?.parse().ok()
    }

    /// What was read since the cursor was at `earlier`.
    pub fn since(&self, earlier: Cursor<'a>) -> &'a [u8] {
        &earlier.0[..earlier.0.len() - self.0.len()]
    }

    /// An error that points at the next byte.
    pub fn error(&self, message: impl ToString) -> SyntaxError<'a> {
        SyntaxError::new(&self.0[..self.0.len().min(1)], message)
    }

    /// Fails at the next byte if `amount` is over the limit.
    pub fn check_limit(&self, limit: &'static Limit, amount: usize) -> Parsed<'a, ()> {
        limit.check(amount).map_err(|abort| self.error(abort))
    }
}
