//! Saving text the way a file was saved before: in its encoding, and with its line ends.

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

/// After this long, a diff is finished in a quick way that may make it longer than it could be.
const DIFF_TIME: Duration = Duration::from_secs(2);

pub fn diff_lines(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DIFF_TIME))
}

/// In the encoding that the byte-order mark of `like` names.
pub fn encode(text: &[u8], like: &[u8]) -> Option<Vec<u8>> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        Some(
            [0xfeff]
                .into_iter()
                .chain(text.to_str().ok()?.encode_utf16())
                .flat_map(unit)
                .collect(),
        )
    };
    match like {
        [0xff, 0xfe, ..] => utf16(u16::to_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::to_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => Some([&like[..3], text].concat()),
        _ => Some(text.to_vec()),
    }
}

/// A line that stays or is replaced keeps its ending, and a new one gets the one that most have.
pub fn with_line_ends_of(old: &[u8], new: &[u8]) -> Vec<u8> {
    let (crlf, all) = (old.find_iter("\r\n").count(), old.find_iter("\n").count());
    if crlf == 0 {
        return new.to_vec();
    } else if crlf == all {
        return new.replace("\n", "\r\n");
    }
    let plain = old.replace("\r\n", "\n");
    let [old, plain, new] =
        [old, &plain, new].map(|text| text.lines_with_terminator().collect::<Vec<_>>());
    let mut text = Vec::new();
    for op in diff_lines(&plain, &new) {
        let mut replaced = old[op.old_range()].iter();
        if op.tag() == DiffTag::Equal {
            text.extend(replaced.copied().flatten());
            continue;
        }
        for line in &new[op.new_range()] {
            let is_crlf = (replaced.next()).map_or(2 * crlf > all, |old| old.ends_with(b"\r\n"));
            text.extend(line.replace("\n", if is_crlf { "\r\n" } else { "\n" }));
        }
    }
    text
}
