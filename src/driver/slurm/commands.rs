//! Slurm's own commands.

use std::collections::HashSet;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use itertools::Itertools;

use crate::text::excerpt;

/// In a process group of its own, so that Ctrl-C cannot lose us the number of a job.
fn output(command: &mut Command) -> std::io::Result<Output> {
    command.process_group(0).stdin(Stdio::null()).output()
}

/// Submits `task.sh` in `folder` as a job array with these indexes, and returns the job's number.
pub fn submit(folder: &Path, shards: &[usize], options: &[OsString]) -> Result<String> {
    let mut sbatch = Command::new("sbatch");
    // Of two equal options the later one wins, so the user's come between our defaults and our needs.
    sbatch
        .args(["--job-name=regress", "--no-requeue"])
        .args(options)
        .args(["--parsable", "--output=%a.log", "--chdir"])
        .arg(folder);
    let range = match shards {
        [1, .., last] if *last == shards.len() => format!("1-{last}"),
        _ => shards.iter().join(","),
    };
    sbatch
        .arg(format!("--array={range}"))
        .arg(folder.join("task.sh"));
    let output = output(&mut sbatch)
        .context("cannot start sbatch; --slurm needs Slurm's commands on PATH")?;
    let job = output
        .stdout
        .lines()
        .next_back()
        .and_then(|line| line.split_str(";").next()?.to_str().ok());
    match job.filter(|job| output.status.success() && job.parse::<u64>().is_ok()) {
        Some(job) => Ok(job.to_owned()),
        None => bail!(
            "sbatch refused the job; check the options given with --sbatch:\n{}",
            excerpt(&output.stderr, 20)
        ),
    }
}

/// The indexes of a job array that still wait or run. `None` when Slurm does not answer.
pub fn alive(job: &str) -> Option<HashSet<usize>> {
    let mut squeue = Command::new("squeue");
    // The user's defaults for squeue could hide the job.
    std::env::vars_os()
        .filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_"))
        .for_each(|(name, _)| _ = squeue.env_remove(name));
    let output = output(squeue.args([
        "--noheader",
        "--all",
        "--array",
        "--format=%K",
        "--jobs",
        job,
    ]))
    .ok()?;
    let is_forgotten = output.stderr.contains_str("Invalid job id");
    let indexes = output
        .stdout
        .lines()
        .filter_map(|line| line.to_str().ok()?.trim().parse().ok());
    (output.status.success() || is_forgotten).then(|| indexes.collect())
}

pub fn cancel(jobs: &[&str]) {
    if !jobs.is_empty() {
        _ = output(Command::new("scancel").args(jobs));
    }
}
