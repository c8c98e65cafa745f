//! Decides where each check is sought, and whether what was found is in the right place.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;

use super::check_file::Check;
use super::directive::Kind;
use super::input::line_breaks_up_to_two;
use super::matcher::Matcher;
use super::numeric::Unevaluable;
use super::outcome::{Event, Failure, Outcome, Problem, Remark};
use super::sieve::Sieve;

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
        let (mut checks, mut is_adrift) = (&file.checks[..], false);
        while let Some(label) = checks.iter().position(|check| check.kind == Kind::Label) {
            let (block, later) = checks.split_at(label + 1);
            checks = later;
            let found = self.require(&block[label], rest.clone()).and_then(|found| {
                self.bind(&block[label], &rest)?;
                Ok(found)
            });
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
            let _ = self.last_block(checks, rest);
        }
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
        let mut found = self.require(check, range.clone())?;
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

    /// Works through `-DAG` and `-NOT` checks, and gives the end of the last `-DAG` group.
    fn unordered(&mut self, checks: &'a [Check<'a>], mut range: Span) -> Result<usize, Failed> {
        self.nots.clear();
        self.nots.extend(&self.matcher.file.implicit_nots);
        for group in checks.chunk_by(|a, b| a.kind == b.kind) {
            if group[0].kind == Kind::Not {
                self.nots.extend(group);
            } else {
                let covered = self.dag_group(group, range.clone())?;
                self.forbid(range.start..covered.start)?;
                range.start = covered.end;
            }
        }
        Ok(range.start)
    }

    /// Gives the stretch from the group's first match to its last.
    fn dag_group(&mut self, group: &'a [Check<'a>], range: Span) -> Result<Span, Failed> {
        let sieve = Sieve::new(self.matcher, group.iter(), range.clone());
        let mut taken = BTreeSet::new();
        let (mut first, mut last) = (range.end, range.start);
        // Where an identical check last began to search, so that many of them take linear time.
        let mut resume: HashMap<(&[u8], &[u8]), usize> = HashMap::default();
        for (index, check) in group.iter().enumerate() {
            let key = (check.head, check.pattern);
            let follows_twin = group[..index]
                .last()
                .is_some_and(|it| (it.head, it.pattern) == key);
            let can_resume = !self.matcher.file.has_substitutions(check)
                && (follows_twin || self.matcher.file.is_plain_text(check));
            let start = resume
                .get(&key)
                .filter(|_| can_resume)
                .unwrap_or(&range.start);
            let from = sieve.earliest_start(index);
            let (start, found) = self.untaken_match(check, &range, *start, from, &taken)?;
            resume.insert(key, start);
            (first, last) = (first.min(found.start), last.max(found.end));
            if !self.matcher.options.allow_dag_overlap {
                taken.insert((found.end, found.start));
            }
        }
        Ok(first..last)
    }

    /// Gives where the successful search began, and its match. `taken` holds (end, start) pairs.
    fn untaken_match(
        &mut self,
        check: &'a Check<'a>,
        range: &Span,
        mut start: usize,
        from: usize,
        taken: &BTreeSet<(usize, usize)>,
    ) -> Result<(usize, Span), Failed> {
        let mut problem = Problem::NotFound;
        while let Some(found) = self.search(check, start..range.end, from.max(start))? {
            self.bind(check, &(start..range.end))?;
            match taken.range((found.start + 1, 0)..).next() {
                Some(&(end, other_start)) if other_start < found.end => start = end,
                _ => {
                    self.remark(check, Event::Matched, &found);
                    return Ok((start, found));
                }
            }
            self.remark(check, Event::Discarded, &found);
            problem = Problem::Taken(found);
        }
        Err(self.fail(check, problem, range.clone()))
    }

    /// Reports every waiting `-NOT` that matches in `range`.
    fn forbid(&mut self, range: Span) -> Result<(), Failed> {
        if self.nots.is_empty() {
            return Ok(());
        }
        let sieve = Sieve::new(self.matcher, self.nots.iter().copied(), range.clone());
        let mut result = Ok(());
        for index in 0..self.nots.len() {
            let check = self.nots[index];
            let from = sieve.earliest_start(index).max(range.start);
            match self.search(check, range.clone(), from) {
                Ok(None) => self.remark(check, Event::Absent, &range),
                Ok(Some(found)) => {
                    result = Err(self.fail(check, Problem::Forbidden(found), range.clone()))
                }
                Err(Failed) if self.outcome.is_halted() => return Err(Failed),
                Err(Failed) => result = Err(Failed),
            }
        }
        self.nots.clear();
        result
    }

    fn require(&mut self, check: &'a Check<'a>, range: Span) -> Result<Span, Failed> {
        let found = self.search(check, range.clone(), range.start)?;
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
