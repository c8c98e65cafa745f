use crate::suite::Purpose;
use crate::suite::check_effects;
use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail};
use console::{Key, Term, style};
use itertools::Itertools;

use super::arguments::Select;
use super::output::{print, refused, show_patch};
use crate::edit::batch::{accept_all, propose_all};
use crate::edit::bless::{Decision, Proposal};
use crate::edit::patch::Reader;
use crate::edit::{Editor, Journal};
use crate::exec::Workspace;
use crate::formats::BlessOptions;
use crate::run::{Runner, Scheduler};
use crate::suite::{Config, Planner, Test, check_programs, discover};
use crate::text::{counted, defuse, visible};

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
    /// Accept what looks like a bug: a crash, a new failure, an opposite answer, or no output
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    select: Select,
}

pub fn main(args: Args) -> Result<u8> {
    let target = args.select.target()?;
    let (mut config, wanted) = target.load()?;
    let workspace = Workspace::open(&config.home, None)?;
    let journal = (!args.dry_run)
        .then(|| Journal::lock(&config, &workspace))
        .transpose()?;
    let found = discover(&config, &wanted)?;
    if found.tests.is_empty() {
        bail!("{}", found.why_empty);
    }
    config.paths.clear();
    let (planner, runner) = (
        Planner::new(&config, &workspace),
        Runner::new(&workspace, &config.base),
    );
    check_programs(&planner, &found.tests)?;
    check_effects(&planner, &found.tests, Purpose::Editing)?;

    let options = BlessOptions {
        regenerate: args.regenerate,
        force: args.force,
    };
    let editor = Editor {
        planner: &planner,
        runner: &runner,
        options,
    };
    let verdicts = propose_all(&editor, &mut Scheduler::new(target.jobs)?, &found.tests)?;
    let mut ended = Ok(());
    let (mut changes, mut refusals, mut current, mut skipped) = (Vec::new(), Vec::new(), 0, 0);
    for (test, verdict) in found.tests.iter().zip(verdicts) {
        match verdict {
            Ok(Decision::Update(proposal)) => changes.push((test, proposal)),
            Ok(Decision::Current) => current += 1,
            Ok(Decision::Skipped) => skipped += 1,
            Err(refusal) => refusals.push(refused(&test.name, &refusal, &config.base)),
        }
    }

    let (verb, mut blessed) = (
        if args.dry_run {
            "would update"
        } else {
            "updated"
        },
        Vec::new(),
    );
    if let Some(journal) = &journal {
        if args.review {
            changes = review(&config, changes)?;
        }
        let results;
        (results, ended) = accept_all(
            &editor,
            journal,
            &mut Scheduler::new(target.jobs)?,
            &changes,
        );
        for ((test, _), result) in changes.iter().zip(results) {
            match result {
                Ok(()) => blessed.push(format!(
                    "{} {}\n",
                    style("BLESSED").green(),
                    visible(&test.name)
                )),
                Err(refusal) => refusals.push(refused(&test.name, &refusal, &config.base)),
            }
        }
    } else {
        show_patches(&config, changes.iter().map(|(_, proposal)| proposal))?;
    }
    let updated = if args.dry_run {
        changes.len()
    } else {
        blessed.len()
    };
    let text = format!(
        "{}{}{verb} {}, refused {}, skipped {skipped}, {current} needed nothing\n",
        blessed.concat(),
        refusals.concat(),
        counted(updated, "test"),
        refusals.len()
    );
    // The patch stands alone on standard output, so that it can be piped to `patch`.
    if args.dry_run {
        io::stderr().write_all(defuse(&text).as_bytes())?
    } else {
        print(text)?
    }
    ended.map(|()| u8::from(!refusals.is_empty()))
}

/// A file that tests share is shown once.
fn show_patches<'a>(
    config: &Config,
    proposals: impl IntoIterator<Item = &'a Proposal>,
) -> io::Result<()> {
    let reader = if io::stdout().is_terminal() {
        Reader::Person
    } else {
        Reader::Program
    };
    let patches = proposals
        .into_iter()
        .flat_map(|it| it.patches(&config.base, reader));
    patches.unique().try_for_each(|patch| show_patch(&patch))
}

fn review<'t>(
    config: &Config,
    changes: Vec<(&'t Test, Proposal)>,
) -> Result<Vec<(&'t Test, Proposal)>> {
    let (mut accepted, total, mut takes_all) = (Vec::new(), changes.len(), false);
    for (number, (test, proposal)) in (1..).zip(changes) {
        if !takes_all {
            show_patches(config, [&proposal])?;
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
    loop {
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
