//! The result of matching a file's checks, as plain data for the report.

use std::ops::Range;

use super::check_file::Check;
use super::limits::Abort;
use super::matcher::Matcher;
use super::numeric::EvalError;
use super::pattern::{Number, Piece};
use super::variables::VariableId;

#[derive(Clone, Debug)]
pub enum Problem {
    NotFound,
    /// `-COUNT-n` matched only this many times.
    TooFew(u32),
    /// Every match of a `-DAG` overlaps that of an earlier one. This is the last.
    Overlapping(Range<usize>),
    /// `-NEXT` or `-EMPTY` first matched here, on the line of the previous match.
    TooEarly(Range<usize>),
    /// `-NEXT`, `-SAME` or `-EMPTY` first matched here, below the line where it belongs.
    TooLate(Range<usize>),
    /// `-NOT` matched here.
    Forbidden(Range<usize>),
    EvalError(EvalError),
    Aborted(Abort),
}

/// A part of what a check was looking for.
#[derive(Debug)]
pub enum Expected {
    Text(Vec<u8>),
    /// A regular expression or back-reference, as an index into `Patterns::pieces`.
    Wildcard(usize),
}

pub struct Failure<'a> {
    pub check: &'a Check<'a>,
    pub problem: Problem,
    pub searched: Range<usize>,
    pub expected: Vec<Expected>,
    /// The variables that the check uses, with their values when it failed.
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
            expected: Vec::from_iter(check.literal().map(|text| Expected::Text(text.to_vec()))),
            values: Vec::new(),
        };
        for index in check.pieces() {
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
            match (failure.expected.last_mut(), text) {
                (Some(Expected::Text(previous)), Some(text)) => previous.extend(text),
                (_, text) => failure
                    .expected
                    .push(text.map_or(Expected::Wildcard(index), Expected::Text)),
            }
        }
        failure
    }

    /// Records the operands of an expression, and returns the text that it stands for.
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
    pub fn is_aborted(&self) -> bool {
        let last = self.failures.last();
        last.is_some_and(|failure| matches!(failure.problem, Problem::Aborted(_)))
    }

    pub fn status(&self) -> u8 {
        u8::from(!self.failures.is_empty()) + u8::from(self.is_aborted())
    }
}
