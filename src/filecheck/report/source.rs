//! Points at a place in the check file.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::excerpt::{Excerpt, brief};
use crate::filecheck::lines::{LineCounter, line_around};
use crate::filecheck::options::Options;
use crate::filecheck::syntax::span_in;
use crate::filecheck::verdict::FailedCheck;
use crate::text::{caret, visible};

pub struct Source<'a> {
    text: &'a [u8],
    path: PathBuf,
    name: String,
    options: &'a Options,
    lines: LineCounter<'a>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a [u8], path: PathBuf, name: String, options: &'a Options) -> Self {
        let lines = LineCounter::new(text);
        Self {
            text,
            path,
            name,
            options,
            lines,
        }
    }

    /// The line that `part` is on, unless it is from the command line.
    pub fn line_of(&mut self, part: &[u8]) -> Option<usize> {
        Some(self.lines.line_at(span_in(self.text, part)?.start))
    }

    pub fn place_of(&mut self, part: &[u8]) -> String {
        match self.line_of(part) {
            Some(line) => format!("{}:{line}", self.name),
            None => self
                .option_holding(part)
                .unwrap_or_else(|| self.name.clone()),
        }
    }

    fn option_holding(&self, part: &[u8]) -> Option<String> {
        let lists = [
            ("-D", &self.options.definitions),
            ("--implicit-check-not=", &self.options.implicit_nots),
        ];
        lists.iter().find_map(|(option, values)| {
            let value = values
                .iter()
                .find(|value| !value.is_empty() && span_in(value, part).is_some())?;
            Some(format!("{option}{}", brief(value)))
        })
    }

    pub fn failed_check(&mut self, part: &[u8], summary: &str) -> Option<FailedCheck> {
        Some(FailedCheck {
            file: self.path.clone(),
            line: self.line_of(part)?,
            summary: summary.to_owned(),
            near_miss: None,
        })
    }

    /// An error with carets under `part`.
    pub fn error(&mut self, part: &[u8], title: &str) -> String {
        let title = visible(title);
        let Some(span) = span_in(self.text, part) else {
            return format!("error: {title}\n  --> {}\n", self.place_of(part));
        };
        let line = line_around(self.text, span.start);
        let text = &self.text[line.clone()];
        // One space for a tab keeps the column right, and reads better than an escape.
        let text = text.strip_suffix(b"\r").unwrap_or(text).replace("\t", " ");
        let excerpt = Excerpt::new(&text, span.start - line.start);
        let [start, end] = [span.start, span.end].map(|at| {
            excerpt
                .text
                .floor_char_boundary(excerpt.up_to(at - line.start).len())
        });
        let number = self.lines.line_at(span.start);
        let column = format!(
            "column {}",
            self.text[line.start..span.start].chars().count() + 1
        );
        let quoted = caret(
            &self.name,
            number,
            &excerpt.text,
            start..end,
            &column,
            false,
        );
        format!("error: {title}\n{quoted}")
    }
}
