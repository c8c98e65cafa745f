use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::output::print;
use crate::exec::Workspace;
use crate::history::History;
use crate::outcome::Outcome;
use crate::report::merge;
use crate::suite::home_of;
use crate::text::{visible, visible_path};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The history beside this file, and not beside the nearest levels.yaml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<u8> {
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
    print(text)?;
    Ok(0)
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
