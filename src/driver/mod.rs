//! A whole run: choosing the tests, running them here or on a cluster, and reporting.

mod choose;
mod journal;
mod resume;
mod slurm;
mod watch;

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};

pub use choose::seconds_in_reports;
pub use slurm::{Slurm, run_task};
pub use watch::watch;

use crate::config::{self, Choices, Config, Origin};
use crate::discover::{Shard, Test, Wanted, is_test};
use crate::events::{Event, Report, Summary};
use crate::outcome::Outcome;
use crate::paths::anchored;
use crate::process::interrupt;
use crate::report::Outputs;
use crate::report::merge::identity;
use crate::run::{Engine, Pass, Policy, hand_to_lit};
use crate::text::{counted, visible_path};
use crate::workspace::Workspace;
use journal::Journal;
use resume::Fingerprint;

/// Which tests, as every command that takes `[LEVEL] [PATH]...` is told it.
#[derive(Clone)]
pub struct Target {
    pub origin: Origin,
    /// Absolute.
    pub paths: Vec<PathBuf>,
    pub choices: Choices,
    pub wanted: Wanted,
    /// No level was named, and no path: the configuration's `default-level` applies.
    pub at_default_level: bool,
    pub jobs: usize,
}

impl Target {
    pub fn load(&self) -> Result<(Config, Wanted)> {
        let config = config::load(&self.origin, &self.paths, &self.choices)?;
        let mut wanted = self.wanted.clone();
        if self.at_default_level {
            wanted.levels = 0..=config.default_level;
        }
        Ok((config, wanted))
    }
}

#[derive(Clone)]
pub struct Request {
    pub target: Target,
    pub policy: Policy,
    pub fail_fast: bool,
    pub only_failed: bool,
    pub resume: bool,
    pub shard: Shard,
    /// Earlier JSON reports, to balance the shards by.
    pub times: Vec<PathBuf>,
    pub slurm: Option<Slurm>,
    pub outputs: Outputs,
    /// Files that have just changed, whose tests go first.
    pub changed: HashSet<PathBuf>,
}

pub struct Ended {
    pub status: u8,
    /// What the tests started, and the folders in which those programs look for libraries.
    pub programs: Vec<PathBuf>,
    pub library_path: Vec<PathBuf>,
}

/// The exit status of a run that got as far as a summary.
pub fn exit_status(summary: &Summary) -> u8 {
    match interrupt::exit_status() {
        Some(status) => status,
        None if summary.bad > 0 || summary.not_run > 0 => 1,
        None if summary.tested_nothing() && !summary.may_be_empty => 2,
        None => 0,
    }
}

pub fn run(request: &Request) -> Result<Ended> {
    let clock = Instant::now();
    let (mut config, mut wanted) = request.target.load()?;
    let shard = Some(request.shard.number).filter(|_| request.shard != Shard::WHOLE);
    let workspace = Workspace::open(&config.home, shard)?;
    let mut journal = Journal::open(&workspace.state);
    let interrupted = request
        .resume
        .then(|| resume::find(journal.history()?))
        .transpose()?;
    if let Some(earlier) = interrupted
        .as_ref()
        .filter(|_| request.target.at_default_level)
    {
        (config, wanted) = earlier.target(&request.target)?.load()?;
    }
    refuse_to_overwrite_tests(&config, &request.outputs)?;

    let engine = Engine::new(&config, &workspace);
    let mut chosen = choose::choose(&engine, &wanted, request, &mut journal)?;
    let fingerprint = Fingerprint::new(&engine, &wanted, &request.target, &chosen.tests);
    let carried = match &interrupted {
        Some(earlier) => {
            earlier.outcomes(journal.history()?, &fingerprint, &engine, &chosen.tests)?
        }
        None => Vec::new(),
    };
    chosen.leave_out(&config, &carried);
    chosen.put_in_order(&engine, &request.changed);
    engine.check_programs(&chosen.tests)?;

    let mut handed = hand_to_lit(&config, &wanted, request.shard, request.target.jobs)?;
    let done: HashSet<_> = carried.iter().map(identity).collect();
    handed.retain(|outcome| !done.contains(&identity(outcome)));
    let tests = chosen.tests.len() + carried.len() + handed.len();
    if tests == 0 && !chosen.may_be_empty {
        bail!("{}", chosen.why_empty);
    }

    let mut reports = request
        .outputs
        .open(&config.base, config.suites.len() > 1)?;
    let resumed = interrupted.map(|earlier| earlier.pass.id);
    journal.start_recording(resumed, &fingerprint, tests, &engine);
    let mut summary = Summary {
        may_be_empty: chosen.may_be_empty,
        ..Summary::default()
    };
    let mut emit = || -> Result<()> {
        reports.event(Event::Begin { tests })?;
        replay(&carried, &mut reports, &mut summary)?;
        let mut all = Both(&mut journal, &mut reports);
        replay(&handed, &mut all, &mut summary)?;
        let pass = Pass {
            engine: &engine,
            tests: &chosen.tests,
            previous: &chosen.previous(),
            selection: chosen.selection,
            jobs: request.target.jobs,
            policy: request.policy,
            fail_fast: request.fail_fast,
        };
        match &request.slurm {
            Some(slurm) => slurm.run(&pass, &chosen.latest, &workspace, &mut all, &mut summary),
            None => Ok(pass.run(&mut all, &mut summary)?),
        }
    };
    let emitted = emit();

    summary.not_run = tests - summary.total.tests();
    summary
        .notes
        .extend(chosen.unlisted.take().into_iter().chain(journal.close()));
    summary
        .notes
        .extend(closing_notes(&summary, request, carried.len()));
    summary.seconds = clock.elapsed().as_secs_f64();
    let ended = reports.event(Event::End(&summary));
    emitted?;
    // A reader that left only before the summary has seen every failure.
    if ended
        .as_ref()
        .is_err_and(|error| error.kind() != io::ErrorKind::BrokenPipe)
    {
        ended?;
    }
    reports.close()?;
    Ok(Ended {
        status: exit_status(&summary),
        programs: engine.launcher.programs(),
        library_path: library_path(&engine, &chosen.tests),
    })
}

/// Emits results that are known already.
pub fn replay(
    outcomes: &[Outcome],
    report: &mut dyn Report,
    summary: &mut Summary,
) -> io::Result<()> {
    outcomes.iter().try_for_each(|outcome| {
        summary.add(outcome);
        report.event(Event::Finished(outcome))
    })
}

fn closing_notes(summary: &Summary, request: &Request, carried: usize) -> Vec<String> {
    let is_cut_short = summary.not_run > 0;
    let ignores_the_test = matches!(&request.target.origin, Origin::Options { run: Some(run), .. } if !run.contains('%'));
    let notes = [
        (
            ignores_the_test,
            "the command never names the test; add %s, or < %s".to_owned(),
        ),
        (
            is_cut_short && interrupt::happened(),
            "interrupted; add --resume to run the rest".to_owned(),
        ),
        (
            is_cut_short && request.fail_fast && summary.bad > 0,
            "stopped at the first failure".to_owned(),
        ),
        (
            carried > 0,
            format!(
                "kept {} from the interrupted run",
                counted(carried, "result")
            ),
        ),
    ];
    notes
        .into_iter()
        .filter_map(|(applies, note)| applies.then_some(note))
        .collect()
}

fn library_path(engine: &Engine, tests: &[Test]) -> Vec<PathBuf> {
    let one_per_suite = itertools::Itertools::unique_by(tests.iter(), |test| test.suite);
    let paths = one_per_suite.filter_map(|test| {
        engine
            .settings(test)
            .environment
            .get("LD_LIBRARY_PATH")
            .map(ToOwned::to_owned)
    });
    paths
        .flat_map(|path| std::env::split_paths(&path).collect::<Vec<_>>())
        .collect()
}

/// `regress --json tests/*.smt2` would take the first test for the report's name.
fn refuse_to_overwrite_tests(config: &Config, outputs: &Outputs) -> Result<()> {
    let cwd = std::env::current_dir()?;
    let is_precious = |path: &&PathBuf| {
        let path = anchored(&cwd, path);
        let is_like_the_others = config
            .paths
            .iter()
            .any(|given| (given.parent(), given.extension()) == (path.parent(), path.extension()));
        path.is_file()
            && if config.takes_any_named_file {
                is_like_the_others
            } else {
                is_test(config, &path) || config.file == Some(path)
            }
    };
    match outputs.files().find(is_precious) {
        Some(path) => bail!(
            "a report would overwrite {}, which belongs to the suite; give it another name",
            visible_path(path)
        ),
        None => Ok(()),
    }
}

struct Both<'a>(&'a mut dyn Report, &'a mut dyn Report);

impl Report for Both<'_> {
    fn event(&mut self, event: Event) -> io::Result<()> {
        self.0.event(event).and(self.1.event(event))
    }
}
