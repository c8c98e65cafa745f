//! Decides where each check is sought, and whether what was found is in the right place.

mod sieve;
mod unordered;

use std::ops::Range;

use sieve::Sieve;

use super::check_file::Check;
use super::directive::Kind;
use super::input::line_breaks_up_to_two;
use super::matcher::Matcher;
use super::numeric::Unevaluable;
use super::outcome::{Event, Failure, Outcome, Problem, Remark};

type Span = Range<usize>;

/// A failure has been recorded, and the rest of its block is abandoned.
struct Failed;

pub fn verify<'a>(matcher: &mut Matcher<'a>) -> Outcome<'a> {
    let mut verifier = Verifier {
        matcher,
        outcome: Outcome::default(),
        nots: Vec::new(),
    };
    verifier.blocks();
    verifier.outcome
}

struct Verifier<'a, 'm> {
    matcher: &'m mut Matcher<'a>,
    outcome: Outcome<'a>,
    /// The `-NOT` checks that wait for the next match to end their range.
    nots: Vec<&'a Check<'a>>,
}

impl<'a> Verifier<'a, '_> {
    /// Labels are found first, and cut the input into blocks that fail independently.
    fn blocks(&mut self) {
        let file = self.matcher.file;
        let mut rest = 0..self.matcher.input.text.len();
        let is_label = |check: &Check| check.kind == Kind::Label;
        let closed = file
            .checks
            .iter()
            .rposition(is_label)
            .map_or(0, |last| last + 1);
        let (closed, last) = file.checks.split_at(closed);
        let mut is_adrift = false;
        // Made when a label is first missed, since each that is missing costs a whole pass.
        let mut sieve: Option<Sieve> = None;
        for (index, block) in closed.split_inclusive(is_label).enumerate() {
            let label = block.len() - 1;
            let from = sieve.as_ref().map_or(0, |it| it.earliest_start(index));
            let found = self.label(&block[label], rest.clone(), from.max(rest.start));
            if found.is_err() && sieve.is_none() {
                let labels: Vec<&Check> = closed.iter().filter(|check| is_label(check)).collect();
                sieve = Some(Sieve::new(self.matcher, &labels, rest.clone()));
            }
            // The checks after a missing label have nowhere to be sought.
            if !is_adrift && !self.outcome.is_halted() {
                let _ = match &found {
                    Ok(found) => self.block(block, rest.start..found.end),
                    Err(Failed) => self.block_without_end(&block[..label], rest.clone()),
                };
            }
            if self.outcome.is_halted() {
                return;
            }
            is_adrift = found.is_err();
            rest.start = found.map_or(rest.start, |found| found.end);
            if self.matcher.options.enable_var_scope {
                self.matcher.values.end_scope(&file.patterns.variables);
            }
        }
        if !is_adrift {
            let _ = self.last_block(last, rest);
        }
    }

    fn label(&mut self, check: &'a Check<'a>, range: Span, from: usize) -> Result<Span, Failed> {
        let found = self.require(check, range.clone(), from)?;
        self.bind(check, &range)?;
        Ok(found)
    }

    /// Matches checks up to the last ordered one, and gives those left and the range left for them.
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

    /// Checks what it can of a block whose closing label has just been reported missing.
    fn block_without_end(
        &mut self,
        checks: &'a [Check<'a>],
        range: Span,
    ) -> Result<(&'a [Check<'a>], Span), Failed> {
        let missing_label = self.outcome.failures.pop();
        let result = self.block(checks, range);
        if !self.outcome.is_halted() {
            self.outcome.failures.extend(missing_label);
        }
        result
    }

    fn last_block(&mut self, checks: &'a [Check<'a>], range: Span) -> Result<(), Failed> {
        let (trailing, range) = self.block(checks, range)?;
        let start = self.unordered(trailing, range.clone())?;
        self.forbid(start..range.end)
    }

    /// Gives the end of the match.
    fn ordered(&mut self, check: &'a Check<'a>, range: Span) -> Result<usize, Failed> {
        let mut found = self.require(check, range.clone(), range.start)?;
        // The pattern of `-EMPTY` takes in the newline before the empty line.
        found.start += usize::from(check.kind == Kind::Empty);
        let skipped = range.start..found.start;
        let line_breaks = || line_breaks_up_to_two(&self.matcher.input.text[skipped.clone()]);
        let is_misplaced = match check.kind {
            Kind::Next | Kind::Empty => line_breaks() != 1,
            Kind::Same => line_breaks() != 0,
            _ => false,
        };
        if is_misplaced {
            return Err(self.fail(check, Problem::WrongLine(found), range));
        }
        self.remark(check, Event::Matched, &found);
        self.bind(check, &range)?;
        let mut end = found.end;
        if let Kind::Count(count) = check.kind {
            end = self.repeat(check, count, end..range.end)?;
        }
        self.forbid(skipped)?;
        Ok(end)
    }

    /// Finds the matches of `-COUNT-n` after the first, and gives the end of the last.
    fn repeat(
        &mut self,
        check: &'a Check<'a>,
        count: u32,
        mut range: Span,
    ) -> Result<usize, Failed> {
        let mut was_stuck = false;
        for matched in 1..count {
            let Some(found) = self.search(check, range.clone(), range.start)? else {
                return Err(self.fail(check, Problem::TooFew(matched), range));
            };
            self.remark(check, Event::Matched, &found);
            self.bind(check, &range)?;
            // Once an empty match has recurred, it will as often as it is asked to.
            let is_stuck = found.end == range.start;
            if is_stuck && was_stuck {
                break;
            }
            (range.start, was_stuck) = (found.end, is_stuck);
        }
        Ok(range.start)
    }

    fn require(&mut self, check: &'a Check<'a>, range: Span, from: usize) -> Result<Span, Failed> {
        let found = self.search(check, range.clone(), from)?;
        found.ok_or_else(|| self.fail(check, Problem::NotFound, range))
    }

    fn search(
        &mut self,
        check: &'a Check<'a>,
        range: Span,
        from: usize,
    ) -> Result<Option<Span>, Failed> {
        let problem = match self.matcher.prepare(check) {
            Ok(()) => match self.matcher.search(range.clone(), from) {
                Ok(found) => return Ok(found),
                Err(halt) => Problem::Halted(halt),
            },
            Err(Unevaluable::Halted(halt)) => Problem::Halted(halt),
            Err(reason) => Problem::Unevaluable(reason),
        };
        Err(self.fail(check, problem, range))
    }

    fn bind(&mut self, check: &'a Check<'a>, searched: &Span) -> Result<(), Failed> {
        let bound = self.matcher.bind(searched.start);
        bound.map_err(|halt| self.fail(check, Problem::Halted(halt), searched.clone()))
    }

    fn remark(&mut self, check: &'a Check<'a>, event: Event, range: &Span) {
        let options = self.matcher.options;
        if options.very_verbose || (options.verbose && event == Event::Matched) {
            let range = range.clone();
            self.outcome.remarks.push(Remark {
                check,
                event,
                range,
            });
        }
    }

    fn fail(&mut self, check: &'a Check<'a>, problem: Problem, searched: Span) -> Failed {
        let failure = Failure::new(self.matcher, check, problem, searched);
        self.outcome.failures.push(failure);
        Failed
    }
}
