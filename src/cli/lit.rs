use std::collections::HashSet;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use regex::{Regex, RegexBuilder};

use super::arguments::{absolute, cores};
use crate::command;
use crate::driver::{
    Request, {self},
};
use crate::keys::{Typos, parse_duration};
use crate::report::{Outputs, Verbosity};
use crate::run::Policy;
use crate::suite::{Options, Origin, Shard, Target, Wanted};

/// lit's switches that change neither which tests run nor their verdicts.
const WITHOUT_EFFECT: [&str; 12] = [
    "echo-all-commands",
    "incremental",
    "no-progress-bar",
    "show-excluded",
    "show-flakypass",
    "show-pass",
    "show-skipped",
    "show-unsupported",
    "show-xfail",
    "shuffle",
    "skip-test-time-recording",
    "time-tests",
];

#[derive(clap::Args)]
#[command(after_help = "LIT_OPTS holds more options, which come after these.")]
pub struct Args {
    /// Test files, folders, or their places in a build folder
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Report only the tests that fail
    #[arg(short, long)]
    succinct: bool,
    /// Say nothing when all is well
    #[arg(short, long)]
    quiet: bool,
    /// Accepted; the output of failing tests is always shown
    #[arg(short, long, action = clap::ArgAction::Count, aliases = WITHOUT_EFFECT)]
    verbose: u8,
    /// Accepted; regress chooses the order
    #[arg(long, value_name = "ORDER")]
    order: Option<String>,
    /// Show the commands and output of every test
    #[arg(short = 'a', long)]
    show_all: bool,
    /// How many tests run at once
    #[arg(short = 'j', long, alias = "threads", value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// A parameter for the configuration
    #[arg(short = 'D', long, value_name = "NAME=VALUE")]
    param: Vec<String>,
    /// Only tests whose `suite :: path` matches, in any letter case
    #[arg(long, env = "LIT_FILTER", value_name = "REGEX", value_parser = any_case)]
    filter: Option<Regex>,
    /// Leave out the tests that match
    #[arg(long, env = "LIT_FILTER_OUT", value_name = "REGEX", value_parser = any_case)]
    filter_out: Option<Regex>,
    /// The time limit for each test; 0 means none
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    xunit_xml_output: Option<PathBuf>,
    /// Write regress's JSON report
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Split the tests into this many shards
    #[arg(long, env = "LIT_NUM_SHARDS", value_name = "N", requires = "run_shard")]
    num_shards: Option<usize>,
    /// Run this shard, from 1
    #[arg(long, env = "LIT_RUN_SHARD", value_name = "K", requires = "num_shards")]
    run_shard: Option<usize>,
    /// Start every program normally, with no fork server
    #[arg(long)]
    no_fork: bool,
}

fn any_case(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).case_insensitive(true).build()
}

pub fn add_options_from_environment(args: &mut Vec<OsString>) -> Result<()> {
    if let Some(options) =
        std::env::var_os("LIT_OPTS").filter(|_| args.get(1).is_some_and(|first| first == "lit"))
    {
        args.extend(
            command::split(options.as_bytes()).context("a quote in LIT_OPTS is never closed")?,
        );
    }
    Ok(())
}

pub fn main(args: Args) -> Result<u8> {
    let shard = args
        .run_shard
        .zip(args.num_shards)
        .map(|(number, count)| format!("{number}/{count}").parse::<Shard>());
    let shard = shard
        .transpose()
        .map_err(|_| anyhow!("--run-shard must be from 1 to --num-shards"))?;
    let verbosity = if args.show_all || !(args.succinct || args.quiet) {
        Verbosity::Verbose
    } else if args.quiet {
        Verbosity::Quiet
    } else {
        Verbosity::Normal
    };
    let target = Target {
        origin: Origin::NearestLit,
        paths: args
            .paths
            .iter()
            .map(|path| absolute(path))
            .collect::<Result<_>>()?,
        // lit ignores a misspelt directive, and a stand-in must not fail what it passes.
        options: Options {
            typos: Some(Typos::Warn),
            timeout: args.timeout,
            lit_params: args.param,
            no_fork: args.no_fork,
            ..Options::default()
        },
        wanted: Wanted {
            filter: args.filter,
            filter_out: args.filter_out.filter(|regex| !regex.as_str().is_empty()),
            qualified_names: true,
            ..Wanted::ALL
        },
        at_default_level: false,
        jobs: args.workers.map_or_else(cores, NonZeroUsize::get),
    };
    let request = Request {
        target,
        policy: Policy {
            log: args.show_all,
            ..Policy::default()
        },
        fail_fast: false,
        only_failed: false,
        resume: false,
        shard: shard.unwrap_or(Shard::WHOLE),
        times: Vec::new(),
        slurm: None,
        outputs: Outputs {
            verbosity,
            junit: args.xunit_xml_output,
            json: args.json,
            ..Outputs::default()
        },
        changed: HashSet::new(),
    };
    Ok(driver::run(&request)?.status)
}
