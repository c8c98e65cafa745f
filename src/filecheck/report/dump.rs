//! `--dump-input`, `-v` and `-vv`: the input, annotated with what each check did there.

use super::explain::{FAILURES_IN_FULL, evidence};
use super::listing::{Listing, Mark};
use super::source::Source;
use crate::filecheck::check_file::Check;
use crate::filecheck::matcher::Matcher;
use crate::filecheck::options::{DumpFilter, DumpInput};
use crate::filecheck::outcome::{Event, Outcome};

const DEFAULT_CONTEXT: usize = 5;

/// The symbol and the label for an event.
pub fn describe(event: Event) -> (char, &'static str) {
    match event {
        Event::Matched => ('-', "matched"),
        Event::Discarded => ('~', "discarded, as it overlaps an earlier match"),
        Event::Absent => ('~', "absent, as it should be"),
    }
}

pub fn annotated_input(matcher: &mut Matcher, source: &mut Source, outcome: &Outcome) -> String {
    let (options, text) = (matcher.options, &matcher.input.text);
    let filter = options.dump_filter.unwrap_or(match options.dump() {
        DumpInput::Always => DumpFilter::All,
        _ => DumpFilter::Error,
    });
    let context = options.dump_context.unwrap_or(DEFAULT_CONTEXT);
    let mut listing = Listing::new(text);
    let mut annotate = |check: &Check, mut mark: Mark, is_underlined: bool| {
        let start = mark.span.start..mark.span.start;
        match filter {
            DumpFilter::All => {}
            DumpFilter::Error if mark.symbol != '^' => {}
            DumpFilter::AnnotationFull => listing.show(mark.span.clone(), context, context),
            _ => listing.show(start.clone(), context, context),
        }
        if !is_underlined {
            mark.span = start;
        }
        mark.label = match source.line_of(check.head()) {
            Some(line) => format!("{} on line {line}: {}", check.name(), mark.label),
            None => format!("{}: {}", source.place_of(check.pattern()), mark.label),
        };
        listing.marks.push(mark);
    };
    for remark in &outcome.remarks {
        let (symbol, label) = describe(remark.event);
        let mark = Mark::new(remark.range.clone(), symbol, label);
        annotate(remark.check, mark, remark.event != Event::Absent);
    }
    for (index, failure) in outcome.failures.iter().enumerate() {
        let mark = Mark::new(failure.searched.clone(), '^', "failed, searching from here");
        annotate(failure.check, mark, false);
        if index < FAILURES_IN_FULL {
            for mark in evidence(matcher, failure) {
                annotate(
                    failure.check,
                    Mark {
                        symbol: '^',
                        ..mark
                    },
                    true,
                );
            }
        }
    }
    if filter == DumpFilter::All {
        listing.show(0..text.len(), 0, 0);
    }
    listing.render()
}
