//! GitHub Actions: annotations at the failing lines, and a job summary.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;

use crate::events::{Event, Report, Summary, Tally};
use crate::outcome::{Explanation, Outcome};
use crate::paths::normalized;
use crate::report::failure::{plain_failures, render, run_label};
use crate::report::wording::{Novelty, headline, main_failure, no_result, verdict};
use crate::text::{clipped, counted, defuse, seconds, visible, visible_path};

/// GitHub shows this many errors of a step, and as many warnings. It drops the rest unannounced.
const ANNOTATIONS: usize = 10;
/// The runner cuts the message of an annotation at 4,096 characters.
const ANNOTATION_BYTES: usize = 4000;
/// GitHub drops a step's whole summary above 1 MiB, and a step may run `regress` a few times.
const SUMMARY_BYTES: usize = 256 << 10;
const SUMMARY_BYTES_PER_TEST: usize = 8 << 10;
const SUMMARY_TESTS: usize = 200;
const SUMMARY_ROWS: usize = 20;

pub struct Github {
    annotations: Box<dyn Write>,
    job_summary: Option<Box<dyn Write>>,
    prefix: PathBuf,
    /// The bad and flaky tests that matter most, in that order.
    worst: Vec<Outcome>,
    bad_or_flaky: usize,
    typo_warnings: Vec<String>,
}

impl Github {
    /// `prefix` leads from the workspace to the folder at which the names of tests start.
    pub fn new(
        annotations: Box<dyn Write>,
        job_summary: Option<Box<dyn Write>>,
        prefix: PathBuf,
    ) -> Github {
        Github {
            annotations,
            job_summary,
            prefix,
            worst: Vec::new(),
            bad_or_flaky: 0,
            typo_warnings: Vec::new(),
        }
    }

    fn add(&mut self, outcome: &Outcome) {
        for warning in outcome
            .warnings
            .iter()
            .take(ANNOTATIONS - self.typo_warnings.len())
        {
            let title = visible(&outcome.test);
            self.typo_warnings
                .push(self.annotation("warning", &title, outcome, warning));
        }
        if outcome.status.needs_attention() {
            self.bad_or_flaky += 1;
            let rank = |it: &Outcome| (!it.is_bad(), Novelty::of(it), it.level);
            let at = self
                .worst
                .partition_point(|it| (rank(it), &it.test) <= (rank(outcome), &outcome.test));
            if at < SUMMARY_TESTS {
                self.worst.insert(at, outcome.clone());
                self.worst.truncate(SUMMARY_TESTS);
            }
        }
    }

    fn annotation(
        &self,
        kind: &str,
        title: &str,
        outcome: &Outcome,
        failure: &Explanation,
    ) -> String {
        let place = failure.check.as_ref().or(failure.place.as_ref());
        // GitHub matches paths as text, so `tests/../src` must be written `src`.
        let file = normalized(
            &self
                .prefix
                .join(place.map_or(&outcome.test, |place| &place.file)),
        );
        let line = place.map_or(1, |place| place.line.max(1));
        let mut message = clipped(failure.message.as_bytes(), 0);
        if failure.place.is_some() || failure.rerun.is_some() || !failure.sections.is_empty() {
            message = format!("{message}\n{}", render(failure, false));
        }
        format!(
            "::{kind} file={},line={line},title={}::{}\n",
            escape_property(&visible_path(&file)),
            escape_property(title),
            escape_message(&shortened(&message, ANNOTATION_BYTES)),
        )
    }

    /// One annotation for a test, so that a test with many runs does not use up all ten.
    fn test_annotation(&self, outcome: &Outcome) -> String {
        let bare = Explanation::new(headline(outcome));
        let (run, failure) = main_failure(outcome).unwrap_or((None, &bare));
        let mut title = format!("{} {}", status_label(outcome), visible(&outcome.test));
        if let Some(label) = run.and_then(run_label) {
            _ = write!(title, " ({label})");
        }
        let kind = if outcome.is_bad() { "error" } else { "warning" };
        self.annotation(kind, &title, outcome, failure)
    }

    fn annotate(&mut self, summary: &Summary) -> io::Result<()> {
        let mut lines = Vec::new();
        if summary.not_run > 0 {
            let missing = no_result(summary.not_run);
            let message = [&missing]
                .into_iter()
                .chain(&summary.notes)
                .map(visible)
                .join("\n");
            lines.push(format!(
                "::error title=Incomplete run::{}\n",
                escape_message(&message)
            ));
        }
        let (bad, flaky): (Vec<_>, Vec<_>) = self.worst.iter().partition(|it| it.is_bad());
        let shown = bad.len().min(ANNOTATIONS - lines.len());
        lines.extend(bad[..shown].iter().map(|it| self.test_annotation(it)));
        let warnings = flaky.iter().map(|it| self.test_annotation(it));
        lines.extend(
            warnings
                .chain(self.typo_warnings.iter().cloned())
                .take(ANNOTATIONS),
        );
        if summary.bad > shown {
            let rest = counted(summary.bad - shown, "more failing test");
            lines.push(format!(
                "::notice title=regress::{rest} than GitHub can annotate\n"
            ));
        }
        self.annotations.write_all(lines.concat().as_bytes())?;
        self.annotations.flush()
    }

    fn summarise(&mut self, summary: &Summary) -> io::Result<()> {
        let Some(out) = &mut self.job_summary else {
            return Ok(());
        };
        let mut text = overview(summary);
        let mut shown = 0;
        for block in self.worst.iter().map(test_block) {
            if text.len() + block.len() > SUMMARY_BYTES {
                break;
            }
            text += &block;
            shown += 1;
        }
        if self.bad_or_flaky > shown {
            _ = write!(
                text,
                "… and {}.\n\n",
                counted(self.bad_or_flaky - shown, "more test")
            );
        }
        out.write_all(text.as_bytes())?;
        out.flush()
    }
}

impl Report for Github {
    fn event(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Finished(outcome) => self.add(outcome),
            Event::End(summary) => self.annotate(summary).and(self.summarise(summary))?,
            Event::Begin { .. } | Event::Tick { .. } => {}
        }
        Ok(())
    }
}

fn escape_message(text: &str) -> String {
    defuse(text).replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

/// Cuts out the middle, since the place comes first and the `rerun:` line last.
fn shortened(text: &str, most: usize) -> String {
    let text = text.trim_end();
    if text.len() <= most {
        return text.to_owned();
    }
    let head = &text[..text.floor_char_boundary(most / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - most / 2)..];
    format!(
        "{head}\n  …\n{}",
        tail.split_once('\n')
            .map_or("", |(_, whole_lines)| whole_lines)
    )
}

fn status_label(outcome: &Outcome) -> String {
    let status = outcome.status.name().to_uppercase();
    match Novelty::of(outcome) {
        Novelty::New => format!("{status} (new)"),
        Novelty::Unknown => status,
        Novelty::Old => format!("{status} (old)"),
    }
}

fn overview(summary: &Summary) -> String {
    let (good, verdict) = verdict(summary);
    let mut text = format!("\n## {} regress: {verdict}", if good { "✅" } else { "❌" });
    let statuses = summary
        .total
        .occurred()
        .map(|(status, _)| status)
        .collect_vec();
    let row = |label: &str, tally: &Tally| {
        let counts = statuses
            .iter()
            .map(|&status| format!(" {} |", tally.count(status)))
            .join("");
        format!("| {label} |{counts} {} |\n", seconds(tally.seconds))
    };
    let names = statuses
        .iter()
        .map(|status| format!(" {status} |"))
        .join("");
    _ = write!(
        text,
        "\n\n| level |{names} time |\n|---|{}\n",
        "--:|".repeat(statuses.len() + 1)
    );
    for (level, tally) in summary.levels.iter().take(SUMMARY_ROWS) {
        text += &row(&level.to_string(), tally);
    }
    if summary.levels.len() > 1 {
        text += &row("all", &summary.total);
    }
    text += "\n";
    for note in summary.notes.iter().take(SUMMARY_ROWS) {
        _ = write!(
            text,
            "<p>{}</p>\n\n",
            literal("code", &clipped(note.as_bytes(), 0))
        );
    }
    text
}

fn test_block(outcome: &Outcome) -> String {
    let title = outcome
        .title
        .as_ref()
        .map(|title| format!("{}\n", visible(title)));
    let details = title.unwrap_or_default() + &plain_failures(outcome);
    format!(
        "<details><summary><b>{}</b> {}: {}</summary>{}</details>\n\n",
        status_label(outcome),
        literal("code", &clipped(outcome.test.as_bytes(), 0)),
        literal("code", &headline(outcome)),
        literal("pre", &shortened(&details, SUMMARY_BYTES_PER_TEST)),
    )
}

/// Markdown is off in an HTML block until a blank line, so the element stays on one line. Inside
/// `code` and `pre`, GitHub also makes no links, mentions or emoji.
fn literal(tag: &str, text: &str) -> String {
    let text = text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    format!("<{tag}>{}</{tag}>", text.replace('\n', "&#10;"))
}
