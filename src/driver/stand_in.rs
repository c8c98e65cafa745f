//! `regress lit`. The installed lit chooses the tests and reports on them, and we run them.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::thread;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Deserialize;

use super::batch::Batch;
use crate::events::Summary;
use crate::exec::{Exit, Workspace};
use crate::formats::lit::bridge::{self, Bridge, Described, NO_PYTHON};
use crate::keys::Typos;
use crate::paths::anchored;
use crate::report::ForLit;
use crate::run::{Policy, Runner, Scheduler};
use crate::suite::{
    Config, Options, Planner, SuiteSection, Test, lit_for, of_lit_suites, refuse_foreign_lit_files,
};

/// What lit wants us to run.
#[derive(Deserialize)]
struct Order {
    suites: Vec<Described<SuiteSection>>,
    /// The index of a suite, and a path from its root.
    tests: Vec<(usize, PathBuf)>,
    home: PathBuf,
    jobs: usize,
    log: bool,
    json: Option<PathBuf>,
    no_fork: bool,
    fork: Vec<String>,
}

/// Returns lit's exit status.
pub fn stand_in(args: &[OsString]) -> Result<u8> {
    // Only lit knows which arguments are paths. The last one that may be a path almost always is.
    let cwd = std::env::current_dir()?;
    let words = args
        .iter()
        .rev()
        .filter(|arg| !arg.as_encoded_bytes().starts_with(b"-"));
    let paths = words.map(|word| anchored(&cwd, word)).collect_vec();
    refuse_foreign_lit_files(&paths, &cwd)?;
    let bridge = lit_for(&paths)?;
    let (channel, far_end) = UnixStream::pair()?;
    let mut lit = bridge
        .stand_in(args)?
        .stdin(OwnedFd::from(far_end))
        .spawn()
        .context(NO_PYTHON)?;

    let mut order = Vec::new();
    BufReader::new(&channel).read_until(b'\n', &mut order)?;
    // lit sends none when it only lists tests, or cannot read its arguments.
    let ran = match order.is_empty() {
        true => Ok(()),
        false => bridge::read(&order).and_then(|order| run(order, &bridge, &channel)),
    };
    _ = channel.shutdown(Shutdown::Both);
    let exit = Exit::from(lit.wait()?);
    ran.map(|()| match exit {
        Exit::Code(code) => code as u8,
        Exit::Signal(signal) => 128 + signal as u8,
    })
}

fn run(mut order: Order, bridge: &Bridge, channel: &UnixStream) -> Result<()> {
    bridge.adopt(&mut order.suites);
    let options = Options {
        // lit ignores a misspelt directive, and a stand-in must not fail what it passes.
        typos: Some(Typos::Warn),
        no_fork: order.no_fork,
        also_fork: order.fork,
        ..Options::default()
    };
    let config = Config {
        // An editor opens the files that a failure names from here.
        base: std::env::current_dir()?,
        ..of_lit_suites(order.suites, &order.home, &options)?
    };
    let tests = order
        .tests
        .into_iter()
        .map(|(suite, path)| Test::new(&config, suite, path, Some(0)))
        .collect_vec();
    let workspace = Workspace::open(&config.home, None)?;
    let (planner, runner) = (
        Planner::new(&config, &workspace),
        Runner::new(&workspace, &config.base),
    );
    let identities = tests.iter().map(|test| test.identity(&config));
    let mut report = ForLit::new(channel.try_clone()?, identities, order.json.as_deref())?;
    let batch = Batch {
        planner: &planner,
        runner: &runner,
        tests: &tests,
        latest: &[],
        selection: None,
        policy: Policy {
            log: order.log,
            ..Policy::default()
        },
        fail_fast: false,
    };
    // lit closes its end when it has seen enough, as for `--max-failures`.
    let (stop, mut incoming) = (runner.stop.clone(), channel.try_clone()?);
    thread::Builder::new().spawn(move || {
        _ = io::copy(&mut incoming, &mut io::sink());
        stop.cancel();
    })?;
    batch.run(
        &mut Scheduler::new(order.jobs)?,
        &mut report,
        &mut Summary::default(),
    )
}
