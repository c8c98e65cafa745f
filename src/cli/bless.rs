use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use bstr::ByteSlice;
use console::{Key, Term, style};

use super::arguments::{Select, find_tests};
use super::print;
use crate::discover::Test;
use crate::edit::Refusal;
use crate::edit::bless::{Proposal, Wishes, accept, propose, refuse_conflicts};
use crate::process::interrupt;
use crate::report::failure::render;
use crate::run::{Engine, in_parallel};
use crate::text::{counted, defuse, visible};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Print the patch, and change nothing
    #[arg(long, conflicts_with = "review")]
    dry_run: bool,
    /// Show each change, and ask before making it
    #[arg(long)]
    review: bool,
    /// Write CHECK lines anew also for passing tests, and in place of hand-written ones
    #[arg(long)]
    regenerate: bool,
    /// Accept an answer that has turned into its opposite
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    select: Select,
}

pub fn main(args: Args) -> Result<u8> {
    let target = args.select.target()?;
    let (config, found) = find_tests(&target)?;
    let workspace = Workspace::open(&config.home, None)?;
    let engine = Engine::new(&config, &workspace);
    engine.check_programs(&found.tests)?;

    let wishes = Wishes {
        regenerate: args.regenerate,
        force: args.force,
    };
    let mut proposals = in_parallel(&found.tests, target.jobs, |test| {
        propose(&engine, test, wishes)
    });
    if interrupt::happened() {
        return Ok(0);
    }
    refuse_conflicts(&engine, &found.tests, &mut proposals);
    let (mut changes, mut refusals, mut unchanged) = (Vec::new(), Vec::new(), 0);
    for (test, proposal) in found.tests.iter().zip(proposals) {
        match proposal {
            Ok(proposal) if proposal.is_empty() => unchanged += 1,
            Ok(proposal) => changes.push((test, proposal)),
            Err(refusal) => refusals.push((test, refusal)),
        }
    }

    let mut text = String::new();
    let mut updated = changes.len();
    if args.dry_run {
        changes
            .iter()
            .try_for_each(|(_, proposal)| show_patch(&proposal.patch()))?;
    } else {
        let changes = if args.review {
            review(changes)?
        } else {
            changes
        };
        let results = in_parallel(&changes, target.jobs, |(test, proposal)| {
            accept(&engine, test, proposal, wishes)
        });
        updated = results.iter().filter(|result| result.is_ok()).count();
        for ((test, _), result) in changes.iter().zip(results) {
            match result {
                Ok(()) => {
                    text += &format!("{} {}\n", style("BLESSED").green(), visible(&test.name))
                }
                Err(refusal) => refusals.push((test, refusal)),
            }
        }
    }
    text.extend(
        refusals
            .iter()
            .map(|(test, refusal)| refused(&test.name, refusal)),
    );
    let verb = if args.dry_run {
        "would update"
    } else {
        "updated"
    };
    text += &format!(
        "{verb} {}, refused {}, {unchanged} needed nothing\n",
        counted(updated, "test"),
        refusals.len()
    );
    // The patch stands alone on standard output, so that it can be piped to `patch`.
    if args.dry_run {
        io::stderr().write_all(defuse(&text).as_bytes())?
    } else {
        print(text)?
    }
    Ok(u8::from(!refusals.is_empty()))
}

pub fn refused(name: &str, refusal: &Refusal) -> String {
    let detail = refusal
        .failure
        .as_ref()
        .map(|failure| render(failure, console::colors_enabled()) + "\n");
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

fn review(changes: Vec<(&Test, Proposal)>) -> Result<Vec<(&Test, Proposal)>> {
    let (mut accepted, total, mut takes_all) = (Vec::new(), changes.len(), false);
    for (number, (test, proposal)) in (1..).zip(changes) {
        if !takes_all {
            show_patch(&proposal.patch())?;
            print(format!(
                "({number}/{total}) update {}? [y]es, [n]o, [a]ll, [q]uit ",
                visible(&test.name)
            ))?;
            io::stdout().flush()?;
            let answer = answer()?;
            print(format!("{answer}\n\n"))?;
            match answer {
                'q' => break,
                'n' => continue,
                _ => takes_all = answer == 'a',
            }
        }
        accepted.push((test, proposal));
    }
    Ok(accepted)
}

/// One key at a terminal, and one line otherwise. The end of the input means `q`.
fn answer() -> io::Result<char> {
    let terminal = Term::stdout();
    while !interrupt::happened() {
        let typed = if io::stdin().is_terminal() && terminal.is_term() {
            match terminal.read_key() {
                Ok(Key::Char('\u{4}') | Key::Escape) | Err(_) => break,
                Ok(Key::Char(key)) => Some(key),
                Ok(_) => None,
            }
        } else {
            let Some(line) = io::stdin().lines().next().transpose()? else {
                break;
            };
            line.trim().chars().next()
        };
        if let Some(answer) = typed
            .map(|key| key.to_ascii_lowercase())
            .filter(|key| "ynaq".contains(*key))
        {
            return Ok(answer);
        }
    }
    Ok('q')
}
