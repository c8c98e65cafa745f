//! `-DAG` and `-NOT`: the checks that do not match in the order in which they are written.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::prefilter::Prefilter;
use super::verifier::{Failed, Span, Verifier};
use crate::filecheck::check_file::Check;
use crate::filecheck::directive::Kind;
use crate::filecheck::outcome::{Event, Problem};

impl<'a> Verifier<'a, '_> {
    /// Works through `-DAG` and `-NOT` checks, and returns the end of the last `-DAG` group.
    pub(super) fn unordered(
        &mut self,
        checks: &'a [Check<'a>],
        mut range: Span,
    ) -> Result<usize, Failed> {
        self.nots.clear();
        if checks.is_empty() && self.matcher.file.implicit_nots.is_empty() {
            return Ok(range.start);
        }
        self.nots.extend(&self.matcher.file.implicit_nots);
        for group in checks.chunk_by(|a, b| a.kind == b.kind) {
            if group[0].kind == Kind::Not {
                self.nots.extend(group);
            } else {
                let covered = self.dag_group(group, range.clone())?;
                self.check_nots(range.start..covered.start)?;
                range.start = covered.end;
            }
        }
        Ok(range.start)
    }

    /// Returns the range from the group's first match to its last.
    fn dag_group(&mut self, group: &'a [Check<'a>], range: Span) -> Result<Span, Failed> {
        let prefilter = Prefilter::new(self.matcher, group, range.clone());
        let mut taken = BTreeSet::new();
        let (mut first, mut last) = (range.end, range.start);
        // Where an identical check last began to search, so that many of them take linear time.
        let mut resume: HashMap<(&[u8], &[u8]), usize> = HashMap::default();
        for (index, check) in group.iter().enumerate() {
            let key = (check.head(), check.pattern());
            let repeats_previous = group[..index]
                .last()
                .is_some_and(|it| (it.head(), it.pattern()) == key);
            let can_resume = !self.matcher.file.has_substitutions(check)
                && (repeats_previous || check.is_plain_text());
            let start = resume
                .get(&key)
                .filter(|_| can_resume)
                .unwrap_or(&range.start);
            let from = prefilter.earliest_start(index);
            let (start, found) = self.non_overlapping_match(check, &range, *start, from, &taken)?;
            resume.insert(key, start);
            (first, last) = (first.min(found.start), last.max(found.end));
            if !self.matcher.options.allow_dag_overlap {
                taken.insert((found.end, found.start));
            }
        }
        Ok(first..last)
    }

    /// Returns where the successful search began, and its match. `taken` holds (end, start) pairs.
    fn non_overlapping_match(
        &mut self,
        check: &'a Check<'a>,
        range: &Span,
        mut start: usize,
        from: usize,
        taken: &BTreeSet<(usize, usize)>,
    ) -> Result<(usize, Span), Failed> {
        let mut problem = Problem::NotFound;
        while let Some(found) = self.search(check, start..range.end, from.max(start))? {
            self.store_captures(check, &(start..range.end))?;
            match taken.range((found.start + 1, 0)..).next() {
                Some(&(end, other_start)) if other_start < found.end => start = end,
                _ => {
                    self.remark(check, Event::Matched, &found);
                    return Ok((start, found));
                }
            }
            self.remark(check, Event::Discarded, &found);
            problem = Problem::Overlapping(found);
        }
        Err(self.fail(check, problem, range.clone()))
    }

    /// Reports every waiting `-NOT` that matches in `range`.
    pub(super) fn check_nots(&mut self, range: Span) -> Result<(), Failed> {
        if self.nots.is_empty() {
            return Ok(());
        }
        let prefilter = Prefilter::new(self.matcher, &self.nots, range.clone());
        let mut result = Ok(());
        for index in 0..self.nots.len() {
            let check = self.nots[index];
            let from = prefilter.earliest_start(index).max(range.start);
            match self.search(check, range.clone(), from) {
                Ok(None) => self.remark(check, Event::Absent, &range),
                Ok(Some(found)) => {
                    result = Err(self.fail(check, Problem::Forbidden(found), range.clone()))
                }
                Err(Failed) if self.outcome.is_aborted() => return Err(Failed),
                Err(Failed) => result = Err(Failed),
            }
        }
        self.nots.clear();
        result
    }
}
