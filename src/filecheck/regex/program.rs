//! Compiles text and parsed expressions into instructions for the machine.
//!
//! This is little more than copying into buffers that are reused, so it is done just before each
//! search, when the values of variables are known and can join the text around them.

use std::ops::Range;

use super::byte_set::ByteSet;
use super::parse::{Anchor, Count, Node, Regex};
use crate::filecheck::syntax::collapse_blanks;

#[derive(Debug)]
pub(super) enum Op {
    /// These bytes of `Program::text`.
    Text(Range<usize>),
    /// Bytes of a set, repeated, longest first.
    Run(ByteSet, Count),
    Assert(Anchor),
    /// Records the position in this slot: `2n` starts group n, and `2n + 1` ends it.
    Save(usize),
    BackReference(usize),
    /// Tries the first place, then the second.
    Fork(usize, usize),
    Jump(usize),
    /// Finds every end of the subpattern up to the next `RecordEnd`, then continues at the given
    /// instruction, longest first. POSIX requires that earlier subpatterns match as much as they can.
    CollectEnds(usize),
    RecordEnd,
}

#[derive(Default)]
pub struct Program {
    pub(super) ops: Vec<Op>,
    pub(super) text: Vec<u8>,
    pub(super) groups: usize,
    /// The groups that back-references name.
    pub(super) referenced: Vec<usize>,
    /// The longest text that every match holds.
    needle: Range<usize>,
    pub spans_lines: bool,
    ignore_case: bool,
    has_back_references: bool,
    /// How many choices and repetitions enclose the next instruction.
    depth: usize,
    /// The last place that something jumps to. Text is not joined across it.
    last_jump_target: usize,
}

impl Program {
    pub fn reset(&mut self, ignore_case: bool, has_back_references: bool) {
        self.ops.clear();
        self.text.clear();
        self.referenced.clear();
        (self.groups, self.last_jump_target, self.needle) = (0, 0, 0..0);
        self.spans_lines = false;
        self.ignore_case = ignore_case;
        self.has_back_references = has_back_references;
    }

    pub fn is_empty(&self) -> bool {
        self.ops.is_empty()
    }

    /// Text that every match holds; possibly empty.
    pub fn needle(&self) -> &[u8] {
        &self.text[self.needle.clone()]
    }

    pub fn is_plain_text(&self) -> bool {
        matches!(self.ops[..], [Op::Text(_)])
    }

    pub fn push_text(&mut self, text: &[u8], collapse: bool) {
        if text.is_empty() {
            return;
        }
        let mut start = self.text.len();
        self.text.extend_from_slice(text);
        if collapse {
            collapse_blanks(&mut self.text, start);
        }
        if self.ignore_case {
            self.text[start..].make_ascii_lowercase();
        }
        if let Some(Op::Text(previous)) = self.ops[self.last_jump_target..].last() {
            start = previous.start;
            self.ops.pop();
        }
        let joined = start..self.text.len();
        if self.depth == 0 && joined.len() > self.needle.len() {
            self.needle = joined.clone();
        }
        self.ops.push(Op::Text(joined));
    }

    /// Adds text that, unlike that of a check, may hold newlines.
    pub fn push_value(&mut self, value: &[u8]) {
        self.spans_lines |= value.contains(&b'\n');
        self.push_text(value, false);
    }

    pub fn push_anchor(&mut self, anchor: Anchor) {
        self.ops.push(Op::Assert(anchor));
    }

    pub fn push_optional_spaces(&mut self) {
        self.push_run(ByteSet::from_iter([b' ']), Count { min: 0, max: None });
    }

    pub fn push_back_reference(&mut self, group: usize) {
        self.referenced.push(group);
        self.ops.push(Op::BackReference(group));
    }

    pub fn open_group(&mut self) -> usize {
        self.groups += 1;
        self.ops.push(Op::Save(2 * self.groups));
        self.groups
    }

    pub fn close_group(&mut self, group: usize) {
        self.ops.push(Op::Save(2 * group + 1));
    }

    pub fn push_regex(&mut self, regex: &Regex) {
        self.push_node(&regex.root);
        self.groups += regex.groups;
    }

    fn push_run(&mut self, set: ByteSet, count: Count) {
        self.spans_lines |= set.contains(b'\n');
        self.ops.push(Op::Run(set, count));
    }

    fn push_node(&mut self, node: &Node) {
        let once = Count {
            min: 1,
            max: Some(1),
        };
        match node {
            Node::Byte(byte) => self.push_value(&[*byte]),
            Node::Set(set) => self.push_run(*set, once),
            Node::Anchor(anchor) => self.push_anchor(*anchor),
            Node::BackReference(group) => self.push_back_reference(*group),
            Node::Group(number, inner) if self.has_back_references => {
                let group = self.groups + number;
                self.ops.push(Op::Save(2 * group));
                self.push_node(inner);
                self.close_group(group);
            }
            Node::Group(_, inner) => self.push_node(inner),
            Node::Sequence(nodes) => nodes.iter().for_each(|node| self.push_node(node)),
            Node::Choice(branches) => self.subpattern(|program| program.push_choice(branches)),
            Node::Repeat(inner, count) => match inner.as_set(!self.has_back_references) {
                Some(set) => self.push_run(set, *count),
                None => self.push_repeat(inner, *count),
            },
        }
    }

    fn push_choice(&mut self, branches: &[Node]) {
        let Some((last, others)) = branches.split_last() else {
            return;
        };
        let mut exits = Vec::new();
        for branch in others {
            self.optional(|program| {
                program.push_node(branch);
                exits.push(program.placeholder());
            });
        }
        self.push_node(last);
        for exit in exits {
            self.ops[exit] = Op::Jump(self.here());
        }
    }

    fn push_repeat(&mut self, inner: &Node, Count { min, max }: Count) {
        if max == Some(0) {
            return;
        }
        if min == 0 {
            return self.optional(|program| program.push_repeat(inner, Count { min: 1, max }));
        }
        (1..min).for_each(|_| self.push_node(inner));
        let Some(max) = max else {
            return self.subpattern(|program| {
                let again = program.here();
                program.push_node(inner);
                program.ops.push(Op::Fork(again, program.ops.len() + 1));
            });
        };
        (min..max).for_each(|_| self.optional(|program| program.push_node(inner)));
        self.push_node(inner);
    }

    fn optional(&mut self, body: impl FnOnce(&mut Self)) {
        self.subpattern(|program| {
            let fork = program.placeholder();
            body(program);
            program.ops[fork] = Op::Fork(fork + 1, program.here());
        });
    }

    /// Adds a subpattern that can match in several ways. If the check has a back-reference, LLVM
    /// tries them in the order written. Otherwise an outermost subpattern takes the longest.
    fn subpattern(&mut self, body: impl FnOnce(&mut Self)) {
        let longest_first = self.depth == 0 && !self.has_back_references;
        let collect = longest_first.then(|| self.placeholder());
        self.depth += 1;
        body(self);
        self.depth -= 1;
        if let Some(collect) = collect {
            self.ops.push(Op::RecordEnd);
            self.ops[collect] = Op::CollectEnds(self.here());
        }
    }

    fn placeholder(&mut self) -> usize {
        self.ops.push(Op::RecordEnd);
        self.ops.len() - 1
    }

    fn here(&mut self) -> usize {
        self.last_jump_target = self.ops.len();
        self.last_jump_target
    }
}
