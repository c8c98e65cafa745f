//! Edits as unified diffs.

use std::io::Write;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use similar::{DiffOp, DiffTag, group_diff_ops};

use crate::paths::{real, relative};
use crate::text::{Edit, decode, diff_lines};

const CONTEXT_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// UTF-16 is decoded.
    Person,
    /// `patch -p1`, which needs every byte as it is.
    Program,
}

/// It names the file from `base`, and behind any link, since `patch` follows none.
pub fn unified(edit: &Edit, base: &Path, reader: Reader) -> Vec<u8> {
    let texts = [edit.before.saved(), &edit.after].map(|bytes| match reader {
        Reader::Person => decode(bytes).unwrap_or_default(),
        Reader::Program => bytes.to_vec(),
    });
    let [old, new] = texts
        .each_ref()
        .map(|text| text.lines_with_terminator().collect::<Vec<_>>());
    let path = relative(&real(base), &real(&edit.before.path));
    let [from, to] = ["a", "b"].map(|side| quoted(&Path::new(side).join(&path)));
    let mut patch = format!("--- {from}\n+++ {to}\n").into_bytes();
    for hunk in group_diff_ops(diff_lines(&old, &new), CONTEXT_LINES) {
        let (from, to) = (
            extent(&hunk, DiffOp::old_range),
            extent(&hunk, DiffOp::new_range),
        );
        _ = writeln!(patch, "@@ -{from} +{to} @@");
        for op in hunk {
            if op.tag() == DiffTag::Equal {
                add_lines(&mut patch, b' ', &old[op.old_range()]);
            } else {
                add_lines(&mut patch, b'-', &old[op.old_range()]);
                add_lines(&mut patch, b'+', &new[op.new_range()]);
            }
        }
    }
    patch
}

/// `START,COUNT`. An empty side starts at the line before it.
fn extent(hunk: &[DiffOp], side: fn(&DiffOp) -> Range<usize>) -> String {
    let start = hunk.iter().map(|op| side(op).start).min().unwrap_or(0);
    let count: usize = hunk.iter().map(|op| side(op).len()).sum();
    format!("{},{count}", start + usize::from(count > 0))
}

fn add_lines(patch: &mut Vec<u8>, sign: u8, lines: &[&[u8]]) {
    for line in lines {
        patch.push(sign);
        patch.extend(*line);
        if !line.ends_with(b"\n") {
            patch.extend(b"\n\\ No newline at end of file\n");
        }
    }
}

/// As a C string, unless every byte is plain.
fn quoted(path: &Path) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"\"\\".contains(byte);
    let bytes = path.as_os_str().as_bytes();
    let escape = |byte: &u8| match is_plain(byte) || *byte == b' ' {
        true => char::from(*byte).to_string(),
        false => format!("\\{byte:03o}"),
    };
    let text: String = bytes.iter().map(escape).collect();
    if bytes.iter().all(is_plain) {
        text
    } else {
        format!("\"{text}\"")
    }
}
