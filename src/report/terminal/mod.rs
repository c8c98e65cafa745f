//! The report for people: failures as they happen, and then a summary by level.

mod causes;
mod slow;
mod summary;

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use console::Style;
use itertools::Itertools;

use super::failure::{render, render_section, run_label};
use super::progress::Progress;
use super::wording::{Novelty, headline};
use crate::events::{Event, Report, Tally};
use crate::outcome::{Explanation, Kind, Outcome, RunOutcome, Status};
use crate::text::{defuse, seconds, visible};
use causes::Causes;
use slow::SlowTests;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Verbosity {
    /// Says nothing when all is well.
    Quiet,
    #[default]
    Normal,
    /// Lists every test.
    Verbose,
}

pub struct Terminal {
    out: Box<dyn Write>,
    paint: Style,
    colour: bool,
    verbosity: Verbosity,
    names_suites: bool,
    wants_progress: bool,
    progress: Option<Progress>,
    so_far: Tally,
    /// The tests to name in the summary: how new each failure is, its kind, the test, and its line.
    troubled: Vec<(Novelty, Option<Kind>, String, String)>,
    causes: Causes,
    slow_tests: SlowTests,
    ignored_typos: usize,
    first_skip: Option<String>,
}

impl Terminal {
    pub fn new(verbosity: Verbosity, to_stderr: bool, names_suites: bool) -> Terminal {
        let colour = if to_stderr {
            console::colors_enabled_stderr()
        } else {
            console::colors_enabled()
        };
        let is_watched = io::stderr().is_terminal() && io::stdout().is_terminal();
        Terminal {
            out: if to_stderr {
                Box::new(io::stderr())
            } else {
                Box::new(io::stdout())
            },
            paint: Style::new().force_styling(colour),
            colour,
            verbosity,
            names_suites,
            wants_progress: is_watched && verbosity > Verbosity::Quiet,
            progress: None,
            so_far: Tally::default(),
            troubled: Vec::new(),
            causes: Causes::default(),
            slow_tests: SlowTests::default(),
            ignored_typos: 0,
            first_skip: None,
        }
    }

    fn print(&mut self, text: &str) -> io::Result<()> {
        let mut write = || {
            self.out
                .write_all(defuse(text).as_bytes())
                .and_then(|()| self.out.flush())
        };
        match &self.progress {
            _ if text.is_empty() => Ok(()),
            Some(progress) => progress.above(write),
            None => write(),
        }
    }

    fn style(&self, status: Status) -> Style {
        match status {
            Status::Pass => self.paint.clone().green(),
            Status::Skip | Status::Xfail | Status::Flaky => self.paint.clone().yellow(),
            _ => self.paint.clone().red().bold(),
        }
    }

    fn dim(&self, text: impl std::fmt::Display) -> String {
        self.paint.clone().dim().apply_to(text).to_string()
    }

    fn named(&self, status: Status, outcome: &Outcome) -> String {
        let suite = if self.names_suites {
            self.dim(format!("  [{}]", visible(&outcome.suite)))
        } else {
            String::new()
        };
        format!(
            "{} {}{suite}",
            self.style(status).apply_to(status.name().to_uppercase()),
            visible(&outcome.test)
        )
    }

    fn heading(&self, outcome: &Outcome, run: Option<&RunOutcome>) -> String {
        let mut line = self.named(run.map_or(outcome.status, |run| run.status), outcome);
        line.extend(run.and_then(run_label).map(|label| format!("  ({label})")));
        line.extend(
            outcome
                .title
                .as_ref()
                .map(|title| format!("  \"{}\"", visible(title))),
        );
        if !outcome.runs.is_empty() {
            _ = write!(
                line,
                "  {}",
                self.dim(seconds(run.map_or(outcome.seconds, |run| run.seconds)))
            );
        }
        line
    }

    fn failures(&self, outcome: &Outcome) -> String {
        let block = |run, failures: &[Explanation]| {
            let failures = failures
                .iter()
                .map(|failure| render(failure, self.colour))
                .join("\n");
            format!("{}\n{failures}", self.heading(outcome, run))
        };
        let mut blocks: Vec<String> = (!outcome.failures.is_empty())
            .then(|| block(None, &outcome.failures))
            .into_iter()
            .collect();
        // Testers often fail alike, and one diff then serves them all.
        fn gist(run: &RunOutcome) -> Vec<(&String, Option<&String>)> {
            run.failures
                .iter()
                .map(|each| (&each.message, each.sections.first().map(|s| &s.text)))
                .collect()
        }
        let mut runs: Vec<&RunOutcome> = outcome
            .runs
            .iter()
            .filter(|run| run.status.needs_attention())
            .collect();
        while let Some(&first) = runs.first() {
            let alike: Vec<_> = runs
                .extract_if(.., |run| gist(run) == gist(first))
                .skip(1)
                .collect();
            let mut text = block(Some(first), &first.failures);
            for run in alike {
                _ = writeln!(
                    text,
                    "  {}",
                    self.dim(format!(
                        "the same with ({})",
                        run_label(run).unwrap_or("base".into())
                    ))
                );
            }
            blocks.push(text);
        }
        if blocks.is_empty() {
            blocks.push(block(None, &[]));
        }
        blocks.join("\n") + "\n"
    }

    fn finished(&mut self, outcome: &Outcome) -> String {
        self.so_far.add(outcome);
        self.ignored_typos += outcome.warnings.len();
        if outcome.status == Status::Skip && self.first_skip.is_none() {
            self.first_skip = Some(format!("{}: {}", visible(&outcome.test), headline(outcome)));
        }
        let mut text = String::new();
        if outcome.status.needs_attention() {
            let novelty = Novelty::of(outcome);
            let mark = match novelty {
                Novelty::New => format!("  {}", self.paint.clone().bold().apply_to("new")),
                Novelty::Old => format!("  {}", self.dim("old")),
                Novelty::Unknown => String::new(),
            };
            self.troubled.push((
                novelty,
                outcome.kind,
                outcome.test.clone(),
                self.named(outcome.status, outcome) + &mark,
            ));
            if !self.causes.add(outcome) || self.verbosity == Verbosity::Verbose {
                text = self.failures(outcome);
            }
        } else if self.verbosity == Verbosity::Verbose {
            let why = if outcome.status == Status::Pass {
                String::new()
            } else {
                format!("  {}", headline(outcome))
            };
            text = format!("{}{why}\n", self.heading(outcome, None));
            text.extend(
                outcome
                    .runs
                    .iter()
                    .flat_map(|run| &run.log)
                    .map(|section| render_section(section, self.colour)),
            );
        }
        if self.verbosity == Verbosity::Verbose {
            text.extend(
                outcome
                    .warnings
                    .iter()
                    .map(|warning| render(warning, self.colour)),
            );
        }
        text
    }

    fn counts(&self, tally: &Tally) -> String {
        tally
            .occurred()
            .map(|(status, count)| self.style(status).apply_to(format!("{count} {status}")))
            .join(", ")
    }
}

impl Report for Terminal {
    fn event(&mut self, event: Event) -> io::Result<()> {
        let text = match event {
            Event::Begin { tests } => {
                self.progress = self.wants_progress.then(|| Progress::new(tests));
                return Ok(());
            }
            Event::Tick { running }
                if !self.wants_progress && self.verbosity > Verbosity::Quiet =>
            {
                self.slow_tests.notices(running)
            }
            Event::Tick { running } => {
                let slowest = running.first().copied();
                let counts = self.counts(&self.so_far);
                self.progress
                    .iter_mut()
                    .for_each(|bar| bar.show(self.so_far.tests(), counts.clone(), slowest));
                return Ok(());
            }
            Event::Finished(outcome) => self.finished(outcome),
            Event::End(summary) => {
                self.progress = None;
                self.summary(summary)
            }
        };
        self.print(&text)
    }
}
