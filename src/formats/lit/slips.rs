//! Misspelt keywords.

use std::collections::BTreeSet;
use std::sync::Arc;

use bstr::ByteSlice;

use super::expression;
use super::keywords::FINDER;
use crate::formats::typos::{self, Name, is_number};
use crate::outcome::Failure;
use crate::text::Source;

/// `prefixes` are FileCheck's, which may look like anything.
pub fn find(source: &Arc<Source>, prefixes: &[String]) -> Vec<Failure> {
    const NAMES: [Name; 7] = [
        Name::new("RUN", |value| {
            value.contains_str("%s")
                || value.contains_str("%t")
                || value.contains_str("| FileCheck")
        }),
        Name::new("DEFINE", |value| value.starts_with(b"%{")),
        Name::new("REDEFINE", |value| value.starts_with(b"%{")),
        Name::new("REQUIRES", are_features),
        Name::new("UNSUPPORTED", are_features),
        Name::new("XFAIL", are_features),
        Name::new("ALLOW-RETRIES", is_number),
    ];
    let comments = source.lines().filter_map(|line| typos::comment(line.text));
    let misses = comments
        .filter(|text| {
            !text.starts_with(b"CHECK")
                && !prefixes
                    .iter()
                    .any(|prefix| text.starts_with(prefix.as_bytes()))
        })
        .filter_map(|text| typos::near_miss(text, &NAMES).filter(|_| !FINDER.is_match(text)))
        // This is how authors switch a line off on purpose.
        .filter(|(word, _)| {
            !word.ends_with(b"X") && !word.ends_with(b"_") && !word.contains_str("-DISABLE")
        });
    let failure = |(word, name): (&[u8], &str)| {
        source
            .span_of(word)
            .failure(typos::message(word, &name.replace('-', "_")))
    };
    misses.take(typos::MOST).map(failure).collect()
}

fn are_features(value: &[u8]) -> bool {
    let is_expression = |part: &str| {
        part.trim() == "*" || expression::evaluate(part, &BTreeSet::new(), &mut |_| {}).is_ok()
    };
    !value.ends_with(b".")
        && value
            .to_str()
            .is_ok_and(|text| text.split(',').all(is_expression))
}
