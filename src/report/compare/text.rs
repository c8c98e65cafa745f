//! A comparison for the terminal.

use std::io::{self, Write};

use console::Style;

use super::change::ChangeKind;
use super::comparison::Comparison;
use crate::text::{defuse, visible};

/// Whole levels come and go between a quick run and a nightly one, so those lists are cut.
const MOST_ADDED_OR_REMOVED: usize = 20;

pub fn write_text(
    comparison: &Comparison,
    names: [&str; 2],
    colour: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let paint = Style::new().force_styling(colour).bold();
    let shown = |text: &str| defuse(&visible(text));
    writeln!(
        out,
        "before: {}\nafter:  {}",
        shown(names[0]),
        shown(names[1])
    )?;
    for (kind, changes) in comparison.groups() {
        let style = match kind {
            _ if kind.is_worse() => paint.clone().red(),
            _ if kind.is_better() => paint.clone().green(),
            _ => paint.clone(),
        };
        writeln!(out, "\n{} ({})", style.apply_to(kind.name()), changes.len())?;
        let listed = match kind {
            ChangeKind::Added | ChangeKind::Removed => changes.len().min(MOST_ADDED_OR_REMOVED),
            _ => changes.len(),
        };
        let width = changes[..listed]
            .iter()
            .map(|change| change.detail.len())
            .max()
            .unwrap_or(0);
        for change in &changes[..listed] {
            writeln!(
                out,
                "  {:width$}  {}",
                change.detail,
                shown(&change.subject)
            )?;
            if let Some(reason) = &change.reason {
                writeln!(out, "  {:width$}    {}", "", shown(reason))?;
            }
        }
        if changes.len() > listed {
            writeln!(out, "  … and {} more", changes.len() - listed)?;
        }
    }
    writeln!(out, "\n{}", comparison.time_summary())?;
    for note in comparison.notes() {
        writeln!(out, "note: {note}")?;
    }
    let style = if comparison.got_worse() {
        paint.red()
    } else {
        paint.green()
    };
    writeln!(out, "{}", style.apply_to(comparison.verdict()))?;
    out.flush()
}
