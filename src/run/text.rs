//! Comparing a stream with its expected text.

use std::borrow::Cow;

use bstr::ByteSlice;
use itertools::Itertools;

use super::folders::Folders;
use crate::failure::Mismatch;
use crate::plan::{ExpectedText, Run, TextExpectation, Whitespace, trimmed};
use crate::text::with_lf;

/// Where the two differ in a way that counts. A folder equals its placeholder, on either side.
pub fn mismatch(run: &Run, expectation: &TextExpectation, actual: &[u8]) -> Option<Box<Mismatch>> {
    let TextExpectation {
        stream,
        expected,
        whitespace,
        ..
    } = expectation;
    let (mut actual, mut text) = (with_lf(actual), Cow::from(expected.text()));
    let mut open_lines = &[][..];
    match &**expected {
        ExpectedText::Golden(golden) if golden.undecoded.as_deref() == Some(&actual) => {
            return None;
        }
        ExpectedText::Golden(_) if *whitespace == Whitespace::Trim => text = trimmed(&text).into(),
        ExpectedText::Golden(_) => {}
        // Lines of a test cannot say that the last one has no end.
        ExpectedText::Lines {
            open_lines: open, ..
        } => {
            open_lines = open;
            if *whitespace == Whitespace::Exact && actual.last().is_some_and(|&last| last != b'\n')
            {
                actual.to_mut().push(b'\n');
            }
        }
    }
    if *whitespace == Whitespace::Trim {
        actual = trimmed(&actual).into();
    }
    if text == actual {
        return None;
    }
    let folders = Folders::of(run);
    (text, actual) = (
        folders.replace_in(&text).into(),
        folders.replace_in(&actual).into(),
    );
    if !open_lines.is_empty() || matches!(whitespace, Whitespace::Collapse | Whitespace::Ignore) {
        actual = with_equal_lines_of(&text, &actual, |number, wanted, found| {
            let is_allowed = || {
                open_lines.binary_search(&number).is_ok() && wanted.split_str("|").contains(&found)
            };
            are_alike(wanted, found, *whitespace) || is_allowed()
        })
        .into();
    }
    Mismatch::between(*stream, &text, &actual)
}

/// `actual`, in which each line that counts as equal is spelt as the expected one. A diff then shows
/// only the differences that matter.
fn with_equal_lines_of(
    expected: &[u8],
    actual: &[u8],
    counts_as_equal: impl Fn(usize, &[u8], &[u8]) -> bool,
) -> Vec<u8> {
    let (mut wanted_lines, mut text) = (expected.lines_with_terminator(), Vec::new());
    for (number, line) in actual.lines_with_terminator().enumerate() {
        if text.last().is_some_and(|&last| last != b'\n') {
            text.push(b'\n');
        }
        let bare = |line| <[u8]>::strip_suffix(line, b"\n").unwrap_or(line);
        text.extend(
            wanted_lines
                .next()
                .filter(|wanted| counts_as_equal(number, bare(wanted), bare(line)))
                .unwrap_or(line),
        );
    }
    text
}

fn are_alike(one: &[u8], other: &[u8], whitespace: Whitespace) -> bool {
    fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
        line.split(|byte| byte.is_ascii_whitespace() || *byte == 0x0b)
            .filter(|word| !word.is_empty())
    }
    let is_indented = |line: &[u8]| {
        line.trim_ascii_end()
            .first()
            .is_some_and(u8::is_ascii_whitespace)
    };
    match whitespace {
        Whitespace::Exact | Whitespace::Trim => one == other,
        Whitespace::Collapse => {
            is_indented(one) == is_indented(other) && words(one).eq(words(other))
        }
        Whitespace::Ignore => words(one).flatten().eq(words(other).flatten()),
    }
}
