//! Telling line numbers that an edit has moved from damage that it has done to a test's input.

use std::cmp::Ordering;

use bstr::ByteSlice;
use itertools::Itertools;

use crate::text::Edit;

/// Whether `edit` only changes numbers, all in the direction in which the test's lines have moved.
/// Blanks do not count, since messages are aligned to the width of a line number.
pub fn only_renumbers(edit: &Edit, direction: Ordering) -> bool {
    let texts = [edit.before.decoded(), edit.decoded()];
    let [old, new] = texts.each_ref().map(|text| pieces(text));
    let number = |piece: &[u8]| piece.to_str().ok()?.parse::<u64>().ok();
    let follows = |(old, new): (&&[u8], &&[u8])| {
        let numbers = number(old).zip(number(new));
        old == new || numbers.is_some_and(|(old, new)| new.cmp(&old) == direction)
    };
    direction.is_ne()
        && edit.line_count_change().is_eq()
        && old.len() == new.len()
        && old.iter().zip(&new).all(follows)
}

/// Whole numbers, and the single bytes between them.
fn pieces(text: &[u8]) -> Vec<&[u8]> {
    let pieces = text.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    pieces
        .filter(|it| !it[0].is_ascii_whitespace())
        .collect_vec()
}
