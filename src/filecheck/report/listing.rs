//! Numbered lines of the input with marks under them, and the uninteresting lines folded.

use std::fmt::Write;
use std::ops::Range;

use super::visible::Excerpt;
use crate::filecheck::input::{LineCounter, line_around};

pub struct Mark {
    /// Only the part on its first line is underlined.
    pub span: Range<usize>,
    pub symbol: char,
    pub label: String,
}

pub struct Listing<'a> {
    text: &'a [u8],
    /// Stretches of the text whose lines are shown.
    shown: Vec<Range<usize>>,
    marks: Vec<Mark>,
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

    /// A mark appears only if its line is shown.
    pub fn mark(&mut self, span: Range<usize>, symbol: char, label: impl Into<String>) {
        let label = label.into();
        self.marks.push(Mark {
            span,
            symbol,
            label,
        });
    }

    /// The end of the last line, since a final newline starts no other.
    pub fn last_offset(&self) -> usize {
        self.text.strip_suffix(b"\n").unwrap_or(self.text).len()
    }

    pub fn write(mut self, lines: &mut LineCounter, out: &mut String) {
        self.shown.sort_by_key(|stretch| stretch.start);
        self.marks.sort_by_key(|mark| mark.span.start);
        let last = self.shown.iter().map(|stretch| stretch.end).max();
        let width = 4 + lines.line_at(last.unwrap_or(0)).ilog10() as usize + 1;
        let mut next = self.shown.first().map_or(0, |stretch| stretch.start);
        for stretch in &self.shown {
            if stretch.start > next {
                let _ = writeln!(out, "{:>width$}", "...");
                next = stretch.start;
            }
            while next <= stretch.end {
                let line = line_around(self.text, next);
                next = line.end + 1;
                self.write_line(lines.line_at(line.start), line, width, out);
            }
        }
    }

    fn write_line(&self, number: usize, line: Range<usize>, width: usize, out: &mut String) {
        let first = self
            .marks
            .partition_point(|mark| mark.span.start < line.start);
        let past = self
            .marks
            .partition_point(|mark| mark.span.start <= line.end);
        let marks = &self.marks[first..past];
        let focus = marks
            .iter()
            .find(|mark| mark.symbol == '^')
            .or(marks.first());
        let focus = focus.map_or(0, |mark| mark.span.start - line.start);
        let excerpt = Excerpt::new(&self.text[line.clone()], focus);
        let mut row = |number: &dyn std::fmt::Display, content: &str| {
            let _ = writeln!(
                out,
                "{}",
                format!("{number:>width$} | {content}").trim_end()
            );
        };
        row(&number, &excerpt.text);
        for Mark {
            span,
            symbol,
            label,
        } in marks
        {
            let [start, end] =
                [span.start, span.end].map(|at| excerpt.up_to(at - line.start).chars().count());
            let underline = symbol.to_string().repeat(end.saturating_sub(start).max(1));
            row(&"", &format!("{:start$}{underline} {label}", ""));
        }
    }
}
