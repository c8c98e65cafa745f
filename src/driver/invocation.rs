//! One invocation, from its request to its summary.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::batch::Batch;
use super::choose::seconds_in_reports;
use super::recording::Recording;
use super::request::Request;
use super::resume::{Fingerprint, library_path};
use super::tested::Stamped;
use super::{choose, resume, slurm};
use crate::events::{Event, Report, Summary};
use crate::exec::Workspace;
use crate::exec::interrupt::Interrupted;
use crate::formats::Keys;
use crate::outcome::Status;
use crate::paths::anchored;
use crate::report::Outputs;
use crate::run::{Runner, Scheduler};
use crate::suite::{
    Config, Origin, Planner, Purpose, Shard, Suite, check_effects, check_programs, is_test,
};
use crate::text::{counted, visible, visible_path};

pub struct Ended {
    pub status: u8,
    /// Every test that went wrong did so before it could be judged.
    pub has_only_errors: bool,
    /// What the tests started, and the folders in which those programs look for libraries.
    pub programs: Vec<PathBuf>,
    pub library_path: Vec<PathBuf>,
}

pub fn run(request: &Request) -> Result<Ended> {
    let clock = Instant::now();
    // The times may come from the very report that this run replaces.
    let times = seconds_in_reports(&request.times);
    request.outputs.empty_old_reports();
    let (times, (mut config, mut wanted)) = (times?, request.target.load()?);
    let shard = Some(request.shard.number).filter(|_| request.shard != Shard::WHOLE);
    let workspace = Workspace::open(&config.home, shard)?;
    let mut recording = Recording::open(&workspace.state);
    let interrupted = request
        .resume
        .then(|| resume::find(recording.history()?))
        .transpose()?;
    if let Some(earlier) = interrupted
        .as_ref()
        .filter(|_| request.target.at_default_level)
    {
        (config, wanted) = earlier.target(&request.target)?.load()?;
    }
    refuse_to_overwrite_tests(&config, &request.outputs)?;

    let (planner, runner) = (
        Planner::new(&config, &workspace),
        Runner::new(&workspace, &config.base),
    );
    let mut chosen = choose::choose(&planner, &wanted, request, &times, &mut recording)?;
    let fingerprint = Fingerprint::new(&planner, &wanted, &request.target, &chosen.tests);
    let carried = match &interrupted {
        Some(earlier) => {
            earlier.outcomes(recording.history()?, &fingerprint, &planner, &chosen.tests)?
        }
        None => Vec::new(),
    };
    check_programs(&planner, &chosen.tests)?;
    if !chosen.tests.is_empty() || chosen.may_be_empty {
        let is_narrowed = chosen.selection.narrowed || request.shard != Shard::WHOLE;
        check_effects(
            &planner,
            &chosen.tests,
            if is_narrowed {
                Purpose::SomeTests
            } else {
                Purpose::WholeSuite
            },
        )?;
    }
    chosen.leave_out(&config, &carried);
    chosen.put_in_order(&planner, &request.changed);

    let tests = chosen.tests.len() + carried.len();
    if tests == 0 && !chosen.may_be_empty {
        bail!("{}", chosen.why_empty);
    }

    let mut scheduler = Scheduler::new(request.target.jobs)?;
    let mut reports = request
        .outputs
        .open(&config.base, config.suites.len() > 1)?;

    let resumed = interrupted.map(|earlier| earlier.pass.id);
    recording.start(
        resumed,
        &fingerprint,
        tests,
        &config.options,
        &runner.launcher,
    );
    let mut summary = Summary {
        may_be_empty: chosen.may_be_empty,
        ..Summary::default()
    };
    let mut emit = || -> Result<()> {
        reports.event(Event::Begin { tests })?;
        carried
            .iter()
            .try_for_each(|outcome| summary.record(outcome, &mut reports))?;
        let mut all = Stamped {
            report: Both(&mut recording, &mut reports),
            planner: &planner,
            tests: &chosen.tests,
            is_due: request.outputs.json.is_some() || request.outputs.html.is_some(),
        };

        let batch = Batch {
            planner: &planner,
            runner: &runner,
            tests: &chosen.tests,
            latest: &chosen.latest,
            selection: Some(chosen.selection),
            policy: request.policy,
            fail_fast: request.fail_fast,
        };
        match &request.slurm {
            Some(options) => slurm::run(
                options,
                &batch,
                &workspace,
                &mut scheduler,
                &mut all,
                &mut summary,
            ),
            None => batch.run(&mut scheduler, &mut all, &mut summary),
        }
    };
    let emitted = emit();

    summary.not_run = tests - summary.total.tests();
    summary
        .notes
        .extend(chosen.notes.drain(..).chain(recording.close()));
    summary.notes.extend(closing_notes(
        &summary,
        request,
        &config,
        carried.len(),
        emitted
            .as_ref()
            .is_err_and(|error| error.is::<Interrupted>()),
    ));
    let slow_starters = runner.launcher.worth_forking(summary.total.cpu_seconds);
    if !slow_starters.is_empty() {
        let names = slow_starters
            .iter()
            .map(|name| visible(name.as_bytes()))
            .join(",");
        summary.notes.push(format!(
            "most of the time went into starting programs; try `--fork {names}`, or the key `fork`"
        ));
    }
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
    // A signal that came after the last test must still end `--watch`.
    scheduler.sleep(Duration::ZERO)?;
    Ok(Ended {
        status: summary.exit_status(),
        has_only_errors: summary.bad == summary.total.count(Status::Error),
        programs: runner.launcher.programs(),
        library_path: library_path(&planner, &chosen.tests),
    })
}

fn closing_notes(
    summary: &Summary,
    request: &Request,
    config: &Config,
    carried: usize,
    is_interrupted: bool,
) -> Vec<String> {
    let is_cut_short = summary.not_run > 0;
    let has_golden = |suite: &Suite| {
        let keys = suite
            .keys(&suite.scope(None), None, &Keys::default())
            .recipe;
        keys.golden.is_some() || keys.rules.is_some()
    };
    let lacks_golden = matches!(&request.target.origin, Origin::Options { preset: None, .. })
        && !config.suites.iter().any(has_golden);
    let notes = [
        (
            lacks_golden,
            "no golden file was found, so only exit statuses and directives were checked"
                .to_owned(),
        ),
        (
            is_cut_short && is_interrupted,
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
