//! Finds directives, such as `CHECK-NEXT:`, in a file.

use memchr::memchr2;
use memchr::memmem::Finder;

use super::lines::LineCounter;
use super::syntax::{Cursor, find_nearby, is_identifier};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Plain,
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
    Count(u32),
}

impl Kind {
    /// Whether it must match in the order of the file, unlike `-NOT` and `-DAG`.
    pub fn is_ordered(self) -> bool {
        !matches!(self, Kind::Not | Kind::Dag)
    }
}

pub const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::Next),
    ("LABEL", Kind::Label),
    ("SAME", Kind::Same),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
    ("EMPTY", Kind::Empty),
];

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    Check { kind: Kind, literal: bool },
    Comment,
    Invalid(&'static str),
}

pub struct Directive<'a> {
    /// An index into the check prefixes followed by the comment prefixes.
    pub prefix: usize,
    pub meaning: Meaning,
    pub line: usize,
    /// From the prefix to the colon, both included.
    pub head: &'a [u8],
    /// The rest of the line.
    pub body: &'a [u8],
    /// The head and the body.
    pub whole: &'a [u8],
}

pub fn is_prefix_byte(byte: u8) -> bool {
    is_identifier(byte) || byte == b'-'
}

struct Prefix<'a> {
    finder: Finder<'a>,
    /// Where it was last found, so that a rare prefix is not searched for at every directive.
    next: Option<usize>,
}

pub struct Directives<'a> {
    text: &'a [u8],
    at: usize,
    lines: LineCounter<'a>,
    prefixes: Vec<Prefix<'a>>,
    check_prefix_count: usize,
}

impl<'a> Directives<'a> {
    pub fn new(text: &'a [u8], checks: &'a [String], comments: &'a [String]) -> Self {
        let prefixes = checks.iter().chain(comments).map(|name| {
            let finder = Finder::new(name);
            let next = finder.find(text).filter(|_| !name.is_empty());
            Prefix { finder, next }
        });
        Self {
            text,
            at: 0,
            lines: LineCounter::new(text),
            prefixes: prefixes.collect(),
            check_prefix_count: checks.len(),
        }
    }

    /// The start, length and index of the next prefix; of several at one place, the longest.
    fn next_prefix(&mut self) -> Option<(usize, usize, usize)> {
        let mut best: Option<(usize, usize, usize)> = None;
        for (index, Prefix { finder, next }) in self.prefixes.iter_mut().enumerate() {
            if next.is_some_and(|start| start < self.at) {
                let further = || finder.find(&self.text[self.at..]).map(|gap| self.at + gap);
                *next = find_nearby(finder.needle(), self.text, self.at).or_else(further);
            }
            let Some(start) = *next else { continue };
            let length = finder.needle().len();
            if best.is_none_or(|(at, other, _)| start < at || (start == at && length > other)) {
                best = Some((start, length, index));
            }
        }
        best
    }
}

impl<'a> Iterator for Directives<'a> {
    type Item = Directive<'a>;

    fn next(&mut self) -> Option<Directive<'a>> {
        loop {
            let (start, length, prefix) = self.next_prefix()?;
            let mut after_prefix = Cursor(&self.text[start + length..]);
            let mut rest = after_prefix;
            let meaning = if start > 0 && is_prefix_byte(self.text[start - 1]) {
                None
            } else if prefix < self.check_prefix_count {
                parse_suffix(&mut rest)
            } else {
                rest.eat(":").then_some(Meaning::Comment)
            };
            let Some(meaning) = meaning else {
                self.at = start + length + after_prefix.take_while(is_prefix_byte).len();
                continue;
            };
            let head = rest.since(Cursor(&self.text[start..]));
            let body = rest.take(memchr2(b'\n', b'\r', rest.0).unwrap_or(rest.0.len()));
            self.at = start + head.len() + body.len();
            return Some(Directive {
                prefix,
                meaning,
                line: self.lines.line_of(start..self.at),
                head,
                body,
                whole: &self.text[start..self.at],
            });
        }
    }
}

/// Reads what follows a check prefix, through the colon. Returns `None` if it is no directive.
pub fn parse_suffix(text: &mut Cursor) -> Option<Meaning> {
    if text.eat("-") {
        return parse_named_suffix(text);
    }
    if text.eat("_") {
        let misspelt = Meaning::Invalid("write `-`, not `_`, after the prefix");
        return parse_named_suffix(text).and(Some(misspelt));
    }
    parse_modifiers(text, Kind::Plain)
}

fn parse_named_suffix(text: &mut Cursor) -> Option<Meaning> {
    if text.eat("COUNT-") {
        let count = text.number().and_then(|count| i32::try_from(count).ok());
        return match (count, text.peek()) {
            (Some(count @ 1..), Some(b':' | b'{')) => {
                parse_modifiers(text, Kind::Count(count.unsigned_abs()))
            }
            _ => Some(Meaning::Invalid(
                "expected a count from 1 to 2147483647, then `:`",
            )),
        };
    }
    let first = parse_kind(text)?;
    if !text.eat("-") {
        return parse_modifiers(text, first);
    }
    let other = match (first, parse_kind(text)?) {
        (Kind::Not, other) | (other, Kind::Not) => other,
        _ => return None,
    };
    let is_refused = !matches!(other, Kind::Not | Kind::Label) && text.eat(":");
    is_refused.then_some(Meaning::Invalid(
        "`-NOT` cannot be combined with another suffix",
    ))
}

fn parse_kind(text: &mut Cursor) -> Option<Kind> {
    SUFFIXES
        .iter()
        .find_map(|&(name, kind)| text.eat(name).then_some(kind))
}

fn parse_modifiers(text: &mut Cursor, kind: Kind) -> Option<Meaning> {
    let literal = text.eat("{");
    let mut expects_modifier = literal;
    while expects_modifier {
        text.skip_blanks();
        text.eat("LITERAL").then_some(())?;
        text.skip_blanks();
        expects_modifier = text.eat(",");
    }
    let is_closed = (!literal || text.eat("}")) && text.eat(":");
    is_closed.then_some(Meaning::Check { kind, literal })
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

/// Splits a word into a prefix and a correctly spelt suffix, which keeps its `-` and may be empty.
pub fn split_suffix(word: &[u8]) -> (&[u8], &[u8]) {
    let dash = word.iter().rposition(|&byte| byte == b'-');
    let Some((before, last)) = dash.map(|at| (&word[..at], &word[at + 1..])) else {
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
