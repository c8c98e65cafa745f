//! The Test Anything Protocol. It declares version 13, which readers of 14 accept too, because
//! the `prove` of Debian 12 refuses 14.

use std::fmt::Write as _;
use std::io::{self, Write};

use serde_json::Value;

use crate::events::{Event, Report, Summary};
use crate::outcome::{Outcome, Status};
use crate::report::failure::plain_failures;
use crate::report::wording::{headline, main_failure, no_result};
use crate::text::visible;

pub struct Tap {
    out: Box<dyn Write>,
    points: usize,
    /// The first write that failed. It waits for the end, so that the tests still run.
    error: Option<io::Error>,
}

impl Tap {
    pub fn new(out: Box<dyn Write>) -> Tap {
        Tap {
            out,
            points: 0,
            error: None,
        }
    }

    fn write(&mut self, text: &str) {
        if self.error.is_none() {
            self.error = self.out.write_all(text.as_bytes()).err();
        }
    }

    /// The plan comes last: a stream without one fails, so a killed run cannot pass.
    fn end(&mut self, summary: &Summary) -> io::Result<()> {
        if summary.not_run > 0 {
            self.points += 1;
            self.write(&format!(
                "not ok {} - {}\n",
                self.points,
                no_result(summary.not_run)
            ));
        }
        for note in &summary.notes {
            self.write(&format!("# note: {}\n", visible(note)));
        }
        self.write(&format!("1..{}\n", self.points));
        self.error.take().map_or_else(|| self.out.flush(), Err)
    }
}

impl Report for Tap {
    fn event(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Begin { .. } => self.write("TAP version 13\n"),
            Event::Tick { .. } => {}
            Event::Finished(outcome) => {
                self.points += 1;
                self.write(&test_point(self.points, outcome));
            }
            Event::End(summary) => self.end(summary)?,
        }
        Ok(())
    }
}

fn test_point(number: usize, outcome: &Outcome) -> String {
    let name = format!(
        "{number} - {}: {}",
        escape(&outcome.suite),
        escape(&outcome.test)
    );
    match outcome.status {
        Status::Pass => format!("ok {name}\n"),
        Status::Skip => format!("ok {name} # SKIP {}\n", escape(&headline(outcome))),
        Status::Xfail => format!("not ok {name} # TODO {}\n", escape(&headline(outcome))),
        // An `xpass` gets no TODO, since a TODO never fails a run.
        _ if outcome.is_bad() => format!("not ok {name}\n{}", diagnostics(outcome)),
        _ => format!("ok {name}\n{}", diagnostics(outcome)),
    }
}

/// A YAML block for programs, then the failures as comments, which `prove --comments` shows.
fn diagnostics(outcome: &Outcome) -> String {
    // A JSON string is also a YAML string, of the one-line kind that every reader knows.
    let quoted = |text: &str| Value::from(visible(text));
    let mut text = format!("  ---\n  status: {}\n", outcome.status);
    _ = writeln!(text, "  message: {}", quoted(&headline(outcome)));
    let failure = main_failure(outcome).map(|(_, failure)| failure);
    if let Some(place) = failure.and_then(|it| it.check.as_ref().or(it.place.as_ref())) {
        _ = writeln!(
            text,
            "  at:\n    file: {}\n    line: {}",
            quoted(&place.file),
            place.line
        );
    }
    text += "  ...\n";
    for line in plain_failures(outcome).lines() {
        _ = writeln!(text, "#{}{line}", if line.is_empty() { "" } else { " " });
    }
    text
}

fn escape(text: &str) -> String {
    visible(text).replace('\\', r"\\").replace('#', r"\#")
}
