use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::arguments::{Select, find_tests};
use super::bless::refused;
use super::print;
use crate::driver::seconds_in_reports;
use crate::edit::relevel::{better_level, move_to};
use crate::history::History;
use crate::outcome::Status;
use crate::run::{Engine, in_parallel};
use crate::text::{counted, seconds, visible};
use crate::workspace::Workspace;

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
    let (config, found) = find_tests(&target)?;
    let history = History::open_existing(&Workspace::planned(&config.home).state);
    let (latest, history) = if args.times.is_empty() {
        let history = history?;
        (
            history.latest(found.tests.iter().map(|test| test.identity(&config)))?,
            Some(history),
        )
    } else {
        let times = seconds_in_reports(&args.times)?;
        (
            found
                .tests
                .iter()
                .map(|test| times.of(&config, test))
                .collect(),
            history.ok(),
        )
    };
    // A test that failed, or was cut short, has not shown how long it takes.
    let times = latest.iter().map(|latest| {
        latest
            .filter(|latest| latest.status == Status::Pass)
            .map(|latest| latest.seconds)
    });
    let timed = found.tests.iter().zip(times).collect_vec();

    let mut text = format!(
        "{:<5} {:>8} {:>7} {:>7} {:>9} {:>9}\n",
        "level", "budget", "tests", "timed", "total", "longest"
    );
    for tests in timed.chunk_by(|a, b| a.0.level == b.0.level) {
        let (level, known) = (
            tests[0].0.level,
            tests.iter().filter_map(|(_, time)| *time).collect_vec(),
        );
        let budget = config
            .levels
            .get(&level)
            .and_then(|level| level.budget)
            .map_or("none".to_owned(), |budget| seconds(budget.as_secs_f64()));
        let (total, longest) = (
            seconds(known.iter().fold(0.0, |a, b| a + b)),
            seconds(known.iter().copied().fold(0.0, f64::max)),
        );
        writeln!(
            text,
            "{level:<5} {budget:>8} {:>7} {:>7} {total:>9} {longest:>9}",
            tests.len(),
            known.len()
        )?;
    }
    let moves = timed
        .iter()
        .filter_map(|&(test, time)| Some((test, time?, better_level(&config, test.level, time?)?)))
        .collect_vec();
    for (test, time, level) in &moves {
        let why = if *level > test.level {
            "has outgrown"
        } else {
            "could leave"
        };
        writeln!(
            text,
            "{} takes {} and {why} level {}: to level {level}",
            visible(&test.name),
            seconds(*time),
            test.level
        )?;
    }
    if !args.apply || moves.is_empty() {
        let last = if moves.is_empty() {
            "every timed test is in its level".to_owned()
        } else {
            format!("--apply moves {}", counted(moves.len(), "test"))
        };
        print(format!("{text}{last}\n"))?;
        return Ok(0);
    }

    print(text)?;
    let workspace = Workspace::open(&config.home, None)?;
    let engine = Engine::new(&config, &workspace);
    engine.check_programs(&found.tests)?;
    let results = in_parallel(&moves, target.jobs, |(test, _, level)| {
        move_to(&engine, test, *level)
    });
    for ((test, ..), result) in moves.iter().zip(&results) {
        match result {
            Ok(moved) => {
                _ = history.as_ref().map(|history| {
                    history.rename(test.identity(&config).0, &test.name, &moved.name)
                });
                print(format!(
                    "MOVED {} to {}, level {}\n",
                    visible(&test.name),
                    visible(&moved.name),
                    moved.level
                ))?;
            }
            Err(refusal) => print(refused(&test.name, refusal))?,
        }
    }
    Ok(u8::from(results.iter().any(Result::is_err)))
}
