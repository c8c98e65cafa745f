//! Reads all the checks of a file, and those that the options add.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;

use super::directive::{Directive, Directives, Kind, Meaning};
use super::limits::{Cancellation, PATTERN_PIECES};
use super::numeric::parse_block;
use super::options::Options;
use super::pattern::{PatternContext, Patterns, Piece};
use super::syntax::{Parsed, SyntaxError, span_in, trim_blanks};
use super::variables::Values;
use crate::text::visible;

/// A generated file has tens of thousands of these, and the time to read it follows their size.
pub struct Check<'a> {
    pub kind: Kind,
    /// From the prefix to the end of the pattern. A check from the command line has only a pattern.
    text: &'a [u8],
    pattern_start: u32,
    /// A pattern of plain text has no pieces.
    first_piece: u32,
    piece_count: u16,
    pub collapses_blanks: bool,
    pub matches_full_line: bool,
}

const _: () = assert!(PATTERN_PIECES.max <= u16::MAX as usize);

impl<'a> Check<'a> {
    /// As written: `CHECK-NEXT:`.
    pub fn head(&self) -> &'a [u8] {
        match self.pattern_start as usize {
            0 => b"--implicit-check-not:",
            start => trim_blanks(&self.text[..start]),
        }
    }

    pub fn pattern(&self) -> &'a [u8] {
        &self.text[self.pattern_start as usize..]
    }

    /// The pattern, if it has no regular expression and no variable.
    pub fn literal(&self) -> Option<&'a [u8]> {
        Some(self.pattern()).filter(|pattern| self.piece_count == 0 && !pattern.is_empty())
    }

    /// Where its pieces are among those of the file.
    pub fn pieces(&self) -> Range<usize> {
        let first = self.first_piece as usize;
        first..first + usize::from(self.piece_count)
    }

    pub fn is_plain_text(&self) -> bool {
        !self.matches_full_line && self.literal().is_some()
    }

    /// `CHECK-NEXT`, without the colon.
    pub fn name(&self) -> Cow<'a, str> {
        visible(self.head().strip_suffix(b":").unwrap_or(self.head()))
    }

    /// The text that a message about this check points at.
    pub fn marked_text(&self) -> &'a [u8] {
        match self.pattern() {
            [] => self.head(),
            pattern => pattern,
        }
    }
}

#[derive(Default)]
pub struct CheckFile<'a> {
    pub checks: Vec<Check<'a>>,
    /// From `--implicit-check-not`.
    pub implicit_nots: Vec<Check<'a>>,
    pub patterns: Patterns<'a>,
    /// From `-D`.
    pub initial_values: Values<'a>,
}

impl<'a> CheckFile<'a> {
    pub fn parse(
        text: &'a [u8],
        options: &'a Options,
        cancellation: &mut Cancellation,
    ) -> Parsed<'a, Self> {
        let mut file = Self::default();
        file.patterns.ignore_case = options.ignore_case;
        for definition in &options.definitions {
            file.define(definition)?;
        }
        for pattern in &options.implicit_nots {
            file.add_implicit_not(pattern, options)?;
        }
        let mut used = vec![false; options.check_prefixes.len()];
        let mut has_ordered_check = false;
        for directive in Directives::new(text, &options.check_prefixes, &options.comment_prefixes) {
            cancellation
                .add_steps(Cancellation::STEPS_PER_CHECK + directive.body.len())
                .map_err(|abort| SyntaxError::new(&[], abort))?;
            let (kind, literal) = match directive.meaning {
                Meaning::Check { kind, literal } => (kind, literal),
                Meaning::Comment => continue,
                Meaning::Invalid(message) => return Err(SyntaxError::new(directive.head, message)),
            };
            file.add(&directive, kind, literal, options)?;
            if !has_ordered_check && matches!(kind, Kind::Next | Kind::Same | Kind::Empty) {
                let message = "this needs an earlier check to follow, other than `-NOT` or `-DAG`";
                return Err(SyntaxError::new(directive.head, message));
            }
            has_ordered_check |= kind.is_ordered();
            used[directive.prefix] = true;
        }
        require_prefixes(&used, options)?;
        Ok(file)
    }

    pub fn pieces(&self, check: &Check) -> &[Piece<'a>] {
        &self.patterns.pieces[check.pieces()]
    }

    pub fn has_substitutions(&self, check: &Check) -> bool {
        let mut pieces = self.pieces(check).iter();
        pieces.any(|&piece| self.patterns.is_substitution(piece))
    }

    /// Applies a `-D` option, given the text after the `-D`.
    fn define(&mut self, text: &'a [u8]) -> Parsed<'a, ()> {
        let (variables, values) = (&mut self.patterns.variables, &mut self.initial_values);
        let malformed = || SyntaxError::new(text, "expected `-DNAME=TEXT` or `-D#NAME=NUMBER`");
        if let Some(numeric) = text.strip_prefix(b"#") {
            let block = parse_block(numeric, "=", None, variables)?;
            let (id, expression) = block.defines.zip(block.expression).ok_or_else(malformed)?;
            let value = expression.evaluate(values);
            let value = value.map_err(|error| SyntaxError::new(text, error.describe(variables)))?;
            values.set_number(id, Some(value));
        } else {
            let (name, value) = text.split_once_str("=").ok_or_else(malformed)?;
            let id = variables.define_text(name)?;
            // If a string is defined twice, LLVM keeps the first value.
            values.set_text(id, values.text(id).unwrap_or(value), variables);
        }
        Ok(())
    }

    fn add_implicit_not(&mut self, text: &'a [u8], options: &Options) -> Parsed<'a, ()> {
        let pattern =
            text.trim_end_with(|c| matches!(c, ' ' | '\t') && !options.keeps_outer_blanks());
        if pattern.is_empty() {
            return Err(SyntaxError::new(
                text,
                "`--implicit-check-not` has no pattern",
            ));
        }
        let pieces = self.patterns.parse(pattern, PatternContext::default())?;
        self.implicit_nots.push(Check {
            kind: Kind::Not,
            text: pattern,
            pattern_start: 0,
            first_piece: pieces.start as u32,
            piece_count: pieces.len() as u16,
            collapses_blanks: false,
            matches_full_line: false,
        });
        Ok(())
    }

    fn add(
        &mut self,
        directive: &Directive<'a>,
        kind: Kind,
        literal: bool,
        options: &Options,
    ) -> Parsed<'a, ()> {
        let (head, mut pattern) = (directive.head, directive.body);
        if !options.keeps_outer_blanks() {
            pattern = trim_blanks(pattern);
        }
        match (kind == Kind::Empty, pattern.is_empty()) {
            (true, false) => return Err(SyntaxError::new(pattern, "`-EMPTY` takes no pattern")),
            (false, true) => return Err(SyntaxError::new(head, "this check has no pattern")),
            _ => {}
        }
        let context = PatternContext {
            line: Some(directive.line),
            collapse_blanks: !options.strict_whitespace,
        };
        let pieces = match literal {
            true => 0..0,
            false => self.patterns.parse(pattern, context)?,
        };
        let place = span_in(directive.whole, pattern).unwrap_or(head.len()..head.len());
        let check = Check {
            kind,
            text: &directive.whole[..place.end],
            pattern_start: place.start as u32,
            first_piece: pieces.start as u32,
            piece_count: pieces.len() as u16,
            collapses_blanks: context.collapse_blanks,
            matches_full_line: options.match_full_lines
                && !literal
                && !matches!(kind, Kind::Not | Kind::Empty),
        };
        let defines_text = |piece: &Piece| matches!(piece, Piece::Define(..));
        if kind == Kind::Label
            && (self.has_substitutions(&check) || self.pieces(&check).iter().any(defines_text))
        {
            return Err(SyntaxError::new(
                pattern,
                "`-LABEL` cannot define or use variables",
            ));
        }
        self.checks.push(check);
        Ok(())
    }
}

fn require_prefixes(used: &[bool], options: &Options) -> Parsed<'static, ()> {
    let only_implicit_checks = options.has_default_prefix && !options.implicit_nots.is_empty();
    let enough_are_used = options.allow_unused_prefixes && used.contains(&true);
    if only_implicit_checks || enough_are_used || !used.contains(&false) {
        return Ok(());
    }
    let unused = (options.check_prefixes.iter().zip(used))
        .filter(|(_, used)| !**used)
        .map(|(prefix, _)| format!("`{prefix}:`"))
        .join(" or ");
    let message = format!("no check has the prefix {unused}");
    Err(SyntaxError::new(&[], message))
}
