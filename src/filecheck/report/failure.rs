//! Explains one failure: what went wrong, where the check looked, and what was there instead.

use std::fmt::Write;
use std::ops::Range;

use super::Reporter;
use super::listing::Listing;
use super::nearest::Sketch;
use super::visible::{brief, visible};
use crate::filecheck::check_file::Check;
use crate::filecheck::directive::Kind;
use crate::filecheck::input::{line_around, line_breaks_up_to_two};
use crate::filecheck::outcome::{Failure, Problem};

const MARKED_DIFFERENCES: usize = 4;

/// The text to put carets under.
pub fn culprit<'a>(check: &Check<'a>) -> &'a [u8] {
    if check.pattern.is_empty() {
        check.head
    } else {
        check.pattern
    }
}

pub fn directive_name(check: &Check) -> String {
    visible(check.head.strip_suffix(b":").unwrap_or(check.head))
}

impl Reporter<'_, '_> {
    pub(super) fn summary(&mut self, failure: &Failure) -> String {
        let kind = failure.check.kind;
        let what = match &failure.problem {
            Problem::NotFound | Problem::WrongLine(_) if kind == Kind::Same => {
                "the rest of the line does not match".into()
            }
            Problem::WrongLine(found)
                if self.is_on_one_line(failure.searched.start..found.start) =>
            {
                "the match is on the same line as the previous one".into()
            }
            Problem::NotFound | Problem::WrongLine(_) => match kind {
                Kind::Next => "the next line does not match".into(),
                Kind::Empty => "the next line is not empty".into(),
                _ => "no match in the input".into(),
            },
            Problem::TooFew(1) => "matched only once".into(),
            Problem::TooFew(count) => format!("matched only {count} times"),
            Problem::Taken(_) => "every match is taken by an earlier check of the group".into(),
            Problem::Forbidden(found) => {
                format!("found `{}`", brief(&self.matcher.input.text[found.clone()]))
            }
            Problem::Unevaluable(reason) => brief(
                reason
                    .describe(&self.matcher.file.patterns.variables)
                    .as_bytes(),
            ),
            Problem::Halted(halt) => halt.to_string(),
        };
        format!("{}: {what}", directive_name(failure.check))
    }

    fn is_on_one_line(&self, range: Range<usize>) -> bool {
        line_breaks_up_to_two(&self.matcher.input.text[range]) == 0
    }

    pub(super) fn explain(&mut self, failure: &Failure) {
        if !matches!(
            failure.problem,
            Problem::Unevaluable(_) | Problem::Halted(_)
        ) {
            self.show_search(failure);
        }
        for (id, value) in &failure.values {
            let name = self.matcher.file.patterns.variables.name(*id);
            let _ = writeln!(self.out, "  with {} = `{}`", brief(name), brief(value));
        }
    }

    fn show_search(&mut self, failure: &Failure) {
        let mut listing = Listing::new(&self.matcher.input.text);
        let [start, end] =
            [failure.searched.start, failure.searched.end].map(|at| at.min(listing.last_offset()));
        listing.show(start..start, 0, 2);
        listing.show(end..end, 0, 0);
        if start > 0 {
            listing.mark(start..start, '-', "the search starts here");
        }
        for (span, symbol, label) in self.evidence(failure) {
            listing.show(span.start..span.start, usize::from(span.start > start), 1);
            listing.mark(span, symbol, label);
        }
        let lines = match [start, end].map(|at| self.input_lines.line_at(at)) {
            [first, last] if first == last => format!("line {first}"),
            [first, last] => format!("lines {first} to {last}"),
        };
        let _ = writeln!(self.out, "  searched {lines} of {}:", self.input_name);
        listing.write(&mut self.input_lines, &mut self.out);
    }

    /// The places in the input that bear on a failure, each with a symbol and a label.
    pub(super) fn evidence(&mut self, failure: &Failure) -> Vec<(Range<usize>, char, String)> {
        let at =
            |span: &Range<usize>, symbol, label: &str| (span.clone(), symbol, label.to_owned());
        match &failure.problem {
            Problem::Forbidden(found) => vec![at(found, '^', "this must not be here")],
            Problem::Taken(found) => vec![at(found, '^', "already taken")],
            Problem::WrongLine(found)
                if self.is_on_one_line(failure.searched.start..found.start) =>
            {
                vec![at(found, '^', "it matches here, too early")]
            }
            Problem::WrongLine(found) => {
                let mut marks = self.near_miss(failure);
                marks.push(at(found, '-', "it matches here, too late"));
                marks
            }
            Problem::NotFound | Problem::TooFew(_) => {
                let mut marks = self.near_miss(failure);
                marks.extend(self.match_out_of_range(failure));
                marks
            }
            Problem::Unevaluable(_) | Problem::Halted(_) => Vec::new(),
        }
    }

    /// A check that matches just outside its range is probably in the wrong order or block.
    fn match_out_of_range(&mut self, failure: &Failure) -> Option<(Range<usize>, char, String)> {
        let Failure {
            check, searched, ..
        } = failure;
        let is_telling = matches!(check.kind, Kind::Plain | Kind::Label | Kind::Dag);
        // Variables have moved on since the failure.
        if !is_telling || self.matcher.file.has_substitutions(check) {
            return None;
        }
        self.matcher.prepare(check).ok()?;
        let found = self.matcher.search(0..searched.start, 0).ok()??;
        Some((
            found,
            '-',
            "it matches here, before the search starts".into(),
        ))
    }

    fn near_miss(&mut self, failure: &Failure) -> Vec<(Range<usize>, char, String)> {
        let text = &self.matcher.input.text;
        let Range { start, end } = failure.searched;
        let sketch = Sketch::new(&failure.wanted);
        let line_end = line_around(text, start).end;
        let (line, label) = match failure.check.kind {
            Kind::Same => (start..line_end.min(end), "the rest of the line"),
            Kind::Next | Kind::Empty if line_end + 1 < end => {
                (line_around(text, line_end + 1), "the next line")
            }
            Kind::Next | Kind::Empty => {
                return vec![(line_end..line_end, '^', "no line follows".into())];
            }
            _ => match sketch.nearest_line(text, start..end) {
                Some(line) => (line, "the nearest line"),
                None => return Vec::new(),
            },
        };
        let mut differences = sketch.differences(self.matcher, line.clone());
        if differences.is_empty() || differences.len() > MARKED_DIFFERENCES {
            differences = vec![(line, label.to_owned())];
        }
        let mark = |(span, label)| (span, '^', label);
        differences.into_iter().map(mark).collect()
    }
}
