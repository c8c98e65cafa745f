use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::arguments::Reporting;
use super::history;
use crate::events::{Event, Report, Summary};
use crate::report::{Outputs, merge};

#[derive(clap::Args)]
pub struct Args {
    /// JSON reports, or past runs: last, last~1, or a number from `regress history`
    #[arg(required = true, value_name = "FILE")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    history: history::Args,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn main(args: Args) -> Result<u8> {
    let merged = merge::merge(
        args.reports
            .iter()
            .map(|name| args.history.outcomes(name))
            .try_collect()?,
    )?;
    let names_suites = !merged
        .outcomes
        .iter()
        .map(|outcome| &outcome.suite)
        .all_equal();
    let mut reports =
        Outputs::from(args.reporting).open(&std::env::current_dir()?, names_suites)?;
    let mut summary = Summary {
        not_run: merged.missing,
        notes: merged.notes,
        ..Summary::default()
    };
    reports.event(Event::Begin {
        tests: merged.outcomes.len().saturating_add(merged.missing),
    })?;
    merged
        .outcomes
        .iter()
        .try_for_each(|outcome| summary.record(outcome, &mut reports))?;
    summary.seconds = summary.total.seconds;
    reports.event(Event::End(&summary))?;
    reports.close()?;
    Ok(summary.exit_status())
}
