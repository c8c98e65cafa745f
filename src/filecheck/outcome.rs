//! What came of matching a file's checks, as plain data for the report.

use std::ops::Range;

use super::check_file::Check;
use super::limits::Halt;
use super::matcher::Matcher;
use super::numeric::Unevaluable;
use super::pattern::{Number, Piece};
use super::variables::VariableId;

#[derive(Clone, Debug)]
pub enum Problem {
    NotFound,
    /// `-COUNT-n` matched only this many times.
    TooFew(u32),
    /// `-DAG` matched only text that another took, most recently here.
    Taken(Range<usize>),
    /// `-NEXT`, `-SAME` or `-EMPTY` first matched here.
    WrongLine(Range<usize>),
    /// `-NOT` matched here.
    Forbidden(Range<usize>),
    Unevaluable(Unevaluable),
    Halted(Halt),
}

/// A stretch of what a check was looking for.
#[derive(Debug)]
pub enum Wanted {
    Text(Vec<u8>),
    /// Something that a regular expression, by its piece's index, or a back-reference decides.
    Wildcard(usize),
}

pub struct Failure<'a> {
    pub check: &'a Check<'a>,
    pub problem: Problem,
    pub searched: Range<usize>,
    pub wanted: Vec<Wanted>,
    /// The variables that the check uses, as they were at the time.
    pub values: Vec<(VariableId, Vec<u8>)>,
}

impl<'a> Failure<'a> {
    pub fn new(
        matcher: &Matcher,
        check: &'a Check<'a>,
        problem: Problem,
        searched: Range<usize>,
    ) -> Self {
        let patterns = &matcher.file.patterns;
        let mut failure = Self {
            check,
            problem,
            searched,
            wanted: Vec::new(),
            values: Vec::new(),
        };
        for index in check.pieces.clone() {
            let text = match patterns.pieces[index] {
                Piece::Text(text) => Some(text.to_vec()),
                Piece::Use(id) => {
                    let value = matcher.values.text(id).map(<[u8]>::to_vec);
                    failure.note_value(id, value.clone());
                    value
                }
                Piece::Number(id) => failure.note_number(matcher, &patterns.numbers[id]),
                _ => None,
            };
            match (failure.wanted.last_mut(), text) {
                (Some(Wanted::Text(previous)), Some(text)) => previous.extend(text),
                (_, text) => failure
                    .wanted
                    .push(text.map_or(Wanted::Wildcard(index), Wanted::Text)),
            }
        }
        failure
    }

    /// Records the operands of an expression, and gives the text that it stands for.
    fn note_number(&mut self, matcher: &Matcher, number: &Number) -> Option<Vec<u8>> {
        for id in number.block.expression.as_ref()?.variables() {
            let format = matcher.file.patterns.variables.format(id);
            let value = matcher.values.number(id);
            let text = value.map(|value| format.write(value).unwrap_or_else(|| value.to_string()));
            self.note_value(id, text.map(String::into_bytes));
        }
        matcher.digits(number).ok().map(String::into_bytes)
    }

    fn note_value(&mut self, id: VariableId, value: Option<Vec<u8>>) {
        if self.values.iter().all(|(known, _)| *known != id) {
            self.values.extend(value.map(|value| (id, value)));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Matched,
    /// A `-DAG` match that overlapped an earlier one.
    Discarded,
    /// A `-NOT` that was not in its range.
    Absent,
}

/// Something that went well, recorded for `-v` and `-vv`.
pub struct Remark<'a> {
    pub check: &'a Check<'a>,
    pub event: Event,
    pub range: Range<usize>,
}

#[derive(Default)]
pub struct Outcome<'a> {
    pub failures: Vec<Failure<'a>>,
    pub remarks: Vec<Remark<'a>>,
}

impl Outcome<'_> {
    pub fn is_halted(&self) -> bool {
        let last = self.failures.last();
        last.is_some_and(|failure| matches!(failure.problem, Problem::Halted(_)))
    }

    pub fn status(&self) -> u8 {
        u8::from(!self.failures.is_empty()) + u8::from(self.is_halted())
    }
}
