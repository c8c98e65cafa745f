//! Comparing a stream with its expected text.

use std::io::{self, BufRead};

use bstr::ByteSlice;
use itertools::Itertools;

use super::folders::Folders;
use crate::failure::Mismatch;
use crate::plan::{ExpectedText, Run, TextExpectation, Whitespace, trimmed};
use crate::text::Pieces;

/// Whether output that is at hand is as expected.
pub fn holds(run: &Run, expectation: &TextExpectation, actual: &[u8]) -> bool {
    matches!(mismatch(run, expectation, &|| Pieces::of(actual)), Ok(None))
}

/// Where the two differ in a way that counts. A folder equals its placeholder, on either side.
/// `actual` starts to read the stream anew.
pub fn mismatch<'a>(
    run: &Run,
    expectation: &'a TextExpectation,
    actual: &dyn Fn() -> Pieces<'a>,
) -> io::Result<Option<Box<Mismatch>>> {
    let (stream, whitespace) = (expectation.stream, expectation.whitespace);
    let (is_golden, undecoded, open_lines) = match &*expectation.expected {
        ExpectedText::Golden(golden) => (true, golden.undecoded.as_deref(), &[][..]),
        ExpectedText::Lines { open_lines, .. } => (false, None, &open_lines[..]),
    };
    let wanted = || match &*expectation.expected {
        ExpectedText::Golden(golden) if whitespace == Whitespace::Trim => golden.pieces().map(trim),
        ExpectedText::Golden(golden) => golden.pieces(),
        ExpectedText::Lines { text, .. } => Ok(Pieces::of(text)),
    };
    let found = || match whitespace {
        Whitespace::Trim => trim(actual().with_lf()),
        // Lines of a test cannot say that the last one has no end.
        Whitespace::Exact if !is_golden => with_last_line_end(actual().with_lf()),
        _ => actual().with_lf(),
    };
    if let Some(saved) = undecoded
        && Mismatch::between(stream, Pieces::of(saved), actual().with_lf())?.is_none()
    {
        return Ok(None);
    }
    // Most output is right as it is, and then needs no look at the folders.
    if Mismatch::between(stream, wanted()?, found())?.is_none() {
        return Ok(None);
    }
    let folders = Folders::of(run);
    let mut found = with_placeholders(found(), &folders);
    if !open_lines.is_empty() || matches!(whitespace, Whitespace::Collapse | Whitespace::Ignore) {
        let wanted = with_placeholders(wanted()?, &folders);
        found = with_equal_lines_of(wanted, found, move |number, wanted, found| {
            let is_allowed = || {
                open_lines.binary_search(&number).is_ok() && wanted.split_str("|").contains(&found)
            };
            wanted == found || are_alike(wanted, found, whitespace) || is_allowed()
        });
    }
    Mismatch::between(stream, with_placeholders(wanted()?, &folders), found)
}

fn with_placeholders<'a>(text: Pieces<'a>, folders: &'a Folders) -> Pieces<'a> {
    text.rewritten(
        |text| folders.safe_length(text),
        |text| folders.replace_in(&text),
    )
}

/// As [`trimmed`] does for a whole text.
fn trim(text: Pieces) -> Pieces {
    text.transformed(|text, is_last| {
        let mut done = trimmed(text);
        // The last byte that is no blank is kept back, so that the blanks after it stay inner ones.
        if !is_last && done.pop().is_some() {
            text.drain(..text.trim_ascii_end().len() - 1);
        } else {
            text.clear();
        }
        done
    })
}

fn with_last_line_end(text: Pieces) -> Pieces {
    let mut last = b'\n';
    text.transformed(move |text, is_last| {
        last = text.last().copied().unwrap_or(last);
        text.extend((is_last && last != b'\n').then_some(b'\n'));
        std::mem::take(text)
    })
}

/// `actual`, in which each line that counts as equal is spelt as the expected one. A diff then shows
/// only the differences that matter.
fn with_equal_lines_of<'a>(
    expected: Pieces<'a>,
    actual: Pieces<'a>,
    counts_as_equal: impl Fn(usize, &[u8], &[u8]) -> bool + 'a,
) -> Pieces<'a> {
    let (mut expected, mut wanted) = (expected.into_reader(), Vec::new());
    let (mut number, mut is_midline) = (0, false);
    Pieces::new(actual.in_whole_lines().map(move |lines| {
        let mut text = Vec::new();
        for line in lines?.lines_with_terminator() {
            text.extend(is_midline.then_some(b'\n'));
            wanted.clear();
            let is_equal = expected.read_until(b'\n', &mut wanted)? > 0
                && counts_as_equal(number, without_end(&wanted), without_end(line));
            text.extend(if is_equal { &wanted } else { line });
            (number, is_midline) = (number + 1, !text.ends_with(b"\n"));
        }
        Ok(text)
    }))
}

fn without_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").unwrap_or(line)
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
