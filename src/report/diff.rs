//! A difference between two texts, as a message and a short diff.

use bstr::ByteSlice;
use similar::{Algorithm, ChangeTag, DiffTag, capture_diff_slices, group_diff_ops};

use crate::failure::{CONTEXT_LINES, Mismatch};
use crate::outcome::{Section, SectionKind};
use crate::text::clipped;

const SHOWN_LINES: usize = 40;

pub fn describe(mismatch: &Mismatch) -> (String, Section) {
    let &Mismatch {
        stream,
        ref expected,
        ref actual,
        line,
        line_start,
        same,
        ..
    } = mismatch;
    let column = same.saturating_sub(line_start);
    let line_of = |text: &[u8]| {
        text.get(line_start..)?
            .lines_with_terminator()
            .next()
            .map(|line| bare(line).to_vec())
    };

    let (name, number) = (stream.name(), line + 1);
    let message = match (line_of(expected), line_of(actual)) {
        (_, None) if line == 0 => format!("{name} was empty"),
        (_, None) => format!("{name} ended before line {number}"),
        (None, Some(_)) if line == 0 => format!("{name} must be empty, and was not"),
        (None, Some(found)) => format!("{name} went on after this, with `{}`", short(&found, 0)),
        (Some(wanted), Some(found)) if wanted == found => {
            let what = if actual.len() > same {
                "has a newline that is not expected"
            } else {
                "lacks its newline"
            };
            format!("line {number} of {name} {what}")
        }
        (Some(_), Some(found)) => {
            format!("line {number} of {name} was `{}`", short(&found, column))
        }
    };
    let text = render(mismatch, column);
    (
        message,
        Section {
            title: name.to_owned(),
            kind: SectionKind::Diff,
            text,
        },
    )
}

fn bare(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").unwrap_or(line)
}

/// Blanks at the end of a line are drawn as dots.
fn show(line: &[u8], column: usize) -> String {
    let text = clipped(line, column);
    let kept = text.trim_end_matches(' ');
    kept.to_owned() + &"·".repeat(text.len() - kept.len())
}

fn short(line: &[u8], column: usize) -> String {
    let start = if line.len() > 80 {
        column.saturating_sub(20)
    } else {
        0
    };
    let end = line.len().min(start + 80);
    format!(
        "{}{}{}",
        if start > 0 { "…" } else { "" },
        show(&line[start..end], 0),
        if end < line.len() { "…" } else { "" }
    )
}

fn render(mismatch: &Mismatch, column: usize) -> String {
    let (expected, actual) = (&mismatch.expected[..], &mismatch.actual[..]);
    let (has_earlier_lines, is_partial) = (mismatch.line > CONTEXT_LINES, mismatch.is_partial);
    // A final newline is a difference only when one text has it and the other does not.
    let marks_newlines = expected.ends_with(b"\n") != actual.ends_with(b"\n")
        && !expected.is_empty()
        && !actual.is_empty()
        && !is_partial;
    let lines = |text| -> Vec<&[u8]> {
        let lines = ByteSlice::lines_with_terminator(text);
        lines
            .map(|line| if marks_newlines { line } else { bare(line) })
            .collect()
    };
    let (old, new) = (lines(expected), lines(actual));
    let mut operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    // After lines were added or lost, the two stretches end at different places in the text.
    if is_partial
        && operations
            .iter()
            .filter(|op| op.tag() != DiffTag::Equal)
            .count()
            > 1
    {
        operations.pop_if(|last| last.tag() != DiffTag::Equal);
    }
    let mut shown = Vec::new();
    for (index, group) in group_diff_ops(operations, CONTEXT_LINES).iter().enumerate() {
        if index > 0 || has_earlier_lines {
            shown.push("@ …".to_owned());
        }
        for (tag, lines) in group
            .iter()
            .flat_map(|op| op.iter_slices(&old[..], &new[..]))
        {
            let sign = match tag {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            // Both sides of a long change must get some of the room.
            for line in lines.iter().take(SHOWN_LINES / 3) {
                let note = if marks_newlines && !line.ends_with(b"\n") {
                    "  (no newline at the end)"
                } else {
                    ""
                };
                shown.push(format!("{sign} {}{note}", show(bare(line), column)));
            }
            shown.extend((lines.len() > SHOWN_LINES / 3).then(|| "@ …".to_owned()));
        }
    }
    if shown.len() > SHOWN_LINES || is_partial {
        shown.truncate(SHOWN_LINES);
        shown.push("@ the rest is not shown".to_owned());
    }
    shown.join("\n")
}
