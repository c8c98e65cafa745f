//! An outcome as the page's script reads it. The types at the top of `details.js` and `report.js`
//! describe the same data.

use serde_json::{Map, Value, json};

use super::page::rounded;
use crate::outcome::{Explanation, Outcome, Place, RunOutcome, Section, Status};
use crate::report::failure::run_label;
use crate::report::wording::{Novelty, headline};
use crate::text::visible;

/// What every test has comes by position, and what only some have comes last, by name.
pub fn row(outcome: &Outcome, details: Option<Value>) -> Value {
    let mut extra = Map::new();
    let mut set = |key: &str, value: Value| extra.insert(key.to_owned(), value);
    if let Some(title) = &outcome.title {
        set("title", visible(title).into());
    }
    if outcome.status != Status::Pass {
        set("message", headline(outcome).into());
    }
    if let Some(previous) = outcome.previous.filter(|&status| status != outcome.status) {
        set("previous", previous.name().into());
    }
    if outcome.is_bad() {
        set("bad", true.into());
        match Novelty::of(outcome) {
            Novelty::New => set("novelty", "new".into()),
            Novelty::Old => set("novelty", "old".into()),
            Novelty::Unknown => None,
        };
    }
    if let Some(details) = details {
        set("details", details);
    }
    if let Some(kind) = outcome.kind {
        set("kind", kind.to_string().into());
    }
    if let Some(cause) = &outcome.cause {
        set("cause", visible(cause).into());
    }
    let mut row = vec![
        visible(&outcome.test).into(),
        visible(&outcome.suite).into(),
        outcome.level.into(),
        outcome.status.name().into(),
        rounded(outcome.seconds).into(),
        rounded(outcome.cpu_seconds()).into(),
        outcome.peak_bytes().div_ceil(1 << 20).into(),
    ];
    if !extra.is_empty() {
        row.push(extra.into());
    }
    Value::Array(row)
}

/// The failures, warnings and logs of a test, if it has any.
pub fn details(outcome: &Outcome) -> Option<Value> {
    let has_log = outcome.runs.iter().any(|run| !run.log.is_empty());
    let has_failure = outcome.all_failures().next().is_some();
    (has_failure || has_log || !outcome.warnings.is_empty()).then(|| {
        json!({
            "failures": each(&outcome.failures, failure),
            "warnings": each(&outcome.warnings, failure),
            "runs": each(&outcome.runs, run),
        })
    })
}

fn each<T>(items: &[T], convert: fn(&T) -> Value) -> Value {
    items.iter().map(convert).collect()
}

fn run(run: &RunOutcome) -> Value {
    json!({
        "label": run_label(run).as_deref().unwrap_or("base"),
        "status": run.status,
        "seconds": rounded(run.seconds),
        "reason": run.reason.as_ref().map(visible),
        "failures": each(&run.failures, failure),
        "log": each(&run.log, section),
    })
}

fn failure(failure: &Explanation) -> Value {
    json!({
        "message": visible(&failure.message),
        "places": failure.place.iter().chain(&failure.check).map(|each| place(each)).collect::<Value>(),
        "sections": each(&failure.sections, section),
        "rerun": failure.rerun.as_ref().map(visible),
    })
}

fn place(place: &Place) -> Value {
    let (text, (start, end)) = (place.text.as_str(), place.mark);
    let parts = match text.get(start..end) {
        Some(marked) => [&text[..start], marked, &text[end..]],
        None => [text, "", ""],
    };
    json!({ "file": visible(&place.file), "line": place.line, "parts": parts.map(visible) })
}

fn section(section: &Section) -> Value {
    json!({
        "title": visible(&section.title),
        "kind": section.kind,
        "lines": section.text.lines().map(visible).collect::<Value>(),
    })
}
