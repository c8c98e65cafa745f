//! Chooses the positions at which a match is worth attempting.

use std::ops::Range;

use memchr::{memchr, memmem, memrchr};

use super::machine::{Haystack, Machine};
use super::parse::Anchor;
use super::program::{Op, Program};
use crate::filecheck::limits::Halt;

/// Most matches begin this near the previous one, too near to repay building a substring finder.
const NEARBY: usize = 128;

type Found = Result<Option<Range<usize>>, Halt>;

impl Machine<'_> {
    /// The leftmost, then longest, match that begins at or after `from`.
    pub fn find(&mut self, program: &Program, haystack: Haystack, from: usize) -> Found {
        self.begin_search(program, from)?;
        let text = haystack.folded;
        let needle = program.needle();
        let past_end = text.len() + 1;
        let mut next = match needle {
            [] => past_end,
            _ => past_end.min(from + NEARBY),
        };
        let nearby = self.find_starting_in(program, haystack, from..next)?;
        if nearby.is_some() || next == past_end {
            return Ok(nearby);
        }
        let finder = memmem::Finder::new(needle);
        while let Some(distance) = finder.find(&text[next..]) {
            let hit = next + distance;
            if program.is_plain_text() {
                return Ok(Some(hit..hit + needle.len()));
            }
            let earliest = next + program.earliest_start(&text[next..hit]);
            next = hit + 1;
            if let Some(found) = self.find_starting_in(program, haystack, earliest..next)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn find_starting_in(
        &mut self,
        program: &Program,
        haystack: Haystack,
        mut starts: Range<usize>,
    ) -> Found {
        while let Some(start) = program.first_possible_start(haystack.folded, starts.clone()) {
            if let Some(end) = self.longest_at(program, haystack, start)? {
                return Ok(Some(start..end));
            }
            starts.start = start + 1;
        }
        Ok(None)
    }
}

impl Program {
    /// How early in `before` a match can begin, when the first needle comes right after it.
    fn earliest_start(&self, before: &[u8]) -> usize {
        if self.spans_lines {
            return 0;
        }
        memrchr(b'\n', before).map_or(0, |newline| newline + 1)
    }

    fn first_possible_start(&self, text: &[u8], starts: Range<usize>) -> Option<usize> {
        if starts.is_empty() {
            return None;
        }
        let window = &text[starts.start..starts.end.min(text.len())];
        let distance = match self.ops.iter().find(|op| !matches!(op, Op::Save(_))) {
            Some(Op::Text(range)) => memchr(self.text[range.start], window)?,
            Some(Op::Run(set, count)) if count.min > 0 => {
                window.iter().position(|&byte| set.contains(byte))?
            }
            Some(Op::Assert(Anchor::LineStart)) if starts.start > 0 => {
                memchr(b'\n', &text[starts.start - 1..starts.end - 1])?
            }
            _ => 0,
        };
        Some(starts.start + distance)
    }
}
