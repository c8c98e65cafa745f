use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::arguments::absolute;
use super::output::print;
use crate::exec::Workspace;
use crate::history::History;
use crate::outcome::{Outcome, Status};
use crate::paths::{name_of, relative};
use crate::report::{headline, merge};
use crate::suite::home_of;
use crate::text::{seconds, visible, visible_path};
use bytesize::ByteSize;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Use the history of this file instead of the nearest levels.yaml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Listing {
    /// Show this test's results over time
    test: Option<PathBuf>,
    #[command(flatten)]
    history: Args,
}

pub fn main(Listing { test, history }: Listing) -> Result<u8> {
    print(match test {
        Some(test) => results_of(&test, &history)?,
        None => runs(&history)?,
    })?;
    Ok(0)
}

/// `test` is a path, or the name in a report.
fn results_of(test: &Path, args: &Args) -> Result<String> {
    let (history, home) = (args.open()?, home_of(args.config.as_deref())?);
    let mut results = history.results_of(&name_of(&relative(&home, &absolute(test)?)))?;
    if results.is_empty() {
        results = history.results_of(&name_of(test))?;
    }
    if results.is_empty() {
        bail!(
            "no recorded run includes the test {}; check its path",
            visible_path(test)
        );
    }
    let mut text = format!(
        "{:>5}  {:<20}  {:<7}  {:>8}  {:>10}\n",
        "run", "started", "status", "time", "memory"
    );
    for (run, started, outcome) in results {
        let why = if outcome.status == Status::Pass {
            String::new()
        } else {
            format!("  {}", headline(&outcome))
        };
        writeln!(
            text,
            "{run:>5}  {}  {:<7}  {:>8}  {:>10}{why}",
            humantime::format_rfc3339_seconds(started),
            outcome.status,
            seconds(outcome.seconds),
            ByteSize(outcome.peak_bytes()).to_string(),
        )?;
    }
    Ok(text)
}

fn runs(args: &Args) -> Result<String> {
    let mut text = format!(
        "{:>5}  {:<20}  {:>13}  {:>6}  command\n",
        "run", "started", "tests", "failed"
    );
    for pass in args.open()?.passes()? {
        let tests = if pass.done < pass.tests {
            format!("{} of {}", pass.done, pass.tests)
        } else {
            pass.tests.to_string()
        };
        let started = humantime::format_rfc3339_seconds(pass.started);
        writeln!(
            text,
            "{:>5}  {started}  {tests:>13}  {:>6}  regress {}",
            pass.id,
            pass.bad,
            visible(&pass.command)
        )?;
    }
    Ok(text)
}

impl Args {
    fn open(&self) -> Result<History> {
        History::open_existing(&Workspace::planned(&home_of(self.config.as_deref())?).state)
    }

    /// From a JSON report, or else from the past run of that name.
    pub fn outcomes(&self, name: &Path) -> Result<Vec<Outcome>> {
        let is_run = |name: &&str| {
            *name == "last" || name.trim_start_matches("last~").parse::<u32>().is_ok()
        };
        match name.to_str().filter(is_run).filter(|_| !name.is_file()) {
            Some(run) => {
                let history = self.open()?;
                history.outcomes(history.find(run)?.id)
            }
            None if name.is_dir() => bail!(
                "{} is a folder; name the JSON reports in it",
                visible_path(name)
            ),
            None => merge::read(name),
        }
    }
}
