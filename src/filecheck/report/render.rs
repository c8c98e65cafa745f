//! Puts the remarks, the failures and the dump of one call together.

use crate::filecheck::{FailedCheck, NearMiss};
use std::fmt::Write;

use super::dump::{annotated_input, describe};
use super::excerpt::brief;
use super::explain::{FAILURES_IN_FULL, evidence, summary};
use super::listing::{Listing, Mark};
use super::source::Source;
use crate::filecheck::lines::{LineCounter, line_around};
use crate::filecheck::matcher::Matcher;
use crate::filecheck::options::DumpInput;
use crate::filecheck::outcome::{Expected, Failure, Outcome, Problem};
use crate::filecheck::verdict::Verdict;

pub fn report(
    matcher: &mut Matcher,
    source: &mut Source,
    input_name: &str,
    outcome: &Outcome,
) -> Verdict {
    let (dump, status) = (matcher.options.dump(), outcome.status());
    let (mut out, mut failures) = (String::new(), Vec::new());
    let mut lines = LineCounter::new(&matcher.input.text);
    for remark in outcome.remarks.iter().filter(|_| dump == DumpInput::Never) {
        let (place, name) = (
            source.place_of(remark.check.marked_text()),
            remark.check.name(),
        );
        let (what, line) = (describe(remark.event).1, lines.line_at(remark.range.start));
        _ = writeln!(out, "remark: {place}: {name}: {what} ({input_name}:{line})");
    }
    for (index, failure) in outcome.failures.iter().enumerate() {
        let (part, summary) = (failure.check.marked_text(), summary(matcher, failure));
        let is_explained = index < FAILURES_IN_FULL
            && !matches!(failure.problem, Problem::EvalError(_) | Problem::Aborted(_));
        let marks = is_explained.then(|| evidence(matcher, failure));
        let near_miss = marks
            .as_ref()
            .and_then(|marks| near_miss(&matcher.input.text, failure, marks));
        failures.extend(
            source
                .failed_check(part, &summary)
                .map(|check| FailedCheck { near_miss, ..check }),
        );
        if index >= FAILURES_IN_FULL {
            _ = writeln!(out, "error: {}: {summary}", source.place_of(part));
            continue;
        }
        out += &source.error(part, &summary);
        if let Some(marks) = marks {
            out += &searched_lines(&matcher.input.text, failure, marks, input_name);
        }
        for (id, value) in &failure.values {
            let name = matcher.file.patterns.variables.name(*id);
            _ = writeln!(out, "  with {} = `{}`", brief(name), brief(value));
        }
        out.push('\n');
    }
    if dump == DumpInput::Always || (dump == DumpInput::Fail && status == 1) {
        let listing = annotated_input(matcher, source, outcome);
        _ = write!(out, "annotated input ({input_name}):\n{listing}");
    }
    if out.ends_with("\n\n") {
        out.pop();
    }
    Verdict {
        status,
        stdout: Vec::new(),
        stderr: out.into_bytes(),
        failures,
        checks: 0,
    }
}

/// The start and end of the input that a failed check searched, and the lines that explain why.
fn searched_lines(text: &[u8], failure: &Failure, evidence: Vec<Mark>, input_name: &str) -> String {
    let mut listing = Listing::new(text);
    let [start, end] =
        [failure.searched.start, failure.searched.end].map(|at| at.min(listing.last_offset()));
    listing.show(start..start, 0, 2);
    listing.show(end..end, 0, 0);
    if start > 0 {
        listing
            .marks
            .push(Mark::new(start..start, '-', "the search starts here"));
    }
    for mark in evidence {
        let at = mark.span.start;
        listing.show(at..at, usize::from(at > start), 1);
        listing.marks.push(mark);
    }
    let mut counter = LineCounter::new(text);
    let lines = match [start, end].map(|at| counter.line_at(at)) {
        [first, last] if first == last => format!("line {first}"),
        [first, last] => format!("lines {first} to {last}"),
    };
    format!("  searched {lines} of {input_name}:\n{}", listing.render())
}

fn near_miss(input: &[u8], failure: &Failure, marks: &[Mark]) -> Option<Box<NearMiss>> {
    let (Problem::NotFound | Problem::TooLate(_)) = failure.problem else {
        return None;
    };
    let unfit = marks.iter().filter(|mark| mark.symbol == '^');
    let line = line_around(input, unfit.clone().next()?.span.start);
    let whole_words = |mark: &Mark| {
        let mut before = input[..mark.span.start].iter().rev();
        let start = before
            .position(u8::is_ascii_whitespace)
            .map_or(0, |length| mark.span.start - length);
        &input[start..mark.span.end]
    };
    let wanted = failure.expected.iter().map(|part| match part {
        Expected::Text(text) => &text[..],
        Expected::Wildcard(_) => b"0",
    });
    Some(Box::new(NearMiss {
        wanted: bstr::concat(wanted),
        line: input[line].to_vec(),
        unfit: bstr::join(" ", unfit.map(whole_words)),
    }))
}
