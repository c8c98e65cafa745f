//! The title of a test that has no tag for it.

use bstr::ByteSlice;

use crate::text::clipped;

/// The text of a comment that is all of the first line.
pub fn first_comment(text: &[u8]) -> Option<String> {
    const COMMENTS: [(&str, &str); 8] = [
        ("{ ", "}"),
        ("(*", "*)"),
        ("/*", "*/"),
        ("//", ""),
        ("# ", ""),
        ("-- ", ""),
        (";", ""),
        ("% ", ""),
    ];
    let line = text.lines().next()?.trim_ascii();
    let inside = |(open, close): (&str, &str)| {
        line.strip_prefix(open.as_bytes())?
            .strip_suffix(close.as_bytes())
    };
    let title = COMMENTS
        .into_iter()
        .find_map(inside)?
        .trim_with(|c| c.is_whitespace() || "/*;".contains(c));
    (!title.is_empty()).then(|| clipped(title, 0))
}
