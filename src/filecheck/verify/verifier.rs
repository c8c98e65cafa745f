//! Searches for one check, and records what happened.

use std::ops::Range;

use crate::filecheck::check_file::Check;
use crate::filecheck::matcher::Matcher;
use crate::filecheck::numeric::EvalError;
use crate::filecheck::outcome::{Event, Failure, Outcome, Problem, Remark};

pub type Span = Range<usize>;

/// A failure has been recorded, and the rest of its block is skipped.
pub struct Failed;

pub struct Verifier<'a, 'm> {
    pub matcher: &'m mut Matcher<'a>,
    pub outcome: Outcome<'a>,
    /// The `-NOT` checks that wait for the next match to end their range.
    pub nots: Vec<&'a Check<'a>>,
}

impl<'a> Verifier<'a, '_> {
    pub fn require(
        &mut self,
        check: &'a Check<'a>,
        range: Span,
        from: usize,
    ) -> Result<Span, Failed> {
        let found = self.search(check, range.clone(), from)?;
        found.ok_or_else(|| self.fail(check, Problem::NotFound, range))
    }

    pub fn search(
        &mut self,
        check: &'a Check<'a>,
        range: Span,
        from: usize,
    ) -> Result<Option<Span>, Failed> {
        let problem = match self.matcher.prepare(check) {
            Ok(()) => match self.matcher.search(range.clone(), from) {
                Ok(found) => return Ok(found),
                Err(abort) => Problem::Aborted(abort),
            },
            Err(EvalError::Aborted(abort)) => Problem::Aborted(abort),
            Err(reason) => Problem::EvalError(reason),
        };
        Err(self.fail(check, problem, range))
    }

    pub fn store_captures(&mut self, check: &'a Check<'a>, searched: &Span) -> Result<(), Failed> {
        let bound = self.matcher.store_captures(searched.start);
        bound.map_err(|abort| self.fail(check, Problem::Aborted(abort), searched.clone()))
    }

    pub fn remark(&mut self, check: &'a Check<'a>, event: Event, range: &Span) {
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

    pub fn fail(&mut self, check: &'a Check<'a>, problem: Problem, searched: Span) -> Failed {
        let failure = Failure::new(self.matcher, check, problem, searched);
        self.outcome.failures.push(failure);
        Failed
    }
}
