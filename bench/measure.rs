//! Timing commands, and printing rows.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub const REGRESS: &str = env!("CARGO_BIN_EXE_regress");
/// The name of the side that is timed only on request.
pub const NO_FORK: &str = "regress --no-fork";

/// Does the work once, and returns the seconds that it took.
pub type Side<'a> = (&'a str, &'a dyn Fn() -> Result<f64>);

pub struct Bench {
    only: String,
    rounds: usize,
    times_no_fork: bool,
    pub jobs: usize,
    folder: TempDir,
}

impl Bench {
    pub fn new(only: String, rounds: usize, times_no_fork: bool) -> Result<Bench> {
        let jobs = std::thread::available_parallelism()?.get();
        println!("{jobs} jobs, median of {rounds} rounds");
        Ok(Bench {
            only,
            rounds,
            times_no_fork,
            jobs,
            folder: TempDir::with_prefix("bench")?,
        })
    }

    pub fn wants(&self, row: &str) -> bool {
        row.contains(&self.only)
    }

    pub fn new_folder(&self) -> Result<PathBuf> {
        Ok(TempDir::new_in(&self.folder)?.keep())
    }

    pub fn copy_of(&self, suite: &Path) -> Result<PathBuf> {
        let copy = self.new_folder()?;
        time(
            Command::new("cp").arg("-R").arg(suite.join(".")).arg(&copy),
            &[0],
        )?;
        time(Command::new("chmod").args(["-R", "u+w"]).arg(&copy), &[0])?;
        Ok(copy)
    }

    /// The sides take turns, so that a slow spell of the machine falls on all alike. The first
    /// is regress, and each other is also given as a multiple of it.
    pub fn row(&self, name: &str, sides: &[Side]) -> Result<()> {
        if !self.wants(name) {
            return Ok(());
        }
        let is_wanted = |(side, _): &&Side| self.times_no_fork || *side != NO_FORK;
        let sides: Vec<_> = sides.iter().filter(is_wanted).collect();
        let mut times = vec![Vec::new(); sides.len()];
        for _ in 0..self.rounds {
            for ((side, work), times) in sides.iter().zip(&mut times) {
                times.push(work().with_context(|| format!("{name}: {side}"))?);
            }
        }
        println!("{name}");
        let ours = median(&mut times[0]);
        for ((side, _), times) in sides.iter().zip(&mut times) {
            let seconds = median(times);
            let shown = if seconds < 1.0 {
                format!("{:.1} ms", seconds * 1e3)
            } else {
                format!("{seconds:.2} s")
            };
            println!("  {side:<34} {shown:>10} {:>7.2}x", seconds / ours);
        }
        Ok(())
    }
}

fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// For work that is too short to time once.
pub fn median_of_many(work: impl Fn() -> Result<f64>) -> Result<f64> {
    Ok(median(
        &mut (0..21).map(|_| work()).collect::<Result<Vec<_>>>()?,
    ))
}

pub fn command<S: AsRef<OsStr>>(program: impl AsRef<OsStr>, folder: &Path, args: &[S]) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).args(args).stdin(Stdio::null());
    command
}

/// A side that ends in any other way did not do the work, and its time would mean nothing.
pub fn time(command: &mut Command, statuses: &[i32]) -> Result<f64> {
    let started = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    let status = status.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(
        status.code().is_some_and(|code| statuses.contains(&code)),
        "{command:?} ended with {status}"
    );
    Ok(started.elapsed().as_secs_f64())
}

/// With no history, as in a fresh checkout.
pub fn time_regress(folder: &Path, args: &[&str], statuses: &[i32]) -> Result<f64> {
    _ = fs::remove_dir_all(folder.join(".regress"));
    time(&mut command(REGRESS, folder, args), statuses)
}

/// `count` files, a thousand to a folder.
pub fn write_many(
    folder: &Path,
    count: usize,
    extension: &str,
    text: impl Fn(usize) -> String,
) -> Result<()> {
    for number in 0..count {
        let part = folder.join(format!("part{}", number / 1000));
        fs::create_dir_all(&part)?;
        fs::write(part.join(format!("test{number}.{extension}")), text(number))?;
    }
    Ok(())
}
