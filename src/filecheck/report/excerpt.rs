//! Shortens long lines for messages, and keeps track of where their bytes end up.

use std::ops::Range;

use crate::text::visible;

/// How many bytes of a long line are shown, and how many of them come before the point of interest.
const WIDTH: usize = 160;
const LEAD: usize = 60;

/// The start of `bytes`, for quoting in a sentence.
pub fn brief(bytes: &[u8]) -> String {
    Excerpt::new(bytes, 0).text
}

/// The part of a line around one place.
pub struct Excerpt<'a> {
    pub text: String,
    line: &'a [u8],
    window: Range<usize>,
}

impl<'a> Excerpt<'a> {
    pub fn new(line: &'a [u8], focus: usize) -> Self {
        let latest_start = line.len().saturating_sub(WIDTH);
        let start = character_start(line, focus.saturating_sub(LEAD).min(latest_start));
        let end = if start >= latest_start.saturating_sub(3) {
            line.len()
        } else {
            character_start(line, start + WIDTH)
        };
        let mut excerpt = Self {
            text: String::new(),
            line,
            window: start..end,
        };
        excerpt.text = excerpt.up_to(end) + if end < line.len() { "..." } else { "" };
        excerpt
    }

    /// The shown text that comes before this offset in the line.
    pub fn up_to(&self, offset: usize) -> String {
        let end = character_start(self.line, offset).clamp(self.window.start, self.window.end);
        let ellipsis = if self.window.start > 0 { "..." } else { "" };
        ellipsis.to_owned() + &visible(&self.line[self.window.start..end])
    }
}

/// Moves back to the start of the character that `offset` is in the middle of, if it is.
fn character_start(line: &[u8], offset: usize) -> usize {
    let offset = offset.min(line.len());
    (offset.saturating_sub(3)..offset)
        .find(|&start| matches!(bstr::decode_utf8(&line[start..]), (Some(_), length) if start + length > offset))
        .unwrap_or(offset)
}
