//! Chooses the positions at which a match is worth attempting.

use std::ops::Range;

use memchr::{memchr, memmem, memrchr};

use super::byte_set::ByteSet;
use super::machine::{Haystack, Machine};
use super::parse::Anchor;
use super::program::{Op, Program};
use crate::filecheck::limits::{Abort, Cancellation};
use crate::filecheck::syntax::find_nearby;

/// Most matches begin within this many bytes, where building a substring finder does not pay.
const NEARBY: usize = 128;

/// Scanning this many bytes for a substring takes about as long as one step of the machine.
const BYTES_PER_STEP: usize = 16;

type Found = Result<Option<Range<usize>>, Abort>;

impl Machine<'_> {
    /// The leftmost, then longest, match that begins at or after `from`.
    pub fn find(&mut self, program: &Program, haystack: Haystack, from: usize) -> Found {
        self.begin_search(program, from);
        let found = self.find_leftmost(program, haystack, from)?;
        let end = found.as_ref().map_or(haystack.folded.len(), |it| it.end);
        let bytes = end.saturating_sub(from) + program.text.len();
        let steps = self.steps + program.ops.len() + bytes / BYTES_PER_STEP;
        self.cancellation
            .add_steps(Cancellation::STEPS_PER_CHECK + steps)?;
        Ok(found)
    }

    fn find_leftmost(&mut self, program: &Program, haystack: Haystack, from: usize) -> Found {
        let text = haystack.folded;
        let needle = program.needle();
        if program.is_plain_text()
            && let Some(start) = find_nearby(needle, text, from)
        {
            return Ok(Some(start..start + needle.len()));
        }
        let past_end = text.len() + 1;
        let mut next = past_end.min(from + NEARBY);
        let nearby = self.find_starting_in(program, haystack, from..next, None)?;
        if nearby.is_some() || next == past_end {
            return Ok(nearby);
        }
        let first_bytes = program.first_bytes();
        if needle.is_empty() {
            return self.find_starting_in(program, haystack, next..past_end, first_bytes);
        }
        let finder = memmem::Finder::new(needle);
        while let Some(distance) = finder.find(&text[next..]) {
            let hit = next + distance;
            if program.is_plain_text() {
                return Ok(Some(hit..hit + needle.len()));
            }
            let earliest = next + program.earliest_start(&text[next..hit]);
            next = hit + 1;
            if let Some(found) =
                self.find_starting_in(program, haystack, earliest..next, first_bytes)?
            {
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
        first_bytes: Option<ByteSet>,
    ) -> Found {
        while let Some(start) =
            program.first_possible_start(haystack.folded, starts.clone(), first_bytes)
        {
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

    /// The bytes that a match can begin with, unless it may be empty.
    fn first_bytes(&self) -> Option<ByteSet> {
        let mut bytes = ByteSet::default();
        let mut is_reached = vec![false; self.ops.len() + 1];
        is_reached[0] = true;
        // One forward pass is enough: a backward jump only leads to an instruction already reached.
        for (index, op) in self.ops.iter().enumerate() {
            match op {
                _ if !is_reached[index] => {}
                Op::Text(range) => bytes.insert(self.text[range.start]),
                Op::Run(set, count) => {
                    bytes = bytes.union(*set);
                    is_reached[index + 1] |= count.min == 0;
                }
                &Op::Fork(first, second) => (is_reached[first], is_reached[second]) = (true, true),
                &Op::Jump(target) => is_reached[target] = true,
                _ => is_reached[index + 1] = true,
            }
        }
        (!is_reached[self.ops.len()]).then_some(bytes)
    }

    fn first_possible_start(
        &self,
        text: &[u8],
        starts: Range<usize>,
        first_bytes: Option<ByteSet>,
    ) -> Option<usize> {
        if starts.is_empty() {
            return None;
        }
        let window = &text[starts.start..starts.end.min(text.len())];
        let distance = match self.ops.iter().find(|op| !matches!(op, Op::Save(_))) {
            Some(Op::Text(range)) => memchr(self.text[range.start], window)?,
            Some(Op::Assert(Anchor::LineStart)) if starts.start > 0 => {
                memchr(b'\n', &text[starts.start - 1..starts.end - 1])?
            }
            _ => match first_bytes {
                Some(set) => window.iter().position(|&byte| set.contains(byte))?,
                None => 0,
            },
        };
        Some(starts.start + distance)
    }
}
