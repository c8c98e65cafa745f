//! The checks that a test has, and which of them no generator wrote.

use std::collections::HashSet;

use bstr::ByteSlice;
use itertools::Itertools;

use super::generators::Generator;
use crate::filecheck::{Options, check_lines};
use crate::formats::refusal::Refusal;

/// FileCheck refuses a prefix that has no check, so generators give it this one.
pub const MATCHES_ANYTHING: &[u8] = b"{{.*}}";

pub struct Check<'a> {
    /// From 0.
    pub index: usize,
    pub prefix: &'a str,
    /// Such as `NEXT`. Empty for a plain check.
    pub suffix: &'a [u8],
    pub pattern: &'a [u8],
    /// The pattern with the blanks before it.
    padded: &'a [u8],
}

pub struct WrittenChecks<'a> {
    pub lines: Vec<&'a [u8]>,
    pub checks: Vec<Check<'a>>,
}

impl<'a> WrittenChecks<'a> {
    /// Those that any of these FileCheck calls reads.
    pub fn read(text: &'a [u8], calls: &'a [Options]) -> WrittenChecks<'a> {
        let prefixes = || calls.iter().flat_map(|it| &it.check_prefixes).unique();
        let comments = calls.iter().flat_map(|it| &it.comment_prefixes).unique();
        let [owned, comments] = [
            prefixes().cloned().collect_vec(),
            comments.cloned().collect(),
        ];
        let lines = text.lines().collect_vec();
        let longest_first = prefixes().sorted_by_key(|it| it.len()).rev().collect_vec();
        let check = |(number, _): (usize, bool)| {
            let (index, line) = (number - 1, *lines.get(number - 1)?);
            let places = longest_first
                .iter()
                .filter_map(|&it| Some((line.find(it)?, it)));
            let (at, prefix) = places.min_by_key(|(at, _)| *at)?;
            let (suffix, pattern) = line[at + prefix.len()..].split_once_str(":")?;
            Some(Check {
                index,
                prefix,
                suffix: suffix.strip_prefix(b"-").unwrap_or(suffix),
                pattern: pattern.trim_ascii(),
                padded: pattern.trim_ascii_end(),
            })
        };
        let checks = check_lines(text, &owned, &comments).into_iter();
        WrittenChecks {
            checks: checks.filter_map(check).collect(),
            lines,
        }
    }

    pub fn are_only_labels(&self) -> bool {
        self.checks.iter().all(Check::is_label)
    }

    /// Those of a kind or a form that the generator never writes, or outside its blocks.
    pub fn foreign_to(&self, generator: &Generator) -> Vec<&Check<'a>> {
        let writes = |suffix: &[u8]| generator.writes.iter().any(|it| it.as_bytes() == suffix);
        // The checks of globals stand between two comments that hold only a full stop.
        let is_fence = |index: Option<usize>| {
            let line = index.and_then(|index| self.lines.get(index));
            line.is_some_and(|it| it.trim_ascii().ends_with(b".") && !has_words(it))
        };
        let blocks = self.checks.chunk_by(|a, b| a.index + 1 == b.index);
        let foreign = blocks.flat_map(|block| {
            let (first, last) = (&block[0], &block[block.len() - 1]);
            let is_fenced = is_fence(first.index.checked_sub(1)) && is_fence(Some(last.index + 1));
            let is_generated = !writes(b"LABEL")
                || block.iter().any(Check::is_label)
                // A comment or the check of an unknown prefix may have cut a block in two.
                || [&b"NEXT"[..], b"SAME", b"EMPTY"].contains(&first.suffix)
                || is_fenced;
            block.iter().filter(move |check| {
                let is_own_kind = match check.suffix {
                    b"" => {
                        check.pattern == MATCHES_ANYTHING
                            || self.has_form_of(generator, check, is_fenced)
                    }
                    suffix => check.is_label() || writes(suffix),
                };
                !(is_own_kind && (is_generated || check.pattern == MATCHES_ANYTHING))
            })
        });
        foreign.collect()
    }

    /// Scripts write plain checks only in a few places, and always pad them alike.
    fn has_form_of(&self, generator: &Generator, plain: &Check, is_fenced: bool) -> bool {
        let at = self.checks.partition_point(|it| it.index < plain.index);
        let above = self.checks[..at]
            .last()
            .filter(|it| it.index + 1 == plain.index);
        let [above, next] = [above, self.checks.get(at + 1)].map(|it| Some(it?.suffix));
        let above = if is_fenced {
            Some(&b"fence"[..])
        } else {
            above
        };
        generator
            .plain
            .iter()
            .any(|form| form.fits(plain.padded, above, next))
    }

    /// Refuses new checks among which one of the `kept` is missing, or that leave a function unchecked.
    pub fn refuse_loss(&self, kept: &[&Check], new: &WrittenChecks) -> Result<(), Refusal> {
        let [before, after] = [self, new].map(|it| it.checks.iter().map(Check::text).counts());
        let is_lost = |check: &Check| after.get(&check.text()) < before.get(&check.text());
        if let Some(check) = kept.iter().find(|check| is_lost(check)) {
            let line = check.index + 1;
            return Err(format!(
                "the check in line {line} looks hand-written and would be lost; update the test yourself, or use --regenerate to delete that check"
            )
            .into());
        }
        let (places, new_places) = (self.label_places(), new.label_places());
        let [all, remaining] = [&places, &new_places]
            .map(|it| -> HashSet<usize> { it.iter().map(|it| it.0).collect() });
        let mut gone = places
            .iter()
            .filter(|(place, _)| !remaining.contains(place));
        match gone.find(|(_, label)| is_lost(label)) {
            Some((_, label)) if remaining.len() < all.len() => Err(format!(
                "the checks from line {} on would be lost, because a function has gone from \
                 the output or RUN lines disagree about it; use --regenerate to delete them",
                label.index + 1
            )
            .into()),
            _ => Ok(()),
        }
    }

    /// Each label, with the number of lines of code above it.
    fn label_places(&self) -> Vec<(usize, &Check<'a>)> {
        let is_code = |line: &&&[u8]| has_words(line) && !b";#/".contains(&line.trim_ascii()[0]);
        let (mut place, mut counted) = (0, 0);
        let labels = self.checks.iter().filter(|check| check.is_label());
        let placed = labels.map(|label| {
            place += self.lines[counted..label.index]
                .iter()
                .filter(is_code)
                .count();
            counted = label.index;
            (place, label)
        });
        placed.collect()
    }
}

impl Check<'_> {
    fn is_label(&self) -> bool {
        self.suffix == b"LABEL"
    }

    fn text(&self) -> (&str, &[u8], &[u8]) {
        (self.prefix, self.suffix, self.pattern)
    }
}

fn has_words(line: &[u8]) -> bool {
    line.iter().any(u8::is_ascii_alphanumeric)
}
