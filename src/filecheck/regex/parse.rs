//! From the text of a regular expression to its tree.

use super::bracket;
use super::byte_set::ByteSet;
use crate::filecheck::limits::{NESTING, PATTERN_SIZE};
use crate::filecheck::syntax::{Cursor, Parsed};

/// The largest count in `{m,n}` that POSIX promises and LLVM allows.
const MAX_COUNT: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    LineStart,
    LineEnd,
    WordStart,
    WordEnd,
}

#[derive(Debug)]
pub(super) enum Node {
    Byte(u8),
    Set(ByteSet),
    Anchor(Anchor),
    BackReference(usize),
    /// Groups count from 1.
    Group(usize, Box<Node>),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat(Box<Node>, Count),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Count {
    pub min: u8,
    pub max: Option<u8>,
}

#[derive(Debug)]
pub struct Regex {
    pub(super) root: Node,
    pub(super) groups: usize,
    pub has_back_references: bool,
    /// The number of elements once every `{m,n}` is written out.
    pub size: usize,
}

impl Regex {
    /// With `ignore_case`, the result is for matching against lowercased text.
    pub fn parse(text: &[u8], ignore_case: bool) -> Parsed<'_, Self> {
        let mut parser = Parser {
            text: Cursor(text),
            ignore_case,
            groups: 0,
            open_groups: Vec::new(),
            has_back_references: false,
        };
        parser.text.check_limit(&PATTERN_SIZE, text.len())?;
        let root = parser.choice()?;
        if !parser.text.is_done() {
            return Err(parser.text.error("this `)` closes nothing"));
        }
        Ok(Self {
            size: root.size(),
            root,
            groups: parser.groups,
            has_back_references: parser.has_back_references,
        })
    }
}

impl Node {
    fn size(&self) -> usize {
        match self {
            Node::Group(_, inner) => inner.size().saturating_add(1),
            Node::Sequence(nodes) | Node::Choice(nodes) => {
                nodes.iter().map(Node::size).fold(1, usize::saturating_add)
            }
            Node::Repeat(inner, count) => {
                let copies = count.max.unwrap_or(count.min).max(1);
                inner.size().saturating_mul(copies.into())
            }
            _ => 1,
        }
    }

    /// The bytes that this matches, if it always matches exactly one.
    pub(super) fn as_set(&self, through_groups: bool) -> Option<ByteSet> {
        match self {
            Node::Byte(byte) => Some(ByteSet::from_iter([*byte])),
            Node::Set(set) => Some(*set),
            Node::Group(_, inner) if through_groups => inner.as_set(true),
            Node::Choice(nodes) => nodes.iter().try_fold(ByteSet::default(), |all, node| {
                Some(all.union(node.as_set(through_groups)?))
            }),
            _ => None,
        }
    }
}

struct Parser<'a> {
    text: Cursor<'a>,
    ignore_case: bool,
    groups: usize,
    open_groups: Vec<usize>,
    has_back_references: bool,
}

impl<'a> Parser<'a> {
    fn choice(&mut self) -> Parsed<'a, Node> {
        let mut branches = vec![self.sequence()?];
        while self.text.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(single_or(branches, Node::Choice))
    }

    fn sequence(&mut self) -> Parsed<'a, Node> {
        let mut nodes = Vec::new();
        while !matches!(self.text.peek(), None | Some(b'|' | b')')) {
            let atom = self.atom()?;
            let repeatable = !matches!(atom, Node::Anchor(Anchor::LineStart));
            nodes.push(if repeatable && self.is_at_repetition() {
                Node::Repeat(Box::new(atom), self.count()?)
            } else {
                atom
            });
        }
        if nodes.is_empty() {
            return Err(self.text.error("an expression or alternative is empty"));
        }
        Ok(single_or(nodes, Node::Sequence))
    }

    fn is_at_repetition(&self) -> bool {
        matches!(
            self.text.0,
            [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..]
        )
    }

    fn count(&mut self) -> Parsed<'a, Count> {
        let start = self.text;
        let (min, max) = match self.text.next_byte() {
            Some(b'*') => (0, None),
            Some(b'+') => (1, None),
            Some(b'?') => (0, Some(1)),
            _ => self.bounds().ok_or_else(|| {
                start.error(format!(
                    "a count must be `{{m}}`, `{{m,}}` or `{{m,n}}`, with m <= n <= {MAX_COUNT}"
                ))
            })?,
        };
        Ok(Count { min, max })
    }

    fn bounds(&mut self) -> Option<(u8, Option<u8>)> {
        let min = u8::try_from(self.text.number()?).ok()?;
        if self.text.eat(",}") {
            return Some((min, None));
        }
        let mut max = min;
        if self.text.eat(",") {
            max = u8::try_from(self.text.number()?).ok()?;
        }
        (min <= max && self.text.eat("}")).then_some((min, Some(max)))
    }

    fn atom(&mut self) -> Parsed<'a, Node> {
        let start = self.text;
        if self.is_at_repetition() {
            return Err(start.error("there is nothing here to repeat"));
        }
        Ok(match self.text.take(1)[0] {
            b'(' => self.group(start)?,
            b'^' => Node::Anchor(Anchor::LineStart),
            b'$' => Node::Anchor(Anchor::LineEnd),
            b'.' => Node::Set(ByteSet::ALL_BUT_NEWLINE),
            b'[' if self.text.eat("[:<:]]") => Node::Anchor(Anchor::WordStart),
            b'[' if self.text.eat("[:>:]]") => Node::Anchor(Anchor::WordEnd),
            b'[' => Node::Set(bracket::parse(&mut self.text, self.ignore_case)?),
            b'\\' => match self.text.next_byte() {
                Some(digit @ b'1'..=b'9') => self.back_reference(digit - b'0', start)?,
                Some(byte) => self.byte(byte),
                None => return Err(start.error("nothing follows this backslash")),
            },
            byte => self.byte(byte),
        })
    }

    fn byte(&self, byte: u8) -> Node {
        Node::Byte(if self.ignore_case {
            byte.to_ascii_lowercase()
        } else {
            byte
        })
    }

    fn group(&mut self, start: Cursor<'a>) -> Parsed<'a, Node> {
        self.groups += 1;
        let number = self.groups;
        self.open_groups.push(number);
        start.check_limit(&NESTING, self.open_groups.len())?;
        let inner = match self.text.peek() {
            None | Some(b')') => Node::Sequence(Vec::new()),
            Some(_) => self.choice()?,
        };
        if !self.text.eat(")") {
            return Err(start.error("this `(` is never closed"));
        }
        self.open_groups.pop();
        Ok(Node::Group(number, Box::new(inner)))
    }

    fn back_reference(&mut self, group: u8, start: Cursor<'a>) -> Parsed<'a, Node> {
        let group = usize::from(group);
        if group > self.groups || self.open_groups.contains(&group) {
            return Err(start.error(format!("no group {group} ends before this reference")));
        }
        self.has_back_references = true;
        Ok(Node::BackReference(group))
    }
}

fn single_or(nodes: Vec<Node>, combine: fn(Vec<Node>) -> Node) -> Node {
    <[Node; 1]>::try_from(nodes).map_or_else(combine, |[only]| only)
}
