//! Finds the longest match that begins at one position, by backtracking with memoization.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use super::byte_set::ByteSet;
use super::parse::{Anchor, Count};
use super::program::{Op, Program};
use super::visited::Visited;
use crate::filecheck::limits::{
    Abort, Cancellation, MATCHING_MEMORY, MATCHING_WORK, WORK_PER_BYTE,
};
use crate::filecheck::syntax::is_identifier;

/// Most searches end within this many steps, so they skip the cost of recording visited states.
const STEPS_BEFORE_MEMOIZING: usize = 1000;
const UNSET: usize = usize::MAX;

/// The text that is searched. Its ends count as the ends of lines.
#[derive(Clone, Copy)]
pub struct Haystack<'a> {
    /// Lowercased when case is ignored.
    pub folded: &'a [u8],
    /// For back-references, which are always case-sensitive.
    pub exact: &'a [u8],
}

/// An entry on the backtracking stack.
enum Frame {
    /// Continue at an instruction from each of these positions, the last first.
    Resume(usize, Range<usize>),
    Restore {
        slot: usize,
        value: usize,
    },
    /// All the ends of a subpattern are recorded. Continue from each at this instruction.
    EndsCollected(usize),
}

pub struct Machine<'a> {
    pub(super) cancellation: Cancellation<'a>,
    stack: Vec<Frame>,
    recorded_ends: Vec<usize>,
    slots: Vec<usize>,
    best_slots: Vec<usize>,
    visited: Visited,
    pub(super) steps: usize,
    next_limit_check: usize,
}

impl<'a> Machine<'a> {
    pub(in crate::filecheck) fn new(cancellation: Cancellation<'a>) -> Self {
        Self {
            cancellation,
            stack: Vec::new(),
            recorded_ends: Vec::new(),
            slots: Vec::new(),
            best_slots: Vec::new(),
            visited: Visited::default(),
            steps: 0,
            next_limit_check: 0,
        }
    }

    /// What an outermost group held in the last match.
    pub fn group(&self, group: usize) -> Range<usize> {
        self.best_slots[2 * group]..self.best_slots[2 * group + 1]
    }

    pub(super) fn begin_search(&mut self, program: &Program, from: usize) {
        self.stack.clear();
        self.recorded_ends.clear();
        self.slots.clear();
        self.slots.resize(2 * program.groups + 2, UNSET);
        self.visited.clear(from);
        self.steps = 0;
        self.next_limit_check = Cancellation::STEPS_BETWEEN_POLLS;
    }

    fn check_limits(&mut self, searched: usize) -> Result<(), Abort> {
        self.cancellation
            .add_steps(Cancellation::STEPS_BETWEEN_POLLS)?;
        self.next_limit_check = self.steps + Cancellation::STEPS_BETWEEN_POLLS;
        let allowance = searched.saturating_mul(WORK_PER_BYTE);
        MATCHING_WORK.check(self.steps.saturating_sub(allowance))?;
        let pending = size_of_val(&self.stack[..]) + size_of_val(&self.recorded_ends[..]);
        MATCHING_MEMORY.check(pending + self.visited.bytes_used())
    }

    /// The end of the longest match that begins at `start`.
    pub(super) fn longest_at(
        &mut self,
        program: &Program,
        haystack: Haystack,
        start: usize,
    ) -> Result<Option<usize>, Abort> {
        self.visited.begin_attempt(start);
        let mut best = None;
        let mut state = Some((0, start));
        while let Some((op, at)) = state {
            self.steps += 1;
            if self.steps >= self.next_limit_check {
                self.check_limits(haystack.folded.len())?;
            }
            state = if op < program.ops.len() {
                self.step(program, haystack, op, at)
            } else {
                if best < Some(at) {
                    best = Some(at);
                    self.best_slots.clone_from(&self.slots);
                }
                None
            }
            .or_else(|| self.backtrack(program, haystack.folded));
        }
        Ok(best)
    }

    /// Carries out one instruction, and returns the next state unless this path ends.
    #[inline]
    fn step(
        &mut self,
        program: &Program,
        haystack: Haystack,
        op: usize,
        at: usize,
    ) -> Option<(usize, usize)> {
        let text = haystack.folded;
        let length = match &program.ops[op] {
            Op::Text(range) => self.compare(&program.text[range.clone()], &text[at..])?,
            Op::Run(set, count) => {
                let ends = self.run_ends(program, op, set, *count, text, at)?;
                self.stack.push(Frame::Resume(op + 1, ends));
                return None;
            }
            Op::Assert(anchor) => holds(*anchor, text, at).then_some(0)?,
            &Op::Save(slot) => {
                let value = std::mem::replace(&mut self.slots[slot], at);
                self.stack.push(Frame::Restore { slot, value });
                0
            }
            Op::BackReference(group) => {
                let captured = self.slots[2 * group]..self.slots[2 * group + 1];
                self.compare(haystack.exact.get(captured)?, &haystack.exact[at..])?
            }
            &Op::Fork(first, second) => {
                self.is_new(program, op, at).then_some(())?;
                self.stack.push(Frame::Resume(second, at..at + 1));
                return Some((first, at));
            }
            &Op::Jump(target) => return Some((target, at)),
            &Op::CollectEnds(after) => {
                self.stack.push(Frame::EndsCollected(after));
                0
            }
            Op::RecordEnd => {
                self.recorded_ends.push(at);
                return None;
            }
        };
        Some((op + 1, at + length))
    }

    fn compare(&mut self, wanted: &[u8], text: &[u8]) -> Option<usize> {
        self.steps += wanted.len() / 256;
        text.starts_with(wanted).then_some(wanted.len())
    }

    /// The positions at which a run that begins at `at` can end, except those already tried.
    fn run_ends(
        &mut self,
        program: &Program,
        op: usize,
        set: &ByteSet,
        count: Count,
        text: &[u8],
        at: usize,
    ) -> Option<Range<usize>> {
        let shortest = at + usize::from(count.min);
        let required = text.get(at..shortest)?;
        required.iter().all(|&b| set.contains(b)).then_some(())?;
        if count.max == Some(count.min) {
            return Some(shortest..shortest + 1);
        }
        self.is_new(program, op, shortest).then_some(())?;
        let mut longest = shortest;
        if count.max.is_none() && self.is_memoizing() && !self.has_referenced_captures(program) {
            // Everything after a position that this run has visited has been tried already.
            while text.get(longest).is_some_and(|&byte| set.contains(byte))
                && self.visited.insert(op, longest + 1)
            {
                longest += 1;
            }
        } else {
            let bound = count.max.map_or(text.len(), |max| at + usize::from(max));
            longest += set.span(&text[shortest..bound.min(text.len())]);
        }
        self.steps += longest - at;
        Some(shortest..longest + 1)
    }

    fn is_memoizing(&self) -> bool {
        self.steps > STEPS_BEFORE_MEMOIZING
    }

    fn has_referenced_captures(&self, program: &Program) -> bool {
        let is_set = |group: &usize| self.slots[2 * group] != UNSET;
        program.referenced.iter().any(is_set)
    }

    fn is_new(&mut self, program: &Program, op: usize, at: usize) -> bool {
        if !self.is_memoizing() {
            return true;
        }
        if !self.has_referenced_captures(program) {
            return self.visited.insert(op, at);
        }
        let mut captures = foldhash::quality::FixedState::default().build_hasher();
        for group in &program.referenced {
            captures.write_usize(self.slots[2 * group]);
            captures.write_usize(self.slots[2 * group + 1]);
        }
        // Hashing is slower than other steps, and the limit on work is meant to bound time.
        self.steps += 10 + program.referenced.len();
        self.visited.insert_with_captures(op, at, captures.finish())
    }

    #[inline]
    fn backtrack(&mut self, program: &Program, text: &[u8]) -> Option<(usize, usize)> {
        loop {
            match self.stack.pop()? {
                Frame::Resume(op, positions) => {
                    let Some(at) = last_viable_position(program, op, text, positions.clone())
                    else {
                        continue;
                    };
                    if at > positions.start {
                        self.stack.push(Frame::Resume(op, positions.start..at));
                    }
                    return Some((op, at));
                }
                Frame::Restore { slot, value } => self.slots[slot] = value,
                Frame::EndsCollected(op) => {
                    self.recorded_ends.sort_unstable();
                    self.recorded_ends.dedup();
                    let ends = self.recorded_ends.drain(..);
                    self.stack
                        .extend(ends.map(|end| Frame::Resume(op, end..end + 1)));
                }
            }
        }
    }
}

/// The last of `positions`. If `op` expects text, the last at which its first two bytes match.
fn last_viable_position(
    program: &Program,
    op: usize,
    text: &[u8],
    mut positions: Range<usize>,
) -> Option<usize> {
    let next = program.ops[op..]
        .iter()
        .find(|op| !matches!(op, Op::Save(_)));
    let Some(Op::Text(range)) = next else {
        return positions.next_back();
    };
    let wanted = &program.text[range.clone()];
    let end = positions
        .end
        .min((text.len() + 1).checked_sub(wanted.len())?);
    let (first, second) = (wanted[0], wanted.get(1));
    (positions.start..end)
        .rfind(|&at| text[at] == first && second.is_none_or(|&b| text[at + 1] == b))
}

fn holds(anchor: Anchor, text: &[u8], at: usize) -> bool {
    let (before, after) = (text[..at].last().copied(), text.get(at).copied());
    let in_word = |byte: Option<u8>| byte.is_some_and(is_identifier);
    match anchor {
        Anchor::LineStart => matches!(before, None | Some(b'\n')),
        Anchor::LineEnd => matches!(after, None | Some(b'\n')),
        Anchor::WordStart => !in_word(before) && in_word(after),
        Anchor::WordEnd => in_word(before) && !in_word(after),
    }
}
