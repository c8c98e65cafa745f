//! How to start a comment in a test.

use bstr::ByteSlice;

use super::typos::comment;
use crate::text::Source;

/// How comments start, by file extension.
const LEADERS: [(&str, &str); 4] = [
    ("#", "expect sh bash py rb awk tcl jl"),
    ("//", "c cc cpp cs fs go java js kt rs scala swift ts zig"),
    (";", "smt smt2 sy ll lisp scm rkt clj"),
    ("--", "hs lua sql lean"),
];

/// A wrong guess would break the test, and its syntax error would become the expectation.
pub fn comment_leader(source: &Source, configured: Option<&str>) -> Option<Vec<u8>> {
    let extension = source.path.extension().unwrap_or_default();
    let of_language = LEADERS
        .iter()
        .find(|(_, extensions)| extensions.split(' ').any(|known| known == extension))
        .map(|(leader, _)| *leader);
    let of_comment = || {
        source.lines().find_map(|line| {
            let first = line.fields().next()?;
            let is_leader = comment(first)?.is_empty() || first.starts_with(b"#!");
            is_leader.then(|| if first[0] == b'#' { b"#" } else { first }.to_vec())
        })
    };
    let known = configured.or(of_language);
    known.map(Into::into).or_else(of_comment)
}

/// Where a comment at the top of a file goes: after any `#!` line.
pub fn top_of(text: &[u8]) -> usize {
    let first_line = text.lines_with_terminator().next();
    first_line
        .filter(|line| line.starts_with(b"#!"))
        .map_or(0, <[u8]>::len)
}
