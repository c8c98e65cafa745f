//! What a command printed on one stream. A long stream stays on disk, and is read in pieces.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io;

use bstr::ByteSlice;

use crate::exec::Captured;
use crate::failure::{EXCERPT_LINES, Excerpt, Printed};
use crate::plan::{RunOptions, Stream};
use crate::text::{HELD_BYTES, PIECE_BYTES, Pieces};

/// How much of a long stream judging needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Ends,
    Pieces,
    Whole,
}

pub struct Output {
    /// All of it, or both ends of a long one.
    pub held: Vec<u8>,
    /// Its length, if only the ends are held.
    long_length: Option<u64>,
    on_disk: Option<RefCell<Captured>>,
}

impl Output {
    pub fn new(mut captured: Captured, need: Need) -> io::Result<Output> {
        let length = captured.length();
        if need == Need::Whole || length <= HELD_BYTES {
            return Ok(Output {
                held: captured.into_bytes()?,
                long_length: None,
                on_disk: None,
            });
        }
        Ok(Output {
            held: captured.ends()?,
            long_length: Some(length),
            on_disk: (need == Need::Pieces).then(|| captured.into()),
        })
    }

    pub fn pieces(&self) -> Pieces<'_> {
        let Some(captured) = &self.on_disk else {
            return Pieces::of(&self.held);
        };
        let mut offset = 0;
        Pieces::from_fn(move || {
            let piece = captured.borrow_mut().piece_at(offset)?;
            offset += piece.len() as u64;
            Ok(piece)
        })
    }

    /// For a scrubber to read. Of a long stream, only the ends are left here.
    pub fn take_as_input(&mut self) -> io::Result<Captured> {
        match self.on_disk.take() {
            Some(captured) => Ok(captured.into_inner()),
            None => Captured::holding(self.pieces()),
        }
    }

    pub fn contains(&self, text: &str) -> io::Result<bool> {
        // Pieces overlap, so that the text is found across a border too.
        let overlapping = self.pieces().transformed(|seen, _| {
            let overlap = seen[seen.len().saturating_sub(text.len())..].to_vec();
            std::mem::replace(seen, overlap)
        });
        for piece in overlapping {
            if piece?.contains_str(text) {
                return Ok(true);
            }
        }
        Ok(text.is_empty())
    }

    /// The first line that reports a crash.
    pub fn crash_sign(&self, options: &RunOptions) -> io::Result<Option<Vec<u8>>> {
        for lines in self.pieces().transformed(take_lines) {
            if let Some(line) = options.crash_sign(&lines?) {
                return Ok(Some(line.to_vec()));
            }
        }
        Ok(None)
    }

    /// What to make an excerpt of `lines` lines from. A long stream is cut to that many here, since
    /// only its length in bytes is known.
    pub fn abridged(&self, lines: usize) -> Cow<'_, [u8]> {
        let Some(length) = self.long_length else {
            return Cow::Borrowed(&self.held);
        };
        let (first, last) = Captured::split_ends(&self.held);
        let each = lines / 2 - 1;
        let first = bstr::concat(first.lines_with_terminator().take(each));
        let last_lines = last.lines_with_terminator().rev().take(each);
        let last = &last[last.len() - last_lines.map(<[u8]>::len).sum::<usize>()..];
        let left_out = length - (first.len() + last.len()) as u64;
        let first = first.strip_suffix(b"\n").unwrap_or(&first);
        let gap = format!("\n… {left_out} bytes left out …\n");
        [first, gap.as_bytes(), last].concat().into()
    }

    pub fn excerpt(&self, of: Printed) -> Excerpt {
        Excerpt::new(of, &self.abridged(EXCERPT_LINES))
    }

    /// `None` for a stream that holds only white space.
    pub fn excerpt_as(&self, stream: Stream) -> Option<Excerpt> {
        Excerpt::of_stream(stream, &self.abridged(EXCERPT_LINES))
    }
}

/// Takes the whole lines. One that is too long to hold is taken in parts that overlap, with a mark
/// at each cut so that `^` and `$` do not match there.
fn take_lines(text: &mut Vec<u8>, is_last: bool) -> Vec<u8> {
    const CUT: &[u8] = "…".as_bytes();
    let rest = match text.rfind_byte(b'\n') {
        _ if is_last => Vec::new(),
        Some(newline) => text.split_off(newline + 1),
        None if text.len() as u64 <= HELD_BYTES => return Vec::new(),
        None => {
            let overlap = [CUT, &text[text.len() - PIECE_BYTES..]].concat();
            text.extend(CUT);
            overlap
        }
    };
    std::mem::replace(text, rest)
}
