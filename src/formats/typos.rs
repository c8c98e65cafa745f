//! Comments that were plainly meant as directives and are none. Prose is left alone.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::text::{Problem, Source};

/// More than this many in one test tell the reader nothing new.
pub const MOST: usize = 100;

/// A directive, as the search for typos needs to know it.
pub struct Name {
    /// Without its colon.
    pub name: &'static str,
    /// Whether text could be this directive's value. It tells `EDIT: fixed` from `EDIT: 1`.
    pub could_take: fn(&[u8]) -> bool,
    /// Whether `name:` in lower case is prose, as `timeout: 5.0` in a benchmark's header is.
    pub is_common_word: bool,
}

impl Name {
    pub const fn new(name: &'static str, could_take: fn(&[u8]) -> bool) -> Name {
        Name {
            name,
            could_take,
            is_common_word: false,
        }
    }
}

/// The text after a comment leader, if the line starts with one.
pub fn comment(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii_start();
    matches!(
        line,
        [b';' | b'%' | b'#', ..] | [b'/', b'/', ..] | [b'-', b'-', ..]
    )
    .then(|| {
        let leader = line
            .iter()
            .take_while(|byte| b";%#/-".contains(byte))
            .count();
        // Text pasted from a web page has blanks that are not ASCII.
        line[leader..].trim_start_with(char::is_whitespace)
    })
}

/// Lines that were meant as FileCheck checks with these prefixes, and are none.
pub fn misspelt_checks(
    source: &Arc<Source>,
    prefixes: &[String],
    comments: &[String],
) -> Vec<Problem> {
    if prefixes.is_empty() {
        return Vec::new();
    }
    let findings = crate::filecheck::typos(&source.text, prefixes, comments).into_iter();
    findings
        .take(MOST)
        .map(|found| source.span(found.span).problem(found.message))
        .collect()
}

pub fn is_number(value: &[u8]) -> bool {
    value.to_str().is_ok_and(|text| text.parse::<i32>().is_ok())
}

pub fn is_one_word(value: &[u8]) -> bool {
    value.fields().count() == 1
}

/// For a comment that is no directive: the misspelt word, and the name that it was meant as.
pub fn near_miss(
    comment: &[u8],
    names: impl Iterator<Item = &'static Name> + Clone,
) -> Option<(&[u8], &'static str)> {
    let length = |text: &[u8]| {
        text.iter()
            .take_while(|b| b.is_ascii_alphabetic() || b"-_".contains(b))
            .count()
    };
    let first = length(comment);
    // `COMMAND LINE:` is one word with a blank in it.
    let second = comment[first..]
        .strip_prefix(b" ")
        .map(length)
        .filter(|&n| n > 0 && comment.get(first + 1 + n) == Some(&b':'));
    [second.map(|n| first + 1 + n), Some(first)]
        .into_iter()
        .flatten()
        .find_map(|end| {
            let (word, rest) = comment.split_at(end);
            let is_upper = !word.iter().any(u8::is_ascii_lowercase);
            let after_colon = rest.trim_ascii_start().strip_prefix(b":");
            let is_whole_word = rest.first().is_none_or(|next| b" \t:;=".contains(next));
            if !(2..=24).contains(&word.len())
                || !is_whole_word
                || !is_upper && after_colon.is_none()
            {
                return None;
            }
            let value = after_colon
                .unwrap_or(rest.trim_start_with(|c| " \t;=".contains(c)))
                .trim_ascii();
            let spelt = word.to_str_lossy().to_uppercase().replace(['_', ' '], "-");
            let exact = names
                .clone()
                .find(|name| spelt == name.name.replace('_', "-"));
            let meant = match exact {
                Some(name) => Some(name).filter(|name| is_upper || !name.is_common_word),
                None if is_upper && after_colon.is_some() && end == first => {
                    let slips = names
                        .clone()
                        .filter(|name| is_slip(&spelt, &name.name.replace('_', "-")));
                    slips.min_by_key(|name| {
                        strsim::osa_distance(&spelt, name.name)
                            .min(3 * usize::from(!same_parts(&spelt, name.name)))
                    })
                }
                None => None,
            };
            meant
                .filter(|name| (name.could_take)(value))
                .map(|name| (word, name.name))
        })
}

fn same_parts(word: &str, name: &str) -> bool {
    let sorted =
        |text: &str| itertools::sorted(text.split('-').map(str::to_owned)).collect::<Vec<_>>();
    sorted(word) == sorted(name)
}

fn is_slip(word: &str, name: &str) -> bool {
    let slips = if name.len() > 7 { 2 } else { 1 };
    let is_rearranged = || {
        word.len() == name.len()
            && itertools::sorted(word.bytes()).eq(itertools::sorted(name.bytes()))
    };
    // `EXPECTED:`, `EXIT-CODE:` and `COMMAND:`. `ERROR:` alone is how programs and people write.
    let is_longer = name.len() > 3
        && word
            .strip_prefix(name)
            .is_some_and(|more| more.starts_with("ED") || more.starts_with('-'));
    let is_first_part =
        word != "ERROR" && name.split_once('-').is_some_and(|(first, _)| first == word);
    is_longer
        || is_first_part
        || is_rearranged()
        || word.len().abs_diff(name.len()) <= slips && strsim::osa_distance(word, name) <= slips
}

pub fn message(word: &[u8], name: &str) -> String {
    match word == name.as_bytes() {
        true => {
            format!("a directive needs a colon right after its name; write `{name}:`")
        }
        false => format!(
            "`{}` is not a directive; did you mean `{name}:`?",
            word.as_bstr()
        ),
    }
}
