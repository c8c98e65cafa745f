//! Making many changes to a text at once.

use std::ops::Range;

/// A part of the text, and what takes its place.
pub type Splice = (Range<usize>, Vec<u8>);

/// Insertions at the same place keep their order.
pub fn spliced(text: &[u8], mut splices: Vec<Splice>) -> Vec<u8> {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut copied) = (Vec::new(), 0);
    for (range, replacement) in splices {
        result.extend(&text[copied..range.start.max(copied)]);
        result.extend(replacement);
        copied = copied.max(range.end);
    }
    result.extend(&text[copied..]);
    result
}
