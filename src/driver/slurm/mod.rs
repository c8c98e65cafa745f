//! `--slurm`: the tests as a job array. The tasks and we share a folder: we write what each is to
//! run, and it writes a JSON report, which we read as it grows.

mod job;
mod options;
mod order;
mod queue;
mod shard;
mod state;
mod task;

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use options::Options;
use queue::Queue;
use shard::Shard;
pub use task::run_task;

use super::batch::Batch;
use super::request::Slurm;
use crate::command::{join, quote};
use crate::events::{Event, Report, Summary};
use crate::exec::Workspace;
use crate::run::Scheduler;
use crate::suite;
use crate::text::visible_path;

const POLL: Duration = Duration::from_millis(100);
/// Slurm's controller is asked less and less often, down to this.
const RAREST_QUERY: Duration = Duration::from_secs(15);

pub(super) fn run(
    slurm: &Slurm,
    batch: &Batch,
    workspace: &Workspace,
    scheduler: &mut Scheduler,
    report: &mut dyn Report,
    summary: &mut Summary,
) -> Result<()> {
    if let Some(cause) = &workspace.why_temporary {
        bail!(
            "--slurm shares files with the nodes through .regress, but {cause}; \
             move the suite to a shared folder that you can write to"
        );
    }
    let options = Options::read(&slurm.sbatch_options, &mut summary.notes)?;
    let folder = workspace.scratch().join("slurm");
    write_script(&folder).with_context(|| cannot_write(&folder))?;
    let mut queue = Queue::submit(deal(batch, slurm.shards), &folder, options)?;

    let (started, mut next_query) = (Instant::now(), Instant::now());
    while !(queue.shards.is_empty() || batch.fail_fast && summary.bad > 0) {
        scheduler.sleep(POLL)?;
        if Instant::now() >= next_query {
            queue.ask_slurm();
            next_query = Instant::now()
                + (started.elapsed() / 20).clamp(Duration::from_secs(1), RAREST_QUERY);
        }
        for (index, outcome) in queue.shards.iter_mut().flat_map(|it| it.read(&folder)) {
            summary.record(&batch.completed(index, outcome), report)?;
        }
        report.event(Event::Tick { running: &[] })?;
        queue.update(&mut summary.notes);
    }
    Ok(())
}

/// The script starts `regress` with our own arguments.
fn write_script(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    let mut words = vec![std::env::current_exe()?.into_os_string()];
    words.extend(std::env::args_os().skip(1));
    let script = format!(
        "#!/bin/bash\ncd {} && REGRESS_SLURM_FOLDER={} exec {}\n",
        quote(&std::env::current_dir()?),
        quote(folder),
        join(&words)
    );
    fs::write(folder.join("task.sh"), script)
}

fn deal(batch: &Batch, most: usize) -> Vec<Shard> {
    let count = most.min(batch.tests.len());
    let mut shards = (1..=count).map(Shard::new).collect_vec();
    let seconds = batch.latest.iter().map(|it| it.map(|it| it.seconds));
    let numbers = suite::Shard::deal(count, &seconds.collect_vec());
    for (index, number) in numbers.into_iter().enumerate() {
        let (suite, test) = batch.tests[index].identity(batch.planner.config);
        let identity = (suite.to_owned(), test.to_owned());
        shards[number - 1].waiting.insert(identity, index);
    }
    shards
}

fn cannot_write(folder: &Path) -> String {
    format!(
        "cannot write the files for Slurm's tasks to {}; check the free space and your quota",
        visible_path(folder)
    )
}

/// Says something at once, in place of the progress bar, which then draws itself again.
fn tell(line: &str) {
    let mut stderr = io::stderr();
    let clear = if stderr.is_terminal() { "\r\x1b[K" } else { "" };
    // The terminal may have closed.
    _ = writeln!(stderr, "{clear}{line}");
}
