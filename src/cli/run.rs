use std::collections::HashSet;
use std::ffi::OsString;
use std::num::{NonZeroU32, NonZeroUsize};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::arguments::{Reporting, SecondOpinion, Select};
use crate::command;
use crate::driver::{self, Request, Slurm};
use crate::run::Policy;
use crate::suite::Shard;

/// The exit status for which `git bisect run` skips a commit.
pub const UNTESTABLE: u8 = 125;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    second_opinion: SecondOpinion,
    /// Stop at the first failure
    #[arg(long, help_heading = "Running")]
    fail_fast: bool,
    /// Only the tests that did not pass last time, at any level
    #[arg(long, help_heading = "Running")]
    failed: bool,
    /// Finish an interrupted run, if the binary and the tests are unchanged
    #[arg(long, conflicts_with_all = ["failed", "watch"], help_heading = "Running")]
    resume: bool,
    /// Try a failed run up to N more times; one that then passes is flaky
    #[arg(long, value_name = "N", help_heading = "Running")]
    retries: Option<u32>,
    /// Run each test N times, and report those whose result varies
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "retries",
        help_heading = "Running"
    )]
    repeat: Option<NonZeroU32>,
    /// Run again whenever a test or the binary changes
    #[arg(long, conflicts_with = "slurm", help_heading = "Running")]
    watch: bool,
    /// For `git bisect run`: exit with 125 when nothing could be tested
    #[arg(long, conflicts_with = "watch", help_heading = "Running")]
    pub bisect: bool,
    /// Run only part K of N
    #[arg(long, value_name = "K/N", help_heading = "Many machines")]
    shard: Option<Shard>,
    /// Balance the shards by the times in this JSON report (repeatable)
    #[arg(
        long,
        value_name = "FILE",
        requires = "shard",
        help_heading = "Many machines"
    )]
    times: Vec<PathBuf>,
    /// Run the tests as a Slurm job array, over a shared folder
    #[arg(long, help_heading = "Many machines")]
    slurm: bool,
    /// How many tasks the job array has
    #[arg(
        long,
        value_name = "N",
        default_value = "8",
        requires = "slurm",
        help_heading = "Many machines"
    )]
    shards: NonZeroUsize,
    /// Options for sbatch, such as --sbatch='-p long -c 4' (repeatable)
    #[arg(
        long,
        value_name = "OPTIONS",
        allow_hyphen_values = true,
        requires = "slurm",
        help_heading = "Many machines"
    )]
    sbatch: Vec<OsString>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn main(args: Args) -> Result<u8> {
    let sbatch_options = args
        .sbatch
        .iter()
        .map(|text| command::split(text.as_bytes()))
        .collect::<Option<Vec<_>>>();
    let sbatch_options = sbatch_options
        .context("a quote in --sbatch is never closed")?
        .concat();
    let request = Request {
        target: args.second_opinion.put_into(match args.failed {
            true => args.select.target_at_every_level()?,
            false => args.select.target()?,
        })?,
        policy: Policy {
            retries: args.retries.unwrap_or(0),
            repeats: args.repeat.map_or(0, |times| times.get() - 1),
            ..Policy::default()
        },
        fail_fast: args.fail_fast,
        only_failed: args.failed,
        resume: args.resume,
        shard: args.shard.unwrap_or(Shard::WHOLE),
        times: args.times,
        slurm: args.slurm.then(|| Slurm {
            shards: args.shards.get(),
            sbatch_options,
        }),
        outputs: args.reporting.into(),
        changed: HashSet::new(),
    };
    // The tasks of a job array are started with our own arguments.
    match std::env::var_os("REGRESS_SLURM_FOLDER").filter(|_| args.slurm) {
        Some(folder) => driver::run_task(&request, folder.as_ref()),
        None if args.watch => driver::watch(&request),
        None => Ok(match driver::run(&request)? {
            ended if args.bisect && ended.status != 0 && ended.has_only_errors => UNTESTABLE,
            ended => ended.status,
        }),
    }
}
