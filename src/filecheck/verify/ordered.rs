//! `-LABEL` blocks, and the checks that match in the order in which they are written.

use std::cmp::Ordering;

use super::prefilter::Prefilter;
use super::verifier::{Failed, Span, Verifier};
use crate::filecheck::check_file::Check;
use crate::filecheck::directive::Kind;
use crate::filecheck::lines::line_breaks_up_to_two;
use crate::filecheck::matcher::Matcher;
use crate::filecheck::outcome::{Event, Outcome, Problem};

pub fn verify<'a>(matcher: &mut Matcher<'a>) -> Outcome<'a> {
    let mut verifier = Verifier {
        matcher,
        outcome: Outcome::default(),
        nots: Vec::new(),
    };
    verifier.blocks();
    verifier.outcome
}

impl<'a> Verifier<'a, '_> {
    /// Labels are found first, and cut the input into blocks that fail independently.
    fn blocks(&mut self) {
        let file = self.matcher.file;
        let mut rest = 0..self.matcher.input.text.len();
        let is_label = |check: &Check| check.kind == Kind::Label;
        let last_label = file.checks.iter().rposition(is_label);
        let (labelled, last_block) = file.checks.split_at(last_label.map_or(0, |at| at + 1));
        // After a missing label, it is not known where the next block starts, so it is skipped.
        let mut start_is_known = true;
        // Built when a label is first missing, since each missing one costs a pass over the input.
        let mut prefilter: Option<Prefilter> = None;
        for (index, block) in labelled.split_inclusive(is_label).enumerate() {
            let label = block.len() - 1;
            let from = prefilter.as_ref().map_or(0, |it| it.earliest_start(index));
            match self.label(&block[label], rest.clone(), from.max(rest.start)) {
                Ok(found) => {
                    if start_is_known {
                        _ = self.block(block, rest.start..found.end);
                    }
                    (rest.start, start_is_known) = (found.end, true);
                }
                Err(Failed) if self.outcome.is_aborted() => return,
                Err(Failed) => {
                    if start_is_known {
                        self.block_without_end(&block[..label], rest.clone());
                    }
                    start_is_known = false;
                    prefilter.get_or_insert_with(|| {
                        let labels: Vec<_> = labelled.iter().filter(|it| is_label(it)).collect();
                        Prefilter::new(self.matcher, &labels, rest.clone())
                    });
                }
            }
            if self.outcome.is_aborted() {
                return;
            }
            if self.matcher.options.enable_var_scope {
                self.matcher.values.end_scope(&file.patterns.variables);
            }
        }
        if start_is_known {
            _ = self.last_block(last_block, rest);
        }
    }

    fn label(&mut self, check: &'a Check<'a>, range: Span, from: usize) -> Result<Span, Failed> {
        let found = self.require(check, range.clone(), from)?;
        self.store_captures(check, &range)?;
        Ok(found)
    }

    /// Matches checks up to the last ordered one, and returns the remaining checks and input.
    fn block(
        &mut self,
        checks: &'a [Check<'a>],
        mut range: Span,
    ) -> Result<(&'a [Check<'a>], Span), Failed> {
        for step in checks.split_inclusive(|check| check.kind.is_ordered()) {
            match step {
                [unordered @ .., check] if check.kind.is_ordered() => {
                    range.start = self.unordered(unordered, range.clone())?;
                    range.start = self.ordered(check, range.clone())?;
                }
                trailing => return Ok((trailing, range)),
            }
        }
        Ok((&[], range))
    }

    /// Checks a block whose closing label has just been reported missing. Failures stay in the
    /// order of the file.
    fn block_without_end(&mut self, checks: &'a [Check<'a>], range: Span) {
        let missing_label = self.outcome.failures.pop();
        _ = self.block(checks, range);
        if !self.outcome.is_aborted() {
            self.outcome.failures.extend(missing_label);
        }
    }

    fn last_block(&mut self, checks: &'a [Check<'a>], range: Span) -> Result<(), Failed> {
        let (trailing, range) = self.block(checks, range)?;
        let start = self.unordered(trailing, range.clone())?;
        self.check_nots(start..range.end)
    }

    /// Returns the end of the match.
    fn ordered(&mut self, check: &'a Check<'a>, range: Span) -> Result<usize, Failed> {
        let mut found = match self.matcher.find_adjacent(check, &range) {
            Some(found) => found,
            None => self.require(check, range.clone(), range.start)?,
        };
        // The pattern of `-EMPTY` includes the newline before the empty line.
        found.start += usize::from(check.kind == Kind::Empty);
        let skipped = range.start..found.start;
        if matches!(check.kind, Kind::Next | Kind::Empty | Kind::Same) {
            let line_breaks = line_breaks_up_to_two(&self.matcher.input.text[skipped.clone()]);
            match line_breaks.cmp(&usize::from(check.kind != Kind::Same)) {
                Ordering::Less => return Err(self.fail(check, Problem::TooEarly(found), range)),
                Ordering::Greater => return Err(self.fail(check, Problem::TooLate(found), range)),
                Ordering::Equal => {}
            }
        }
        self.remark(check, Event::Matched, &found);
        if check.literal().is_none() {
            self.store_captures(check, &range)?;
        }
        let mut end = found.end;
        if let Kind::Count(count) = check.kind {
            end = self.repeat(check, count, end..range.end)?;
        }
        self.check_nots(skipped)?;
        Ok(end)
    }

    /// Finds the matches of `-COUNT-n` after the first, and returns the end of the last.
    fn repeat(
        &mut self,
        check: &'a Check<'a>,
        count: u32,
        mut range: Span,
    ) -> Result<usize, Failed> {
        let mut was_empty = false;
        for matched in 1..count {
            let Some(found) = self.search(check, range.clone(), range.start)? else {
                return Err(self.fail(check, Problem::TooFew(matched), range));
            };
            self.remark(check, Event::Matched, &found);
            self.store_captures(check, &range)?;
            // After two empty matches in a row, all further matches would be the same.
            let is_empty = found.end == range.start;
            if is_empty && was_empty {
                break;
            }
            (range.start, was_empty) = (found.end, is_empty);
        }
        Ok(range.start)
    }
}
