//! One pass over the input on behalf of many checks that would each make their own.

use std::borrow::Borrow;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;

use crate::filecheck::check_file::Check;
use crate::filecheck::matcher::Matcher;

/// Below these, separate searches are faster than building an automaton.
const MIN_CHECKS: usize = 100;
const MIN_BYTES: usize = 32 << 10;

/// More of a needle than this would rule out little more, and makes the automaton larger.
const NEEDLE_LENGTH: usize = 48;

/// For each check, a position before which it cannot match.
#[derive(Default)]
pub struct Sieve(Vec<usize>);

impl Sieve {
    pub fn new<'a>(
        matcher: &mut Matcher,
        checks: &[impl Borrow<Check<'a>>],
        range: Range<usize>,
    ) -> Self {
        if checks.len() < MIN_CHECKS || range.len() < MIN_BYTES {
            return Self::default();
        }
        let mut needles = HashMap::default();
        let needle_ids: Vec<Option<usize>> = checks
            .iter()
            .map(|check| {
                let needle = steady_needle(matcher, check.borrow())?;
                let next_id = needles.len();
                Some(*needles.entry(needle).or_insert(next_id))
            })
            .collect();
        let mut ordered = vec![&[][..]; needles.len()];
        for (needle, &id) in &needles {
            ordered[id] = needle;
        }
        let text = matcher.input.haystack(range.clone()).folded;
        let Some(lines) = first_lines(&ordered, text) else {
            return Self::default();
        };
        let starts = needle_ids
            .iter()
            .map(|id| id.map_or(0, |id| range.start + lines[id]));
        Self(starts.collect())
    }

    pub fn earliest_start(&self, check_index: usize) -> usize {
        self.0.get(check_index).copied().unwrap_or(0)
    }
}

/// Text that is on the line of every match, whatever values the variables come to have.
fn steady_needle(matcher: &mut Matcher, check: &Check) -> Option<Vec<u8>> {
    if matcher.file.has_substitutions(check) {
        return None;
    }
    matcher.prepare(check).ok()?;
    let needle = matcher.program.needle();
    let is_usable = !needle.is_empty() && !matcher.program.spans_lines;
    is_usable.then(|| needle[needle.len().saturating_sub(NEEDLE_LENGTH)..].to_vec())
}

/// For each needle, the start of the first line that holds it, or else the end of the text.
fn first_lines(needles: &[&[u8]], text: &[u8]) -> Option<Vec<usize>> {
    let automaton = AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .build(needles)
        .ok()?;
    let mut lines = vec![text.len(); needles.len()];
    let mut missing = needles.len();
    let (mut line, mut scanned) = (0, 0);
    let mut hits = automaton.try_find_overlapping_iter(text).ok()?;
    while let (1.., Some(hit)) = (missing, hits.next()) {
        if lines[hit.pattern()] == text.len() {
            if let Some(newline) = memchr::memrchr(b'\n', &text[scanned..hit.end()]) {
                line = scanned + newline + 1;
            }
            scanned = hit.end();
            lines[hit.pattern()] = line;
            missing -= 1;
        }
    }
    Some(lines)
}
