use std::env;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bstr::ByteSlice;
use itertools::Itertools;

use super::arguments::Reporting;
use super::history;
use crate::events::{Event, Report, Summary};
use crate::outcome::Kind;
use crate::report::{Outputs, merge};
use crate::text::visible_path;

#[derive(clap::Args)]
pub struct Args {
    /// JSON reports, or past runs: last, last~1, or a number from `regress history`
    #[arg(required = true, value_name = "FILE")]
    reports: Vec<PathBuf>,
    /// Only the failures of this kind (repeatable)
    #[arg(long, value_delimiter = ',')]
    kind: Vec<Kind>,
    #[command(flatten)]
    history: history::Args,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn main(args: Args) -> Result<u8> {
    let mut merged = merge::merge(
        args.reports
            .iter()
            .map(|name| args.history.outcomes(name))
            .try_collect()?,
    )?;
    merged
        .outcomes
        .retain(|outcome| outcome.is_among(&args.kind));
    if merged.outcomes.is_empty() && merged.missing == 0 && !args.kind.is_empty() {
        merged.notes.push(format!(
            "no test has a failure of kind {}",
            args.kind.iter().join(" or ")
        ));
    }
    let outputs = Outputs::from(args.reporting);
    if let Some(json) = outputs
        .json
        .as_ref()
        .filter(|json| is_first_of_glob(json, &args.reports))
    {
        let name = visible_path(json);
        bail!(
            "--json would overwrite {name}, which looks like one of the reports to merge; put --json and its own file name last"
        );
    }
    let names_suites = !merged
        .outcomes
        .iter()
        .map(|outcome| &outcome.suite)
        .all_equal();
    let mut reports = outputs.open(&std::env::current_dir()?, names_suites)?;
    let mut summary = Summary {
        not_run: merged.missing,
        notes: merged.notes,
        may_be_empty: !args.kind.is_empty(),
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

/// In `report --json *.jsonl`, the shell makes the first report the value of the option.
fn is_first_of_glob(output: &Path, inputs: &[PathBuf]) -> bool {
    let stands_before_inputs = env::args_os()
        .tuple_windows()
        .any(|(word, next)| output == word && inputs[0] == next);
    let first = inputs[0].as_os_str().as_bytes();
    let shared = |input: &PathBuf| {
        first
            .iter()
            .zip(input.as_os_str().as_bytes())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let prefix = &first[..inputs[1..].iter().map(shared).min().unwrap_or(0)];
    // `shard-10` and `shard-11` share a digit that `shard-1` has too, and `shard-09` has not.
    let prefix = prefix.trim_end_with(|c| c.is_ascii_digit());
    stands_before_inputs
        && output.extension() == inputs[0].extension()
        && output.as_os_str().as_bytes().starts_with(prefix)
        && output.metadata().is_ok_and(|file| file.len() > 0)
}
