//! The end of the report: the tests that went wrong, the counts by level, and the verdict.

use std::fmt::Write;

use super::{Terminal, Verbosity};
use crate::events::Summary;
use crate::outcome::Status;
use crate::report::wording::{Novelty, verdict};
use crate::text::{counted, seconds, visible};

/// The summary names this many tests, and counts the rest.
const NAMED_IN_SUMMARY: usize = 50;

impl Terminal {
    pub(super) fn summary(&mut self, summary: &Summary) -> String {
        let (is_green, words) = verdict(summary);
        let mut text = String::new();
        if is_green && self.verbosity == Verbosity::Quiet {
            return text;
        }
        self.troubled.sort();
        for (.., line) in self.troubled.iter().take(NAMED_IN_SUMMARY) {
            _ = writeln!(text, "  {line}");
        }
        if let Some(more) = self
            .troubled
            .len()
            .checked_sub(NAMED_IN_SUMMARY)
            .filter(|&more| more > 0)
        {
            _ = writeln!(text, "  and {more} more");
        }
        if !self.troubled.is_empty() || self.verbosity == Verbosity::Verbose {
            text.push('\n');
        }
        text += &self.causes.summary();
        for (level, tally) in &summary.levels {
            _ = writeln!(text, "level {level}: {}", self.counts(tally));
        }

        let typos = counted(self.ignored_typos, "misspelt directive");
        let typos =
            (self.ignored_typos > 0).then(|| format!("ignored {typos}; `regress lint` lists them"));
        let skip = self
            .first_skip
            .as_ref()
            .filter(|_| summary.tested_nothing())
            .map(|first| format!("every test was skipped, such as {first}"));
        for note in summary.notes.iter().chain(&typos).chain(&skip) {
            _ = writeln!(
                text,
                "{} {}",
                self.paint.clone().cyan().apply_to("note:"),
                visible(note)
            );
        }
        let count = |novelty| {
            self.troubled
                .iter()
                .filter(|(each, ..)| *each == novelty)
                .count()
        };
        let ages = match (count(Novelty::New), count(Novelty::Old)) {
            (0, 0) => String::new(),
            (new, old) => format!(" ({new} new, {old} old)"),
        };
        let words = self
            .style(if is_green { Status::Pass } else { Status::Fail })
            .bold()
            .apply_to(words);
        text + &format!("{words}{ages}, {}\n", seconds(summary.seconds))
    }
}
