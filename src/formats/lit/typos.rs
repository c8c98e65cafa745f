//! Misspelt keywords.

use std::sync::Arc;

use bstr::ByteSlice;

use super::keywords::{FINDER, NAMES};
use crate::formats::typos::{self};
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
        // This is how authors switch a line off on purpose.
        .filter(|(word, _)| {
            !word.ends_with(b"X") && !word.ends_with(b"_") && !word.contains_str("-DISABLE")
        });
    let failure =
        |(word, name): (&[u8], &str)| source.span_of(word).problem(typos::message(word, name));
    misses.take(typos::MOST).map(failure).collect()
}
