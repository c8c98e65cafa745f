//! Matches one check at a time, and keeps the variables up to date.

use std::ops::Range;

use super::check_file::{Check, CheckFile};
use super::directive::Kind;
use super::input::Input;
use super::limits::{Abort, Cancellation};
use super::numeric::EvalError;
use super::options::Options;
use super::pattern::{Number, Piece};
use super::regex::{Anchor, Machine, Program};
use super::syntax::find_nearby;
use super::variables::{Values, VariableId};

struct Capture {
    variable: VariableId,
    group: usize,
    is_number: bool,
}

pub struct Matcher<'a> {
    pub file: &'a CheckFile<'a>,
    pub input: &'a Input,
    pub options: &'a Options,
    pub values: Values<'a>,
    /// The check that was last prepared.
    pub program: Program,
    captures: Vec<Capture>,
    machine: Machine<'a>,
}

impl<'a> Matcher<'a> {
    pub fn new(
        file: &'a CheckFile<'a>,
        input: &'a Input,
        options: &'a Options,
        cancellation: Cancellation<'a>,
    ) -> Self {
        Self {
            file,
            input,
            options,
            values: file.initial_values.clone(),
            program: Program::default(),
            captures: Vec::new(),
            machine: Machine::new(cancellation),
        }
    }

    /// Finds plain text at the very start of `range`, where most of it is, without compiling it.
    /// `None` leaves the answer to a full search.
    #[inline]
    pub fn find_adjacent(&self, check: &Check, range: &Range<usize>) -> Option<Range<usize>> {
        let text = check
            .literal()
            .filter(|_| !check.matches_full_line && !self.options.ignore_case)?;
        let start = find_nearby(text, &self.input.text[..range.end], range.start)?;
        Some(start..start + text.len())
    }

    /// Compiles `check` for the next search, with the current values of its variables.
    pub fn prepare(&mut self, check: &Check) -> Result<(), EvalError> {
        let (patterns, pieces) = (&self.file.patterns, self.file.pieces(check));
        let has_back_references = pieces.iter().any(|&piece| {
            let regex = patterns.regex_of(piece);
            matches!(piece, Piece::Repeat(_)) || regex.is_some_and(|it| it.has_back_references)
        });
        self.program
            .reset(self.options.ignore_case, has_back_references);
        self.captures.clear();
        if check.kind == Kind::Empty {
            self.program.push_value(b"\n");
            self.program.push_anchor(Anchor::LineEnd);
        }
        let allows_outer_blanks = check.matches_full_line && check.collapses_blanks;
        if check.matches_full_line {
            self.program.push_anchor(Anchor::LineStart);
        }
        if allows_outer_blanks {
            self.program.push_optional_spaces();
        }
        if let Some(text) = check.literal() {
            self.program.push_text(text, check.collapses_blanks);
        }
        for &piece in pieces {
            self.push_piece(piece, check, has_back_references)?;
        }
        if allows_outer_blanks {
            self.program.push_optional_spaces();
        }
        if check.matches_full_line {
            self.program.push_anchor(Anchor::LineEnd);
        }
        Ok(())
    }

    fn push_piece(
        &mut self,
        piece: Piece,
        check: &Check,
        has_back_references: bool,
    ) -> Result<(), EvalError> {
        let patterns = &self.file.patterns;
        let (defines, is_number) = match piece {
            Piece::Define(variable, _) => (Some(variable), false),
            Piece::Number(id) => (patterns.numbers[id].block.defines, true),
            _ => (None, false),
        };
        let is_group =
            defines.is_some() || (has_back_references && matches!(piece, Piece::Regex(_, true)));
        let group = is_group.then(|| self.program.open_group());
        match (piece, patterns.regex_of(piece)) {
            (_, Some(regex)) => self.program.push_regex(regex),
            (Piece::Text(text), _) => self.program.push_text(text, check.collapses_blanks),
            (Piece::Use(id), _) => {
                let value = self.values.text(id).ok_or(EvalError::Undefined(id))?;
                self.program.push_value(value);
            }
            (Piece::Repeat(id), _) => {
                if let Some(capture) = self.captures.iter().rfind(|it| it.variable == id) {
                    self.program.push_back_reference(capture.group);
                }
            }
            (Piece::Number(id), _) => {
                let digits = self.digits(&patterns.numbers[id])?;
                self.program.push_text(digits.as_bytes(), false);
            }
            _ => {}
        }
        if let Some(group) = group {
            self.program.close_group(group);
            self.captures.extend(defines.map(|variable| Capture {
                variable,
                group,
                is_number,
            }));
        }
        Ok(())
    }

    /// The text that a numeric expression stands for.
    pub fn digits(&self, Number { block, .. }: &Number) -> Result<String, EvalError> {
        let Some(expression) = &block.expression else {
            return Ok(String::new());
        };
        let value = expression.evaluate(&self.values)?;
        block.format.write(&value).ok_or(EvalError::Negative)
    }

    /// The first match of the prepared check in `range` that starts at or after `from`.
    pub fn search(
        &mut self,
        range: Range<usize>,
        from: usize,
    ) -> Result<Option<Range<usize>>, Abort> {
        // A pattern made of empty variables matches nowhere in LLVM, rather than everywhere.
        if self.program.is_empty() {
            return Ok(None);
        }
        let base = range.start;
        let haystack = self.input.haystack(range);
        let found = self.machine.find(&self.program, haystack, from - base)?;
        Ok(found.map(|found| base + found.start..base + found.end))
    }

    /// Whether the regular expression of a piece, if it has one, matches all of `range`.
    pub fn accepts(&mut self, piece: usize, range: Range<usize>) -> bool {
        let patterns = &self.file.patterns;
        let Some(regex) = patterns.regex_of(patterns.pieces[piece]) else {
            return false;
        };
        self.program
            .reset(self.options.ignore_case, regex.has_back_references);
        self.program.push_regex(regex);
        matches!(self.search(range.clone(), range.start), Ok(Some(found)) if found == range)
    }

    /// Gives variables what they captured in the last search, whose range started at `base`.
    pub fn store_captures(&mut self, base: usize) -> Result<(), Abort> {
        let variables = &self.file.patterns.variables;
        for capture in &self.captures {
            let text = &self.input.text[base..][self.machine.group(capture.group)];
            if capture.is_number {
                let number = variables.format(capture.variable).read(text)?;
                self.values.set_number(capture.variable, number);
            } else {
                self.values.set_text(capture.variable, text, variables);
            }
        }
        Ok(())
    }
}
