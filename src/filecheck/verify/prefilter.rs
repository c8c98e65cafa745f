//! Finds in one pass where each of many checks can first match, so that none scans all the input.

use std::borrow::Borrow;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use indexmap::IndexSet;

use crate::filecheck::check_file::Check;
use crate::filecheck::matcher::Matcher;

/// Below these, separate searches are faster than building an automaton.
const MIN_CHECKS: usize = 100;
const MIN_BYTES: usize = 32 << 10;

/// Longer needles would filter little better, and make the automaton larger.
const NEEDLE_LENGTH: usize = 48;

/// For each check, a position before which it cannot match.
#[derive(Default)]
pub struct Prefilter(Vec<usize>);

impl Prefilter {
    pub fn new<'a>(
        matcher: &mut Matcher,
        checks: &[impl Borrow<Check<'a>>],
        range: Range<usize>,
    ) -> Self {
        if checks.len() < MIN_CHECKS || range.len() < MIN_BYTES {
            return Self::default();
        }
        let mut needles = IndexSet::new();
        let needle_ids: Vec<Option<usize>> = checks
            .iter()
            .map(|check| {
                Some(
                    needles
                        .insert_full(required_text(matcher, check.borrow())?)
                        .0,
                )
            })
            .collect();
        let text = matcher.input.haystack(range.clone()).folded;
        let Some(lines) = first_lines(&needles, text) else {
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

/// Text that is on the line of every match, whatever the values of variables.
fn required_text(matcher: &mut Matcher, check: &Check) -> Option<Vec<u8>> {
    if matcher.file.has_substitutions(check) {
        return None;
    }
    matcher.prepare(check).ok()?;
    let needle = matcher.program.needle();
    let is_usable = !needle.is_empty() && !matcher.program.spans_lines;
    is_usable.then(|| needle[needle.len().saturating_sub(NEEDLE_LENGTH)..].to_vec())
}

/// For each needle, the start of the first line that holds it, or else the end of the text.
fn first_lines(needles: &IndexSet<Vec<u8>>, text: &[u8]) -> Option<Vec<usize>> {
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
