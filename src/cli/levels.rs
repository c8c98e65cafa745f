use std::path::PathBuf;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::arguments::Select;
use super::output::{print, refused};
use crate::driver::seconds_in_reports;
use crate::edit::budgets::{better_level, budget};
use crate::edit::relevel::move_all;
use crate::edit::{Editor, Journal};
use crate::exec::Workspace;
use crate::formats::BlessOptions;
use crate::history::History;
use crate::outcome::Status;
use crate::run::{Runner, Scheduler};
use crate::suite::{Config, Planner, Test, check_programs, discover};
use crate::text::{counted, seconds, visible};

#[derive(clap::Args)]
pub struct Args {
    /// Move the tests, with their siblings, golden files and list entries
    #[arg(long)]
    apply: bool,
    /// Take the times from this JSON report, and not from the history (repeatable)
    #[arg(long, value_name = "FILE")]
    times: Vec<PathBuf>,
    #[command(flatten)]
    select: Select,
}

pub fn main(args: Args) -> Result<u8> {
    let target = args.select.target_at_every_level()?;
    let (mut config, wanted) = target.load()?;
    let lock = || {
        let workspace = Workspace::open(&config.home, None)?;
        anyhow::Ok((Journal::lock(&config, &workspace)?, workspace))
    };
    let editing = args.apply.then(lock).transpose()?;
    let found = discover(&config, &wanted)?;
    if found.tests.is_empty() {
        bail!("{}", found.why_empty);
    }
    config.paths.clear();
    let times = times_of(&config, &found.tests, &args.times)?;
    let timed = found.tests.iter().zip(times).collect_vec();
    print(table(&config, &timed))?;

    let mut moves = Vec::new();
    for (test, time) in timed.iter().filter_map(|&(test, time)| Some((test, time?))) {
        if let Some(level) = better_level(&config, test.level, time) {
            let why = if level > test.level {
                "has outgrown"
            } else {
                "could leave"
            };
            let (name, time, now) = (visible(&test.name), seconds(time), test.level);
            print(format!(
                "{name} takes {time} and {why} level {now}: to level {level}\n"
            ))?;
            moves.push((test, level));
        }
    }
    match (moves.len(), editing) {
        (0, _) => print("every timed test is in its level\n")?,
        (_, Some((journal, workspace))) => {
            return apply(&config, &workspace, &journal, &moves, target.jobs);
        }
        (count, None) => print(format!("add --apply to move {}\n", counted(count, "test")))?,
    }
    Ok(0)
}

fn history(config: &Config) -> Result<History> {
    History::open_existing(&Workspace::planned(&config.home).state)
}

/// A test that failed, or was cut short, has not shown how long it takes.
fn times_of(config: &Config, tests: &[Test], reports: &[PathBuf]) -> Result<Vec<Option<f64>>> {
    let latest = if reports.is_empty() {
        history(config)?.latest(tests.iter().map(|test| test.identity(config)))?
    } else {
        let times = seconds_in_reports(reports)?;
        tests.iter().map(|test| times.of(config, test)).collect()
    };
    let passed = latest
        .into_iter()
        .map(|it| it.filter(|it| it.status == Status::Pass));
    Ok(passed.map(|latest| Some(latest?.seconds)).collect())
}

fn table(config: &Config, timed: &[(&Test, Option<f64>)]) -> String {
    let heading = ["level", "budget", "tests", "timed", "total", "longest"].map(String::from);
    let rows = timed.chunk_by(|a, b| a.0.level == b.0.level).map(|tests| {
        let (level, times) = (tests[0].0.level, tests.iter().filter_map(|(_, time)| *time));
        [
            level.to_string(),
            budget(config, level).map_or("none".to_owned(), seconds),
            tests.len().to_string(),
            times.clone().count().to_string(),
            seconds(times.clone().fold(0.0, |sum, time| sum + time)),
            seconds(times.fold(0.0, f64::max)),
        ]
    });
    let line = |[level, rest @ ..]: [String; 6]| {
        format!(
            "{level:<5}{}\n",
            rest.map(|cell| format!(" {cell:>8}")).concat()
        )
    };
    [heading].into_iter().chain(rows).map(line).collect()
}

fn apply(
    config: &Config,
    workspace: &Workspace,
    journal: &Journal,
    moves: &[(&Test, u32)],
    jobs: usize,
) -> Result<u8> {
    let (planner, runner) = (
        Planner::new(config, workspace),
        Runner::new(workspace, &config.base),
    );
    check_programs(
        &planner,
        &moves.iter().map(|&(test, _)| test.clone()).collect_vec(),
    )?;
    let editor = Editor {
        planner: &planner,
        runner: &runner,
        options: BlessOptions::default(),
    };
    let (history, mut scheduler) = (history(config), Scheduler::new(jobs)?);
    let (results, ended) = move_all(&editor, journal, &mut scheduler, moves)?;
    let renamed = moves.iter().zip(&results).filter_map(|((test, _), moved)| {
        let (suite, old) = test.identity(config);
        Some((suite, old, &*moved.as_ref().ok()?.name))
    });
    _ = history.and_then(|history| history.rename(renamed));
    let mut text = String::new();
    for ((test, level), result) in moves.iter().zip(&results) {
        text += &match result {
            Ok(moved) => {
                let (old, new) = (visible(&test.name), visible(&moved.name));
                format!("MOVED {old} to {new}, level {level}\n")
            }
            Err(refusal) => refused(&test.name, refusal, &config.base),
        };
    }
    print(text)?;
    ended.map(|()| u8::from(results.iter().any(Result::is_err)))
}
