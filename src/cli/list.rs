use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::arguments::{Select, find_tests};
use super::output::print;
use crate::driver::seconds_in_reports;
use crate::suite::Shard;
use crate::text::visible;

#[derive(clap::Args)]
pub struct Args {
    /// Also show each test's level and suite
    #[arg(short, long)]
    verbose: bool,
    /// Only part K of N
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Balance the shards by the times in this JSON report (repeatable)
    #[arg(long, value_name = "FILE", requires = "shard")]
    times: Vec<PathBuf>,
    #[command(flatten)]
    select: Select,
}

pub fn main(args: Args) -> Result<u8> {
    let (config, found) = find_tests(&args.select.target()?)?;
    if found.tests.is_empty() {
        bail!("{}", found.why_empty);
    }
    let times = seconds_in_reports(&args.times)?;
    let tests = args
        .shard
        .unwrap_or(Shard::WHOLE)
        .take(found.tests, |test| Some(times.of(&config, test)?.seconds));
    let mut text = String::new();
    for test in &tests {
        let (suite, name) = test.identity(&config);
        if args.verbose {
            write!(text, "{}\t{}\t", test.level, visible(suite))?;
        }
        writeln!(text, "{}", visible(name))?;
    }
    print(text)?;
    Ok(0)
}
