//! A comparison as one self-contained page. The types in `compare.js` describe its data.

use std::io::{self, BufWriter, Write};

use askama::Template;
use serde_json::{Value, json};

use super::change::{Change, ChangeKind};
use super::comparison::Comparison;
use super::timing::Timing;
use crate::events::Tally;
use crate::outcome::{Outcome, Status};
use crate::report::html::page;
use crate::text::visible;

#[derive(Template)]
#[template(path = "report/compare/compare.html")]
struct Page {
    verdict: String,
    good: bool,
    notes: Vec<String>,
    time_summary: String,
    sides: [(String, Tally); 2],
    statuses: Vec<Status>,
    data: String,
}

impl Page {
    const STYLE: &str = include_str!("compare.css");
    const MODULES: [&str; 3] = [
        include_str!("chart.js"),
        include_str!("plots.js"),
        include_str!("compare.js"),
    ];
}

pub fn write_html(
    before: &[Outcome],
    after: &[Outcome],
    comparison: &Comparison,
    names: [&str; 2],
    out: &mut dyn Write,
) -> io::Result<()> {
    let sides = [(names[0], before), (names[1], after)].map(|(name, outcomes)| {
        let mut tally = Tally::default();
        outcomes.iter().for_each(|outcome| tally.add(outcome));
        (visible(name).into_owned(), tally)
    });
    let occurred = |status: &Status| sides.iter().any(|(_, tally)| tally.count(*status) > 0);
    let data = json!({
        "ratio": comparison.threshold.ratio,
        "minSeconds": comparison.threshold.min_seconds,
        "groups": comparison.groups().map(group).collect::<Value>(),
        "timings": comparison.timings.iter().map(|it| timing(it, comparison)).collect::<Value>(),
    });
    let page = Page {
        verdict: comparison.verdict(),
        good: !comparison.got_worse(),
        notes: comparison.notes(),
        time_summary: comparison.time_summary(),
        statuses: Status::ALL.into_iter().filter(occurred).collect(),
        sides,
        data: page::embed(&data),
    };
    let mut out = BufWriter::new(out);
    page.write_into(&mut out)?;
    out.flush()
}

fn group((kind, changes): (ChangeKind, &[Change])) -> Value {
    let rows = changes.iter().map(|it| {
        json!([
            visible(&it.subject),
            itertools::join([&it.detail].into_iter().chain(&it.reason), ", ")
        ])
    });
    json!({ "name": kind.name(), "tone": tone(Some(kind)), "changes": rows.collect::<Value>() })
}

fn timing(timing: &Timing, comparison: &Comparison) -> Value {
    let kind = match (timing.before, timing.after) {
        (Some(before), Some(after)) => comparison.threshold.judge(before, after),
        (Some(_), None) => Some(ChangeKind::Broken),
        (None, _) => Some(ChangeKind::Fixed),
    };
    let (before, after) = (
        timing.before.map(page::rounded),
        timing.after.map(page::rounded),
    );
    json!([
        label(&timing.suite, &timing.test),
        before,
        after,
        tone(kind)
    ])
}

fn label(suite: &str, test: &str) -> String {
    format!("{}: {}", visible(suite), visible(test))
}

fn tone(kind: Option<ChangeKind>) -> &'static str {
    match kind {
        Some(kind) if kind.is_worse() => "bad",
        Some(kind) if kind.is_better() => "good",
        _ => "plain",
    }
}
