//! Reads all the checks of a file, and those that the options add.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::directive::{Directive, Directives, Kind, Meaning};
use super::limits::Halt;
use super::options::Options;
use super::pattern::{Patterns, Piece, Setting};
use super::syntax::{Parsed, SyntaxError, trim_blanks};
use super::variables::Values;

pub struct Check<'a> {
    pub kind: Kind,
    /// As written: `CHECK-NEXT:`.
    pub head: &'a [u8],
    pub pattern: &'a [u8],
    pub pieces: Range<usize>,
    pub collapses_blanks: bool,
    pub covers_line: bool,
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
    pub fn parse(text: &'a [u8], options: &'a Options, cancelled: &AtomicBool) -> Parsed<'a, Self> {
        let mut file = Self::default();
        file.patterns.ignore_case = options.ignore_case;
        for definition in &options.definitions {
            let variables = &mut file.patterns.variables;
            variables.define_from_option(definition, &mut file.initial_values)?;
        }
        for pattern in &options.implicit_nots {
            file.add_implicit_not(pattern, options)?;
        }
        let mut used = vec![false; options.check_prefixes.len()];
        let mut has_anchor = false;
        for directive in Directives::new(text, &options.check_prefixes, &options.comment_prefixes) {
            if cancelled.load(Ordering::Relaxed) {
                return Err(SyntaxError::new(&[], Halt::Cancelled));
            }
            let (kind, literal) = match directive.meaning {
                Meaning::Check { kind, literal } => (kind, literal),
                Meaning::Comment => continue,
                Meaning::Invalid(message) => return Err(SyntaxError::new(directive.head, message)),
            };
            file.add(&directive, kind, literal, options)?;
            if !has_anchor && matches!(kind, Kind::Next | Kind::Same | Kind::Empty) {
                let message = "this needs an earlier check to follow, other than `-NOT` or `-DAG`";
                return Err(SyntaxError::new(directive.head, message));
            }
            has_anchor |= kind.is_ordered();
            used[directive.prefix] = true;
        }
        require_prefixes(&used, options)?;
        Ok(file)
    }

    pub fn pieces(&self, check: &Check) -> &[Piece<'a>] {
        &self.patterns.pieces[check.pieces.clone()]
    }

    pub fn has_substitutions(&self, check: &Check) -> bool {
        let mut pieces = self.pieces(check).iter();
        pieces.any(|&piece| self.patterns.is_substitution(piece))
    }

    pub fn is_plain_text(&self, check: &Check) -> bool {
        !check.covers_line && matches!(self.pieces(check), [Piece::Text(_)])
    }

    fn add_implicit_not(&mut self, text: &'a [u8], options: &Options) -> Parsed<'a, ()> {
        let mut pattern = text;
        while let ([rest @ .., b' ' | b'\t'], false) = (pattern, options.keeps_margins()) {
            pattern = rest;
        }
        if pattern.is_empty() {
            return Err(SyntaxError::new(
                text,
                "`--implicit-check-not` has no pattern",
            ));
        }
        let setting = Setting {
            line: None,
            collapse_blanks: false,
        };
        self.implicit_nots.push(Check {
            kind: Kind::Not,
            head: b"--implicit-check-not:",
            pattern,
            pieces: self.patterns.parse(pattern, setting)?,
            collapses_blanks: false,
            covers_line: false,
        });
        Ok(())
    }

    fn add(
        &mut self,
        &Directive {
            head, body, line, ..
        }: &Directive<'a>,
        kind: Kind,
        literal: bool,
        options: &Options,
    ) -> Parsed<'a, ()> {
        let pattern = if options.keeps_margins() {
            body
        } else {
            trim_blanks(body)
        };
        match (kind == Kind::Empty, pattern.is_empty()) {
            (true, false) => return Err(SyntaxError::new(pattern, "`-EMPTY` takes no pattern")),
            (false, true) => return Err(SyntaxError::new(head, "this check has no pattern")),
            _ => {}
        }
        let setting = Setting {
            line: Some(line),
            collapse_blanks: !options.strict_whitespace,
        };
        let pieces = if literal {
            self.patterns.pieces.push(Piece::Text(pattern));
            self.patterns.pieces.len() - 1..self.patterns.pieces.len()
        } else {
            self.patterns.parse(pattern, setting)?
        };
        let check = Check {
            kind,
            head,
            pattern,
            pieces,
            collapses_blanks: setting.collapse_blanks,
            covers_line: options.match_full_lines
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
    let some_suffice = options.allow_unused_prefixes && used.contains(&true);
    if only_implicit_checks || some_suffice || !used.contains(&false) {
        return Ok(());
    }
    let unused: Vec<String> = (options.check_prefixes.iter().zip(used))
        .filter(|(_, used)| !**used)
        .map(|(prefix, _)| format!("`{prefix}:`"))
        .collect();
    let message = format!("no check has the prefix {}", unused.join(" or "));
    Err(SyntaxError::new(&[], message))
}
