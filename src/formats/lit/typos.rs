//! Misspelt keywords.

use std::sync::Arc;

use bstr::ByteSlice;

use super::keywords::{FINDER, NAMES};
use crate::formats::typos;
use crate::text::{Problem, Source};

/// `prefixes` are FileCheck's, which may look like anything.
pub fn find(source: &Arc<Source>, prefixes: &[String]) -> Vec<Problem> {
    let comments = source.lines().filter_map(typos::comment);
    let misses = comments
        .filter(|text| {
            !text.starts_with(b"CHECK")
                && !prefixes
                    .iter()
                    .any(|prefix| text.starts_with(prefix.as_bytes()))
        })
        .filter_map(|text| typos::near_miss(text, NAMES.iter()).filter(|_| !FINDER.is_match(text)))
        .filter(|&(word, name)| !is_switched_off(word, name));
    let failure =
        |(word, name): (&[u8], &str)| source.span_of(word).problem(typos::message(word, name));
    misses.take(typos::MOST).map(failure).collect()
}

/// Authors switch a line off on purpose by spoiling its keyword: `XUN:`, `UN:`, `RUNX:`, `RUN-:`.
fn is_switched_off(word: &[u8], name: &str) -> bool {
    let has_other_start = !word[0].eq_ignore_ascii_case(&name.as_bytes()[0]);
    let is_swap =
        word.len() == name.len() && word.starts_with(&[name.as_bytes()[1], name.as_bytes()[0]]);
    has_other_start && !is_swap
        || word.last().is_some_and(|last| b"X_-".contains(last))
        || word.contains_str("-DISABLE")
}
