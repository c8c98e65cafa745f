//! What a task of the job array does: it runs the tests that its order names.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::order::{Identity, order_file};
use crate::driver::Request;
use crate::driver::batch::Batch;
use crate::events::{Event, Report, Summary};
use crate::exec::Workspace;
use crate::exec::interrupt::SHUTDOWN;
use crate::outcome::{Outcome, Status};
use crate::report::{Outputs, Reports};
use crate::run::{Runner, Scheduler};
use crate::suite::{Planner, Wanted, check_programs, discover};
use crate::text::visible_path;

/// Slurm ends a task by signalling the tests' processes first, and us last. So a result is
/// reported only once we have outlived it by this long.
const PROBATION: Duration = Duration::from_millis(1500);

pub fn run_task(request: &Request, folder: &Path) -> Result<u8> {
    let number = |variable| std::env::var(variable).ok()?.parse::<usize>().ok();
    let shard = number("SLURM_ARRAY_TASK_ID").context(
        "REGRESS_SLURM_FOLDER is set, but this process is not a task of a Slurm job array; unset it",
    )?;
    let read_order = || -> Result<(String, Vec<Identity>)> {
        Ok(serde_json::from_slice(&fs::read(order_file(
            folder, shard,
        ))?)?)
    };
    let (report, order) = read_order().with_context(|| {
        format!(
            "cannot read this task's list of tests; check that every node sees {}",
            visible_path(folder)
        )
    })?;

    let (config, _) = request.target.load()?;
    let found = discover(&config, &Wanted::ALL)?.tests;
    let by_identity: HashMap<_, _> = found
        .iter()
        .map(|test| (test.identity(&config), test))
        .collect();
    let tests = order
        .iter()
        .filter_map(|(suite, test)| by_identity.get(&(&**suite, &**test)));
    let tests = tests.map(|&test| test.clone()).collect_vec();
    let workspace = Workspace::open(&config.home, Some(shard))?;
    let (planner, runner) = (
        Planner::new(&config, &workspace),
        Runner::new(&workspace, &config.base),
    );
    check_programs(&planner, &tests)?;

    let outputs = Outputs {
        json: Some(folder.join(report)),
        ..Outputs::default()
    };
    let mut delayed = Delayed {
        reports: outputs.open(&config.base, false)?,
        held: VecDeque::new(),
    };
    let mut summary = Summary::default();
    let batch = Batch {
        planner: &planner,
        runner: &runner,
        tests: &tests,
        latest: &[],
        selection: None,
        policy: request.policy,
        fail_fast: false,
    };
    let mut scheduler = Scheduler::new(
        request
            .target
            .jobs
            .min(number("SLURM_CPUS_ON_NODE").unwrap_or(usize::MAX)),
    )?;
    batch.run(&mut scheduler, &mut delayed, &mut summary)?;
    if let Some((since, _)) = delayed
        .held
        .iter()
        .rfind(|(_, outcome)| outcome.status > Status::Pass)
    {
        scheduler.sleep(PROBATION.saturating_sub(since.elapsed()))?;
    }
    delayed.release(Duration::ZERO)?;
    delayed.reports.close()?;
    // Also when tests failed, so that Slurm's state tells a finished task from one that broke off.
    Ok(0)
}

struct Delayed {
    reports: Reports,
    held: VecDeque<(Instant, Outcome)>,
}

impl Delayed {
    fn release(&mut self, age: Duration) -> io::Result<()> {
        let is_due = |(since, _): &mut (Instant, Outcome)| {
            since.elapsed() >= age && !SHUTDOWN.is_cancelled()
        };
        while let Some((_, outcome)) = self.held.pop_front_if(is_due) {
            self.reports.event(Event::Finished(&outcome))?;
        }
        Ok(())
    }
}

impl Report for Delayed {
    fn event(&mut self, event: Event) -> io::Result<()> {
        if let Event::Finished(outcome) = event {
            self.held.push_back((Instant::now(), outcome.clone()));
        }
        self.release(PROBATION)
    }
}
