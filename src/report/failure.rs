//! A failure as text, for the terminal and for the reports that quote it.

use std::fmt::Write;
use std::path::Path;

use console::Style;

use super::outcome::explain;
use crate::failure::Failure;
use crate::outcome::{Explanation, Outcome, RunOutcome, Section, SectionKind};
use crate::text::{caret, visible};

/// The tester and arguments of a run, or nothing for a plain `base` run.
pub fn run_label(run: &RunOutcome) -> Option<String> {
    let (tester, args) = (visible(&run.tester), visible(&run.args));
    match (&*tester, &*args) {
        ("base", "") => None,
        (_, "") => Some(tester.into_owned()),
        _ => Some(format!("{tester}: {args}")),
    }
}

/// Every failure of a test without colour, each under the name of its run.
pub fn plain_failures(outcome: &Outcome) -> String {
    let blocks = outcome.all_failures().map(|(run, failure)| {
        let label = run.and_then(run_label).map(|label| format!("({label})\n"));
        label.unwrap_or_default() + &render(failure, false)
    });
    blocks.collect::<Vec<_>>().join("\n")
}

/// For commands that show a failure outside a report. Files are named from `base`.
pub fn render_failure(failure: impl Into<Failure>, base: &Path) -> String {
    render(&explain(&failure.into(), base), console::colors_enabled())
}

/// Whole lines, all indented, so that none can pose as a result line.
pub fn render(failure: &Explanation, colour: bool) -> String {
    let paint = Style::new().force_styling(colour);

    let mut text = match &failure.place {
        Some(place) => caret(
            &place.file,
            place.line,
            &place.text,
            place.mark.0..place.mark.1,
            &failure.message,
            colour,
        ),
        None => format!(
            "  {}\n",
            paint.clone().bold().apply_to(visible(&failure.message))
        ),
    };
    for section in &failure.sections {
        text += &render_section(section, colour);
    }
    if let Some(rerun) = &failure.rerun {
        _ = writeln!(
            text,
            "\n  {} {}",
            paint.bold().apply_to("rerun:"),
            visible(rerun)
        );
    }
    text
}

pub fn render_section(section: &Section, colour: bool) -> String {
    let paint = Style::new().force_styling(colour);
    let (red, green, dim) = (
        paint.clone().red(),
        paint.clone().green(),
        paint.clone().dim(),
    );
    let mut text = format!(
        "\n  {}",
        paint.clone().bold().apply_to(visible(&section.title))
    );
    if section.kind == SectionKind::Diff {
        _ = write!(
            text,
            "  {}  {}",
            red.apply_to("- expected"),
            green.apply_to("+ actual")
        );
    }
    text.push('\n');
    for line in section.text.lines().map(visible) {
        _ = match (section.kind, line.chars().next()) {
            (SectionKind::Output, _) => writeln!(text, "    {} {line}", dim.apply_to("|")),
            (SectionKind::Diff, Some('-')) => writeln!(text, "    {}", red.apply_to(line)),
            (SectionKind::Diff, Some('+')) => writeln!(text, "    {}", green.apply_to(line)),
            (SectionKind::Diff, Some('@')) => writeln!(text, "    {}", dim.apply_to(line)),
            (SectionKind::Diff, _) => writeln!(text, "    {line}"),
        };
    }
    text
}
