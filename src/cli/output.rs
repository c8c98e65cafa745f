//! What several subcommands print.

use std::io;
use std::io::{IsTerminal, Write};
use std::path::Path;

use bstr::ByteSlice;
use console::style;

use crate::formats::Refusal;
use crate::report::render_failure;
use crate::text::{defuse, visible};

/// Prints text whose untrusted parts are already visible. `println!` would panic on a closed pipe.
pub fn print(text: impl AsRef<str>) -> io::Result<()> {
    io::stdout().write_all(defuse(text.as_ref()).as_bytes())
}

/// Files are named from `base`.
pub fn refused(name: &str, refusal: &Refusal, base: &Path) -> String {
    let detail = refusal
        .failure
        .as_deref()
        .map(|failure| render_failure(failure.clone(), base) + "\n");
    format!(
        "{} {}: {}\n{}",
        style("REFUSED").red().bold(),
        visible(name),
        visible(&refusal.reason),
        detail.unwrap_or_default()
    )
}

/// Exact when piped. On a terminal it is coloured, and what a program printed cannot act on it.
pub fn show_patch(patch: &[u8]) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return io::stdout().write_all(patch);
    }
    let coloured = patch.lines().map(|line| {
        let text = style(visible(&line.replace("\t", "    ")).into_owned());
        match line {
            [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => text.bold(),
            [b'-', ..] => text.red(),
            [b'+', ..] => text.green(),
            [b'@', ..] => text.cyan(),
            _ => text,
        }
    });
    print(coloured.map(|line| format!("{line}\n")).collect::<String>())
}
