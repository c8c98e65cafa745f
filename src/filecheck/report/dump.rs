//! `--dump-input`, `-v` and `-vv`: the input, annotated with what each check did there.

use std::fmt::Write;
use std::ops::Range;

use super::failure::{culprit, directive_name};
use super::listing::Listing;
use super::{FAILURES_IN_FULL, Reporter};
use crate::filecheck::check_file::Check;
use crate::filecheck::options::{DumpFilter, DumpInput};
use crate::filecheck::outcome::{Event, Outcome, Remark};

const DEFAULT_CONTEXT: usize = 5;

fn describe(event: Event) -> (char, &'static str) {
    match event {
        Event::Matched => ('-', "matched"),
        Event::Discarded => ('~', "discarded, as it overlaps an earlier match"),
        Event::Absent => ('~', "absent, as it should be"),
    }
}

impl Reporter<'_, '_> {
    pub(super) fn list_remarks(&mut self, outcome: &Outcome) {
        for Remark {
            check,
            event,
            range,
        } in &outcome.remarks
        {
            let _ = writeln!(
                self.out,
                "remark: {}: {}: {} ({}:{})",
                self.source.place_of(culprit(check)),
                directive_name(check),
                describe(*event).1,
                self.input_name,
                self.input_lines.line_at(range.start),
            );
        }
    }

    pub(super) fn dump(&mut self, outcome: &Outcome) {
        let (options, text) = (self.matcher.options, &self.matcher.input.text);
        let filter = options.dump_filter.unwrap_or(match options.dump() {
            DumpInput::Always => DumpFilter::All,
            _ => DumpFilter::Error,
        });
        let context = options.dump_context.unwrap_or(DEFAULT_CONTEXT);
        let mut listing = Listing::new(text);
        let mut annotate = |extent: Range<usize>, underlined: bool, symbol, label| {
            let start = extent.start..extent.start;
            match filter {
                DumpFilter::All => {}
                DumpFilter::Error if symbol != '^' => {}
                DumpFilter::AnnotationFull => listing.show(extent.clone(), context, context),
                _ => listing.show(start.clone(), context, context),
            }
            listing.mark(if underlined { extent } else { start }, symbol, label);
        };
        for remark in &outcome.remarks {
            let (symbol, what) = describe(remark.event);
            let label = format!("{}: {what}", self.tag(remark.check));
            annotate(
                remark.range.clone(),
                remark.event != Event::Absent,
                symbol,
                label,
            );
        }
        for (index, failure) in outcome.failures.iter().enumerate() {
            let tag = self.tag(failure.check);
            let label = format!("{tag}: failed, searching from here");
            annotate(failure.searched.clone(), false, '^', label);
            if index < FAILURES_IN_FULL {
                for (span, _, label) in self.evidence(failure) {
                    annotate(span, true, '^', format!("{tag}: {label}"));
                }
            }
        }
        if filter == DumpFilter::All {
            listing.show(0..text.len(), 0, 0);
        }
        let _ = writeln!(self.out, "annotated input ({}):", self.input_name);
        listing.write(&mut self.input_lines, &mut self.out);
    }

    fn tag(&mut self, check: &Check) -> String {
        match self.source.line_of(check.head) {
            Some(line) => format!("{} on line {line}", directive_name(check)),
            None => self.source.place_of(check.pattern),
        }
    }
}
