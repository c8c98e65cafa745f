//! `--slurm`: the tests as a job array. The tasks and we share a folder: we write what each is to
//! run, and it writes a JSON report, which we read as it grows.

mod commands;
mod order;
mod task;

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use bstr::ByteSlice;
use itertools::Itertools;
use order::{Identity, order_file};
pub use task::run_task;

use super::batch::Batch;
use super::request::Slurm;
use crate::command::{join, quote};
use crate::events::{Event, Report, Summary};
use crate::exec::Workspace;
use crate::outcome::Outcome;
use crate::run::Scheduler;
use crate::suite::Shard;
use crate::text::{excerpt, visible_path};

const POLL: Duration = Duration::from_millis(100);
/// Slurm's controller is asked less and less often, down to this.
const RAREST_QUERY: Duration = Duration::from_secs(15);

/// One shard, as the submitting process sees it.
struct Task {
    number: usize,
    job: String,
    /// From 1.
    attempt: u32,
    /// The tests that have no result yet, with their place in the pass.
    waiting: HashMap<Identity, usize>,
    read_to: u64,
    /// In how many queries in a row it was gone. A shared folder may show its last results late.
    missed: u32,
}

/// Cancels what is still queued, however the run ends.
struct Tasks(Vec<Task>);

impl Drop for Tasks {
    fn drop(&mut self) {
        commands::cancel(
            &self
                .0
                .iter()
                .map(|task| &*task.job)
                .filter(|job| !job.is_empty())
                .unique()
                .collect_vec(),
        );
    }
}

pub(super) fn run(
    slurm: &Slurm,
    batch: &Batch,
    workspace: &Workspace,
    scheduler: &mut Scheduler,
    report: &mut dyn Report,
    summary: &mut Summary,
) -> Result<()> {
    let config = batch.planner.config;
    if !workspace.state.starts_with(&config.home) {
        bail!(
            "--slurm shares files through {}/.regress, which cannot be written",
            visible_path(&config.home)
        );
    }
    let folder = workspace.scratch().join("slurm");
    fs::create_dir(&folder)?;
    let mut words = vec![std::env::current_exe()?.into_os_string()];
    words.extend(std::env::args_os().skip(1));
    let (cwd, shared) = (std::env::current_dir()?, quote(&folder));
    let script = format!(
        "#!/bin/bash\ncd {} && REGRESS_SLURM_FOLDER={shared} exec {}\n",
        quote(&cwd),
        join(&words)
    );
    fs::write(folder.join("task.sh"), script)?;

    let count = slurm.shards.min(batch.tests.len());
    let mut tasks = Tasks((1..=count).map(Task::new).collect());
    let seconds: Vec<_> = batch
        .latest
        .iter()
        .map(|latest| latest.map(|latest| latest.seconds))
        .collect();
    for (index, number) in Shard::deal(count, &seconds).into_iter().enumerate() {
        let (suite, test) = batch.tests[index].identity(config);
        tasks.0[number - 1]
            .waiting
            .insert((suite.to_owned(), test.to_owned()), index);
    }
    submit(slurm, &folder, tasks.0.iter_mut().collect())?;

    let (started, mut next_query) = (Instant::now(), Instant::now());
    while !(tasks.0.is_empty() || batch.fail_fast && summary.bad > 0) {
        scheduler.sleep(POLL)?;
        if Instant::now() >= next_query {
            next_query = Instant::now()
                + (started.elapsed() / 20).clamp(Duration::from_secs(1), RAREST_QUERY);
            note_absences(&mut tasks.0);
        }
        for task in &mut tasks.0 {
            for outcome in task.read(&folder) {
                let Some(index) = task
                    .waiting
                    .remove(&(outcome.suite.clone(), outcome.test.clone()))
                else {
                    continue;
                };
                summary.record(&batch.completed(index, outcome), report)?;
            }
        }
        report.event(Event::Tick { running: &[] })?;

        tasks.0.retain(|task| !task.waiting.is_empty());
        for task in tasks
            .0
            .extract_if(.., |task| task.is_lost() && task.attempt > 1)
        {
            let log = fs::read(folder.join(format!("{}.log", task.number))).unwrap_or_default();
            summary.notes.push(format!(
                "shard {} was lost twice; its log ends: {}",
                task.number,
                excerpt(log.trim().lines().next_back().unwrap_or(b""), 1)
            ));
        }
        let lost = tasks
            .0
            .iter_mut()
            .filter(|task| task.is_lost())
            .collect_vec();
        summary.notes.extend(
            lost.iter()
                .map(|task| format!("shard {} was lost, and was submitted again", task.number)),
        );
        submit(slurm, &folder, lost)?;
    }
    Ok(())
}

fn submit(slurm: &Slurm, folder: &Path, mut tasks: Vec<&mut Task>) -> Result<()> {
    if tasks.is_empty() {
        return Ok(());
    }
    for task in &mut tasks {
        **task = Task {
            attempt: task.attempt + 1,
            waiting: std::mem::take(&mut task.waiting),
            ..Task::new(task.number)
        };
        let in_order = task
            .waiting
            .iter()
            .sorted_by_key(|(_, index)| **index)
            .map(|(identity, _)| identity);
        let order = (
            report_name(task.number, task.attempt),
            in_order.collect_vec(),
        );
        fs::write(order_file(folder, task.number), serde_json::to_vec(&order)?)?;
    }
    let job = commands::submit(
        folder,
        &tasks.iter().map(|task| task.number).collect_vec(),
        &slurm.sbatch_options,
    )?;
    tasks.iter_mut().for_each(|task| task.job = job.clone());
    Ok(())
}

fn note_absences(tasks: &mut [Task]) {
    for job in tasks
        .iter()
        .map(|task| task.job.clone())
        .collect::<HashSet<_>>()
    {
        let Some(alive) = commands::alive(&job) else {
            continue;
        };
        for task in tasks.iter_mut().filter(|task| task.job == job) {
            task.missed = if alive.contains(&task.number) {
                0
            } else {
                task.missed + 1
            };
        }
    }
}

fn report_name(shard: usize, attempt: u32) -> String {
    format!("{shard}.{attempt}.jsonl")
}

impl Task {
    fn new(number: usize) -> Task {
        Task {
            number,
            job: String::new(),
            attempt: 0,
            waiting: HashMap::new(),
            read_to: 0,
            missed: 0,
        }
    }

    fn is_lost(&self) -> bool {
        self.missed >= 3
    }

    /// The results that are new in its report.
    fn read(&mut self, folder: &Path) -> Vec<Outcome> {
        let mut text = Vec::new();
        _ = File::open(folder.join(report_name(self.number, self.attempt))).and_then(|mut file| {
            file.seek(SeekFrom::Start(self.read_to))
                .and_then(|_| file.read_to_end(&mut text))
        });
        text.truncate(text.rfind_byte(b'\n').map_or(0, |at| at + 1));
        self.read_to += text.len() as u64;
        text.lines()
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }
}
