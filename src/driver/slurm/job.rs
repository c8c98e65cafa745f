//! One job array, through Slurm's own commands.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, bail};
use bstr::ByteSlice;
use itertools::Itertools;

use super::options::Options;
use super::state::{self, State};
use super::tell;
use crate::text::excerpt;

/// Runs `scancel` when its input closes with no line in it. That also happens when we are killed.
const CANCELLER: &str = r#"trap '' HUP INT QUIT TERM; read -r _ || exec scancel "$@""#;

/// It is cancelled when it is dropped or we die, unless it has no unfinished shard.
pub struct Job {
    pub number: u64,
    /// Each cluster numbers its own jobs. `None` is the local one.
    cluster: Option<String>,
    pub unfinished: usize,
    canceller: Option<(PipeWriter, JoinHandle<io::Result<Output>>)>,
}

impl Job {
    /// Submits `task.sh` in `folder` as a job array with these indexes.
    pub fn submit(folder: &Path, shards: &[usize], options: &Options) -> Result<Job> {
        let mut array = match shards {
            [1, .., last] if *last == shards.len() => format!("--array=1-{last}"),
            _ => format!("--array={}", shards.iter().join(",")),
        };
        array.extend(options.throttle.map(|most| format!("%{most}")));
        // Of two equal options the later one wins, so the user's come between our default and our needs.
        let output = command("sbatch", |name| name == b"SBATCH_WAIT")
            .arg("--job-name=regress")
            .args(&options.words)
            .args(["--parsable", "--no-requeue", "--output=%a.log", &array])
            .arg("--chdir")
            .args([folder, &folder.join("task.sh")])
            .output()
            .context("cannot start sbatch; --slurm needs Slurm's commands on PATH")?;
        if !output.status.success() {
            bail!(
                "sbatch refused the job; check --sbatch and --shards. It said:\n{}",
                excerpt(&output.stderr, 20)
            );
        }
        // A site's wrapper may print more than Slurm's `NUMBER` or `NUMBER;CLUSTER`.
        let printed = output.stdout.to_str_lossy();
        let submitted = printed.lines().rev().find_map(|line| {
            let mut fields = line.trim().split(';');
            Some((fields.next()?.parse().ok()?, fields.next()))
        });
        let Some((number, cluster)) = submitted else {
            bail!(
                "sbatch printed no job number; remove options such as --test-only from --sbatch. \
                 It said:\n{}",
                excerpt(&[&output.stdout[..], &output.stderr].concat(), 20)
            );
        };
        let mut job = Job {
            number,
            cluster: cluster.map(str::to_owned),
            unfinished: shards.len(),
            canceller: None,
        };
        job.canceller = job.start_canceller().ok();
        Ok(job)
    }

    /// The state of each task that Slurm still knows, by its index.
    pub fn states(&self) -> Result<HashMap<usize, State>> {
        let output = command("squeue", |name| name.starts_with(b"SQUEUE_"))
            .args(["--noheader", "--all", "--array", "--states=all"])
            .args([state::FORMAT, "--jobs"])
            .args(self.address())
            .output()
            .context("cannot start squeue")?;
        if !output.status.success() && !output.stderr.contains_str("Invalid job id") {
            return Err(anyhow!(excerpt(output.stderr.trim(), 2)).context("squeue failed"));
        }
        let listing = output.stdout.to_str_lossy();
        Ok(listing.lines().filter_map(State::parse).collect())
    }

    fn address(&self) -> Vec<String> {
        let cluster = self.cluster.iter().map(|name| format!("--clusters={name}"));
        std::iter::once(self.number.to_string())
            .chain(cluster)
            .collect()
    }

    fn cancelling(&self) -> Command {
        let mut shell = command("/bin/sh", |name| name.starts_with(b"SCANCEL_"));
        shell.args(["-c", CANCELLER, "sh"]).args(self.address());
        shell
    }

    fn start_canceller(&self) -> io::Result<(PipeWriter, JoinHandle<io::Result<Output>>)> {
        let ((input, lifeline), mut shell) = (io::pipe()?, self.cancelling());
        // A child of the first thread would be taken for something that a test left running.
        let waiter = thread::Builder::new().spawn(move || shell.stdin(input).output())?;
        Ok((lifeline, waiter))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let ended = self.canceller.take().and_then(|(mut lifeline, waiter)| {
            if self.unfinished == 0 {
                _ = lifeline.write_all(b"\n");
            }
            drop(lifeline);
            waiter.join().ok()?.ok()
        });
        let succeeded = |output: Output| output.status.success();
        let cancel_now = || self.cancelling().output().is_ok_and(succeeded);
        if self.unfinished > 0 && !ended.is_some_and(succeeded) && !cancel_now() {
            tell(&format!(
                "scancel failed, so Slurm job {} may still be running; cancel it with: scancel {}",
                self.number,
                self.address().join(" ")
            ));
        }
    }
}

/// In a process group of its own, so that Ctrl-C cannot lose us the number of a job, and without
/// the user's defaults that would get in our way.
fn command(program: impl AsRef<OsStr>, is_in_the_way: fn(&[u8]) -> bool) -> Command {
    let mut command = Command::new(program);
    command.process_group(0).stdin(Stdio::null());
    for (name, _) in std::env::vars_os() {
        if is_in_the_way(name.as_encoded_bytes()) {
            command.env_remove(name);
        }
    }
    command
}
