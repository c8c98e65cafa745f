//! Puts an outcome into words.

mod dump;
mod failure;
mod listing;
mod nearest;
mod source;
mod visible;

use std::fmt::Write;

pub use source::Source;
pub use visible::visible;

use super::input::LineCounter;
use super::matcher::Matcher;
use super::options::DumpInput;
use super::outcome::Outcome;
use super::{FailedCheck, Verdict};

/// Later failures get one line each.
const FAILURES_IN_FULL: usize = 10;

pub struct Reporter<'a, 'r> {
    matcher: &'r mut Matcher<'a>,
    source: Source<'a>,
    input_name: String,
    input_lines: LineCounter<'a>,
    out: String,
}

impl<'a, 'r> Reporter<'a, 'r> {
    pub fn new(matcher: &'r mut Matcher<'a>, source: Source<'a>, input_name: String) -> Self {
        Self {
            input_lines: LineCounter::new(&matcher.input.text),
            matcher,
            source,
            input_name,
            out: String::new(),
        }
    }

    pub fn verdict(mut self, outcome: &Outcome) -> Verdict {
        let dump = self.matcher.options.dump();
        if dump == DumpInput::Never {
            self.list_remarks(outcome);
        }
        let mut failures: Vec<FailedCheck> = Vec::new();
        for (index, failure) in outcome.failures.iter().enumerate() {
            let summary = self.summary(failure);
            let part = failure::culprit(failure.check);
            failures.extend(self.source.failed_check(part, &summary));
            if index < FAILURES_IN_FULL {
                self.out += &self.source.error(part, &summary);
                self.explain(failure);
                self.out.push('\n');
            } else {
                let _ = writeln!(self.out, "error: {}: {summary}", self.source.place_of(part));
            }
        }
        if dump == DumpInput::Always || (dump == DumpInput::Fail && outcome.status() == 1) {
            self.dump(outcome);
        }
        self.out.truncate(self.out.trim_end().len());
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        Verdict {
            status: outcome.status(),
            stdout: Vec::new(),
            stderr: self.out.into_bytes(),
            failures,
        }
    }
}
