//! Numbered lines of the input with marks under them, and the uninteresting lines folded.

use std::fmt::Write;
use std::ops::Range;

use super::excerpt::Excerpt;
use crate::filecheck::lines::{LineCounter, line_around};

pub struct Mark {
    /// Only the part on its first line is underlined.
    pub span: Range<usize>,
    pub symbol: char,
    pub label: String,
}

impl Mark {
    pub fn new(span: Range<usize>, symbol: char, label: &str) -> Self {
        Self {
            span,
            symbol,
            label: label.to_owned(),
        }
    }
}

pub struct Listing<'a> {
    text: &'a [u8],
    /// The ranges of the text whose lines are shown.
    shown: Vec<Range<usize>>,
    /// A mark appears only if its line is shown.
    pub marks: Vec<Mark>,
}

impl<'a> Listing<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            shown: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Shows the lines that `span` touches, and some on either side.
    pub fn show(&mut self, span: Range<usize>, before: usize, after: usize) {
        let earlier = memchr::memrchr_iter(b'\n', &self.text[..span.start]).nth(before);
        let later = memchr::memchr_iter(b'\n', &self.text[span.end..]).nth(after);
        let end = later.map_or(self.last_offset().max(span.start), |length| {
            span.end + length
        });
        self.shown
            .push(earlier.map_or(0, |newline| newline + 1)..end);
    }

    /// The end of the last line, since a final newline starts no other.
    pub fn last_offset(&self) -> usize {
        self.text.strip_suffix(b"\n").unwrap_or(self.text).len()
    }

    pub fn render(mut self) -> String {
        let (mut out, mut lines) = (String::new(), LineCounter::new(self.text));
        self.shown.sort_by_key(|range| range.start);
        self.marks.sort_by_key(|mark| mark.span.start);
        let last = self.shown.iter().map(|range| range.end).max();
        let width = 4 + lines.line_at(last.unwrap_or(0)).ilog10() as usize + 1;
        let mut next = self.shown.first().map_or(0, |range| range.start);
        for range in &self.shown {
            if range.start > next {
                let _ = writeln!(out, "{:>width$}", "...");
                next = range.start;
            }
            while next <= range.end {
                let line = line_around(self.text, next);
                next = line.end + 1;
                self.write_line(lines.line_at(line.start), line, width, &mut out);
            }
        }
        out
    }

    fn write_line(&self, number: usize, line: Range<usize>, width: usize, out: &mut String) {
        let marks_before = |offset| self.marks.partition_point(|it| it.span.start < offset);
        let marks = &self.marks[marks_before(line.start)..marks_before(line.end + 1)];
        let focus = marks.iter().min_by_key(|mark| mark.symbol != '^');
        let focus = focus.map_or(0, |mark| mark.span.start - line.start);
        let excerpt = Excerpt::new(&self.text[line.clone()], focus);
        let mut row = |row: String| out.extend([row.trim_end(), "\n"]);
        row(format!("{number:>width$} | {}", excerpt.text));
        for mark in marks {
            let column = |at: usize| excerpt.up_to(at - line.start).chars().count();
            let (start, end) = (column(mark.span.start), column(mark.span.end));
            let underline = mark
                .symbol
                .to_string()
                .repeat(end.saturating_sub(start).max(1));
            row(format!(
                "{:width$} | {:start$}{underline} {}",
                "", "", mark.label
            ));
        }
    }
}
