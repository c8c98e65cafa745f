//! One self-contained page. The tests travel as JSON, and a script shows those that are asked for.

pub mod page;
mod row;

use std::io::{self, BufWriter, Write};

use askama::Template;

use crate::events::{Event, Report, Summary, Tally};
use crate::outcome::{Outcome, Status};
use crate::report::wording::{verdict, what_was_tested};
use crate::text::{counted, seconds, visible};

/// Past this many bytes of failures a test keeps only its message, so that the page still opens
/// when everything fails.
const DETAIL_BUDGET: usize = 32 << 20;

pub struct Html {
    out: Box<dyn Write>,
    /// The items of a JSON array. As text, a test that passed costs little more than its name.
    rows: String,
    detail_bytes: usize,
    without_details: usize,
    /// One line for each run that the results come from.
    tested: Vec<String>,
}

#[derive(Template)]
#[template(path = "report/html/report.html")]
struct Page<'a> {
    verdict: String,
    good: bool,
    summary: &'a Summary,
    notes: Vec<String>,
    tested: &'a [String],
    rows: &'a str,
}

impl Page<'_> {
    const STYLE: &'static str = include_str!("report.css");
    const MODULES: [&'static str; 2] = [include_str!("details.js"), include_str!("report.js")];

    fn time(tally: &Tally) -> String {
        seconds(tally.seconds)
    }
}

impl Html {
    pub fn new(out: Box<dyn Write>) -> Html {
        Html {
            out,
            rows: String::new(),
            detail_bytes: 0,
            without_details: 0,
            tested: Vec::new(),
        }
    }

    fn add(&mut self, outcome: &Outcome) {
        let tested = outcome.tested.as_deref().map(what_was_tested);
        self.tested.extend(tested.map(|line| visible(&line).into()));
        let details = row::details(outcome);
        let has_details = details.is_some();
        let mut row = page::embed(&row::row(outcome, details));
        if has_details {
            // Expected failures and logs get half, so that they cannot crowd out real failures.
            let budget = if outcome.is_bad() {
                DETAIL_BUDGET
            } else {
                DETAIL_BUDGET / 2
            };
            if self.detail_bytes + row.len() <= budget {
                self.detail_bytes += row.len();
            } else {
                self.without_details += 1;
                row = page::embed(&row::row(outcome, None));
            }
        }
        if !self.rows.is_empty() {
            self.rows += ",\n";
        }
        self.rows += &row;
    }

    fn write(&mut self, summary: &Summary) -> io::Result<()> {
        let mut notes: Vec<_> = summary
            .notes
            .iter()
            .map(|note| visible(note).into())
            .collect();
        if self.without_details > 0 {
            let tests = counted(self.without_details, "test");
            notes.push(format!(
                "the output of {tests} did not fit here; a JSON report holds it all"
            ));
        }
        let (good, verdict) = verdict(summary);
        let mut out = BufWriter::new(&mut self.out);
        Page {
            verdict,
            good,
            summary,
            notes,
            tested: &self.tested,
            rows: &self.rows,
        }
        .write_into(&mut out)?;
        out.flush()
    }
}

impl Report for Html {
    fn event(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Finished(outcome) => self.add(outcome),
            Event::End(summary) => self.write(summary)?,
            Event::Begin { .. } | Event::Tick { .. } => {}
        }
        Ok(())
    }
}
