//! Refusing an update that swaps an answer for its opposite, or loses it.

use std::iter::zip;

use bstr::ByteSlice;
use itertools::Itertools;

use super::Refusal;
use crate::answers::answers;

type Pair = [String; 2];

pub fn refuse_swap(old: &[u8], new: &[u8], opposites: &[Pair]) -> Result<(), Refusal> {
    match opposites.iter().find_map(|pair| swapped(old, new, pair)) {
        Some((old, new)) => Err(format!(
            "the answer went from `{old}` to `{new}`, so one of them is wrong; \
             --force accepts the new one"
        )
        .into()),
        None => Ok(()),
    }
}

/// An answer may give way to another word, such as `unknown`, but not to a message.
pub fn refuse_lost_answer(old: &[u8], new: &[u8], opposites: &[Pair]) -> Result<(), Refusal> {
    let is_word = |line: &[u8]| line.fields().count() == 1;
    let mut words = old.lines().filter(|line| is_word(line));
    match words.find_map(|word| answers(word, opposites).next()) {
        Some(lost) if answers(new, opposites).next().is_none() && !new.lines().any(is_word) => {
            let reason =
                format!("the answer `{lost}` has gone from the output; --force accepts that");
            Err(reason.into())
        }
        _ => Ok(()),
    }
}

/// An answer that turned into its opposite: in the same line, or, when lines came or went, at the
/// same place among the answers.
fn swapped<'a>(old: &[u8], new: &[u8], pair: &'a Pair) -> Option<(&'a str, &'a str)> {
    let pair = std::slice::from_ref(pair);
    let [old_answers, new_answers] = [old, new].map(|text| answers(text, pair).collect_vec());
    let [old, new] = [old, new].map(|text| {
        let first_answers = text.lines().map(|line| answers(line, pair).next());
        first_answers.collect_vec()
    });
    let differ = |(old, new): &(&str, &str)| old != new;
    if old_answers == new_answers {
        return None;
    }
    let mut by_line = old.iter().zip(&new).filter_map(|(old, new)| old.zip(*new));
    // One answer gave way to `unknown`, say, and the others stand where they stood.
    let is_aligned = old.len() == new.len() && old_answers.len() != new_answers.len();
    let by_answer = || {
        zip(old_answers, new_answers)
            .find(differ)
            .filter(|_| !is_aligned)
    };
    by_line.find(differ).or_else(by_answer)
}
