//! Answers that contradict each other, such as `sat` and `unsat`.

use bstr::ByteSlice;

use super::Refusal;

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

pub fn answers<'a>(text: &'a [u8], opposites: &'a [Pair]) -> impl Iterator<Item = &'a String> {
    let known = opposites.iter().flatten();
    text.fields()
        .filter_map(move |word| known.clone().find(|it| it.as_bytes() == word))
}

/// An answer that turned into its opposite: in the same line, or, when lines came or went, at the
/// same place among the answers.
fn swapped<'a>(old: &[u8], new: &[u8], pair: &'a Pair) -> Option<(&'a str, &'a str)> {
    let answer = |line: &[u8]| {
        let says = |word: &&String| line.fields().any(|field| field == word.as_bytes());
        pair.iter().find(says).map(String::as_str)
    };
    let [old, new] = [old, new].map(|text| text.lines().map(answer).collect::<Vec<_>>());
    let [old_answers, new_answers] = [&old, &new].map(|lines| lines.iter().flatten().copied());
    let differ = |(old, new): &(&str, &str)| old != new;
    if old_answers.clone().eq(new_answers.clone()) {
        return None;
    }
    let mut by_line = old.iter().zip(&new).filter_map(|(old, new)| old.zip(*new));
    // One answer gave way to `unknown`, say, and the others stand where they stood.
    let is_aligned =
        old.len() == new.len() && old_answers.clone().count() != new_answers.clone().count();
    let by_answer = || {
        old_answers
            .zip(new_answers)
            .find(differ)
            .filter(|_| !is_aligned)
    };
    by_line.find(differ).or_else(by_answer)
}
