//! Explains one failure: what went wrong, and which places in the input show it.

use std::ops::Range;

use super::excerpt::brief;
use super::listing::Mark;
use super::nearest::ExpectedWords;
use crate::filecheck::directive::Kind;
use crate::filecheck::lines::line_around;
use crate::filecheck::matcher::Matcher;
use crate::filecheck::outcome::{Failure, Problem};

/// Later failures get one line each.
pub const FAILURES_IN_FULL: usize = 10;

/// A line with more differences than this is marked as a whole.
const MAX_DIFFERENCES: usize = 4;

pub fn summary(matcher: &Matcher, failure: &Failure) -> String {
    let what = match &failure.problem {
        Problem::TooEarly(_) => "the match is on the same line as the previous one",
        Problem::NotFound | Problem::TooLate(_) => match failure.check.kind {
            Kind::Same => "the rest of the line does not match",
            Kind::Next => "the next line does not match",
            Kind::Empty => "the next line is not empty",
            _ => "no match in the input",
        },
        Problem::TooFew(1) => "matched only once",
        Problem::TooFew(count) => &format!("matched only {count} times"),
        Problem::Overlapping(_) => "every match is taken by an earlier check of the group",
        Problem::Forbidden(found) => {
            &format!("found `{}`", brief(&matcher.input.text[found.clone()]))
        }
        Problem::EvalError(error) => {
            &brief(error.describe(&matcher.file.patterns.variables).as_bytes())
        }
        Problem::Aborted(abort) => &abort.to_string(),
    };
    format!("{}: {what}", failure.check.name())
}

/// The places in the input that explain a failure.
pub fn evidence(matcher: &mut Matcher, failure: &Failure) -> Vec<Mark> {
    let mark = |span: &Range<usize>, symbol, label| Mark::new(span.clone(), symbol, label);
    match &failure.problem {
        Problem::Forbidden(found) => vec![mark(found, '^', "this must not be here")],
        Problem::Overlapping(found) => vec![mark(found, '^', "already taken")],
        Problem::TooEarly(found) => vec![mark(found, '^', "it matches here, too early")],
        Problem::TooLate(found) => {
            let mut marks = near_miss(matcher, failure);
            marks.push(mark(found, '-', "it matches here, too late"));
            marks
        }
        Problem::NotFound | Problem::TooFew(_) => {
            let mut marks = near_miss(matcher, failure);
            marks.extend(earlier_match(matcher, failure));
            marks
        }
        Problem::EvalError(_) | Problem::Aborted(_) => Vec::new(),
    }
}

/// A check that matches before its range is probably in the wrong order or the wrong block.
fn earlier_match(matcher: &mut Matcher, failure: &Failure) -> Option<Mark> {
    let check = failure.check;
    let matches_any_line = matches!(check.kind, Kind::Plain | Kind::Label | Kind::Dag);
    // Variables may have changed since the failure, so a check that uses one cannot be repeated.
    if !matches_any_line || matcher.file.has_substitutions(check) {
        return None;
    }
    matcher.prepare(check).ok()?;
    let found = matcher.search(0..failure.searched.start, 0).ok()??;
    Some(Mark::new(
        found,
        '-',
        "it matches here, before the search starts",
    ))
}

/// Marks how the check differs from the line that it was most likely meant to match.
fn near_miss(matcher: &mut Matcher, failure: &Failure) -> Vec<Mark> {
    let text = &matcher.input.text;
    let Range { start, end } = failure.searched;
    let expected = ExpectedWords::new(&failure.expected);
    let line_end = line_around(text, start).end;
    let (line, label) = match failure.check.kind {
        Kind::Same => (start..line_end.min(end), "the rest of the line"),
        Kind::Next | Kind::Empty if line_end + 1 < end => {
            (line_around(text, line_end + 1), "the next line")
        }
        Kind::Next | Kind::Empty => {
            return vec![Mark::new(line_end..line_end, '^', "no line follows")];
        }
        _ => match expected.nearest_line(text, start..end) {
            Some(line) => (line, "the nearest line"),
            None => return Vec::new(),
        },
    };
    let differences = expected.differences(matcher, line.clone());
    match differences.len() {
        1..=MAX_DIFFERENCES => differences,
        _ => vec![Mark::new(line, '^', label)],
    }
}
