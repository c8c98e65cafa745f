//! Finds the line that came closest to a failed check, and the words that differ.

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::excerpt::brief;
use super::listing::Mark;
use crate::filecheck::matcher::Matcher;
use crate::filecheck::outcome::Expected;
use crate::filecheck::syntax::{is_blank, is_identifier};

/// The nearest line is only a hint, so the search for it is bounded.
const BYTES_SCANNED: usize = 1 << 20;
const WORDS_COMPARED: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Word<'a> {
    Text(&'a [u8]),
    Wildcard(usize),
}

/// The words and single punctuation marks of a text, by position.
fn word_spans(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let in_word = |byte: &u8| is_identifier(*byte) || !byte.is_ascii();
    let mut end = 0;
    text.chunk_by(move |a, b| in_word(a) && in_word(b))
        .map(move |chunk| {
            end += chunk.len();
            end - chunk.len()..end
        })
        .filter(|span| !is_blank(text[span.start]))
        .take(WORDS_COMPARED)
}

fn words(text: &[u8]) -> impl Iterator<Item = Word<'_>> {
    word_spans(text).map(|span| Word::Text(&text[span]))
}

fn weight(word: &Word) -> usize {
    match word {
        Word::Text(text) => text.len(),
        Word::Wildcard(_) => 0,
    }
}

/// What a check was looking for, word by word.
pub struct ExpectedWords<'a>(Vec<Word<'a>>);

impl<'a> ExpectedWords<'a> {
    pub fn new(wanted: &'a [Expected]) -> Self {
        let mut all = Vec::new();
        for part in wanted {
            match part {
                Expected::Text(text) => all.extend(words(text)),
                Expected::Wildcard(piece) => all.push(Word::Wildcard(*piece)),
            }
        }
        all.truncate(WORDS_COMPARED);
        Self(all)
    }

    /// The first line in `range` that shares most with the check, unless none shares much.
    pub fn nearest_line(&self, text: &[u8], range: Range<usize>) -> Option<Range<usize>> {
        let wanted: HashSet<Word> = self.0.iter().copied().collect();
        let total: usize = wanted.iter().map(weight).sum();
        let scanned = &text[range.start..range.end.min(range.start + BYTES_SCANNED)];
        let (mut best, mut best_score, mut start) = (None, 0, range.start);
        let mut shared = HashSet::default();
        for line in scanned.split_str("\n") {
            shared.clear();
            shared.extend(words(line).filter(|word| wanted.contains(word)));
            let mut score: usize = shared.iter().map(weight).sum();
            if let [Word::Text(only)] = self.0[..] {
                score = score.max(common_letters(only, line));
            }
            if score > best_score && score * 3 >= total {
                (best, best_score) = (Some(start..start + line.len()), score);
            }
            start += line.len() + 1;
        }
        best
    }

    /// Marks the parts of `line` that differ from the check. Wildcards are marked only if no text is.
    pub fn differences(&self, matcher: &mut Matcher, line: Range<usize>) -> Vec<Mark> {
        let text = &matcher.input.text[line.clone()];
        let spans: Vec<_> = word_spans(text).collect();
        let actual: Vec<_> = words(text).collect();
        let start_of =
            |word: usize| line.start + spans.get(word).map_or(text.len(), |span| span.start);
        let (mut in_text, mut in_wildcards) = (Vec::new(), Vec::new());
        for change in capture_diff_slices(Algorithm::Myers, &self.0, &actual) {
            let (tag, old, new) = change.as_tag_tuple();
            let is_margin = old.is_empty() && (old.start == 0 || old.start == self.0.len());
            if tag == DiffTag::Equal || is_margin {
                continue;
            }
            let start = start_of(new.start);
            let span = start
                ..spans[new]
                    .last()
                    .map_or(start, |last| line.start + last.end);
            let found = &matcher.input.text[span.clone()];
            let is_at_edge = old.start == 0 || old.end == self.0.len();
            match self.0[old] {
                [] => in_text.push(Mark::new(span, '^', "not in the check")),
                [Word::Wildcard(piece)] if matcher.accepts(piece, span.clone()) => {}
                [Word::Wildcard(_)] => {
                    in_wildcards.push(Mark::new(span, '^', "this does not fit the pattern"))
                }
                ref missing if is_inside_longer_words(missing, is_at_edge, found) => {}
                ref missing => {
                    let label = format!("expected `{}`", join_words(missing));
                    in_text.push(Mark::new(span, '^', &label));
                }
            }
        }
        if in_text.is_empty() {
            in_wildcards
        } else {
            in_text
        }
    }
}

/// Whether the words are parts of longer words in `text`, as `r` of `r{{[0-9]+}}` is in `r12`.
fn is_inside_longer_words(words: &[Word], is_at_edge: bool, text: &[u8]) -> bool {
    let is_inside = |word: &Word| !matches!(word, Word::Text(part) if !text.contains_str(part));
    (is_at_edge || words.iter().any(|word| weight(word) == 0)) && words.iter().all(is_inside)
}

/// For a check of one word: how many letters it shares with the most similar word of the line.
fn common_letters(wanted: &[u8], line: &[u8]) -> usize {
    let similar_words = word_spans(line).filter(|span| span.len().abs_diff(wanted.len()) <= 2);
    let distances = similar_words.map(|span| match wanted.len() {
        ..=40 => strsim::generic_levenshtein(&wanted.to_vec(), &line[span].to_vec()),
        _ => usize::MAX,
    });
    distances
        .filter(|distance| *distance <= wanted.len() / 2)
        .min()
        .map_or(0, |distance| wanted.len() - distance)
}

/// The words as the check has them, with `...` for a wildcard.
fn join_words(words: &[Word]) -> String {
    let mut joined = Vec::new();
    let mut previous_end = None;
    for word in words {
        let text = match word {
            Word::Text(text) => *text,
            Word::Wildcard(_) => b"...",
        };
        // Words that were side by side in the check are still side by side in memory.
        if previous_end.is_some_and(|end| end != text.as_ptr()) {
            joined.push(b' ');
        }
        joined.extend_from_slice(text);
        previous_end = Some(text.as_ptr_range().end);
    }
    brief(&joined)
}
