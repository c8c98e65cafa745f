//! Making a file into a test: its expectations, its level, its place and its list entry.

mod blanks;
mod place;

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::bless::{Verdict, Wishes, accept, judge};
use super::budgets::level_for;
use super::file::{Edit, Snapshot};
use super::journal::{Journal, all_or_nothing};
use super::patch::{Reader, unified};
use super::relevel::{at_level, confirm_move, enlist, level_folder, move_files};
use super::sharing::Readers;
use super::trial::Trial;
use super::{Refusal, checks};
use crate::config::Config;
use crate::discover::{Test, Wanted, discover};
use crate::run::Engine;

pub struct Addition<'a> {
    pub file: &'a Path,
    pub args: &'a [OsString],
    pub sibling: bool,
    /// In place of the one that its time suggests.
    pub level: Option<u32>,
    pub force: bool,
}

pub struct Added {
    pub test: Test,
    pub seconds: f64,
    pub list: Option<String>,
    /// What was written, as a unified diff.
    pub patch: Vec<u8>,
}

/// Changes nothing unless the new test passes. The configuration must name no paths.
pub fn add(engine: &Engine, addition: &Addition) -> Result<Added, Refusal> {
    let config = engine.config;
    if !addition.file.is_file() {
        return Err("there is no such file".into());
    }
    let tests = discover(config, &Wanted::ALL)
        .map_err(|error| error.to_string())?
        .tests;
    let (suite, path) = place::first_place(config, &tests, addition.file)?;
    // Until its time is known, it has the limits of the highest level.
    let limits = addition.level.or(config.levels.keys().next_back().copied());
    let staged = Test::new(config, suite, path, limits);
    engine
        .check_programs(std::slice::from_ref(&staged))
        .map_err(|error| error.to_string())?;

    let inside = addition.file.strip_prefix(&config.suites[suite].root).ok();
    let given = Test::new(
        config,
        suite,
        inside.unwrap_or(addition.file).into(),
        limits,
    );
    let originals = snapshots(engine, &given)?;
    let readers = Readers::among(engine, &tests);
    all_or_nothing(config, suite, |journal| {
        match inside {
            Some(_) => move_files(engine, &readers, &given, &staged, journal)?,
            None => copy_in(engine, &originals, &staged, journal)?,
        }
        let seconds = write_expectations(engine, addition, &staged, &readers, journal)?.seconds();
        let test = match addition.level {
            Some(level) => at_level(config, &staged, level)?,
            None => by_time(config, &staged, seconds)?,
        };
        move_files(engine, &readers, &staged, &test, journal)?;
        confirm_move(engine, &staged, &test)?;
        let patch = patch(config, &originals, snapshots(engine, &test)?);
        let list = enlist(config, inside, &test, journal)?;
        Ok(Added {
            test,
            seconds,
            list,
            patch,
        })
    })
}

fn snapshots(engine: &Engine, test: &Test) -> Result<Vec<Snapshot>, Refusal> {
    let files = engine.files_of(test).into_iter();
    files
        .map(|file| Snapshot::take(engine.config, &file))
        .collect()
}

fn copy_in(
    engine: &Engine,
    originals: &[Snapshot],
    staged: &Test,
    journal: &mut Journal,
) -> Result<(), Refusal> {
    let pairs = originals.iter().zip(engine.files_of(staged));
    for (original, copy) in pairs.filter(|(original, copy)| original.path != *copy) {
        let Some(bytes) = &original.bytes else {
            continue;
        };
        journal.refuse_taken(&copy)?;
        journal.write(Snapshot::take(engine.config, &copy)?.with_bytes(bytes.clone()))?;
        _ = fs::metadata(&original.path).and_then(|it| fs::set_permissions(copy, it.permissions()));
    }
    Ok(())
}

/// Returns the trial in which the test passed.
fn write_expectations(
    engine: &Engine,
    addition: &Addition,
    test: &Test,
    readers: &Readers,
    journal: &mut Journal,
) -> Result<Trial, Refusal> {
    let has_its_own = blanks::write(engine, addition, test, journal)?;
    let trial = Trial::run(engine, test, false)?;
    if let Some(reason) = trial.skip() {
        return Err(format!("it cannot be timed here, because {reason}").into());
    }
    // Bare labels pass, and still ask for checks.
    let regenerate = checks::has_only_labels(&trial.files[0].source(), &trial.plan);
    let wishes = Wishes {
        force: addition.force,
        regenerate,
    };
    let proposal = match judge(engine, test, &trial, wishes)? {
        Verdict::Update(proposal) => proposal,
        Verdict::Current | Verdict::Skipped => return Ok(trial),
    };
    if has_its_own && !addition.force {
        let reason = "it fails the expectations that it came with; --force replaces them";
        return Err(Refusal::because_of(reason, trial.failure()));
    }
    for Edit { before, .. } in &proposal.edits {
        if let Some(other) = readers.besides(test, &before.path).next() {
            return Err(format!(
                "it would change {}, which {} reads",
                before.name, other.name
            )
            .into());
        }
    }
    accept(engine, test, &proposal, wishes, journal)
}

/// Where the configuration gives a file its level, a short time is no reason to overrule it.
fn by_time(config: &Config, staged: &Test, seconds: f64) -> Result<Test, Refusal> {
    let configured = Test::new(config, staged.suite, staged.relative.clone(), None).level;
    let lowest = if level_folder(&staged.relative).is_some() {
        0
    } else {
        configured
    };
    at_level(config, staged, level_for(config, lowest.., seconds))
}

fn patch(config: &Config, originals: &[Snapshot], written: Vec<Snapshot>) -> Vec<u8> {
    let edit = |(original, now): (&Snapshot, Snapshot)| {
        let after = now.bytes.clone()?;
        let before = Snapshot {
            bytes: original.bytes.clone(),
            ..now
        };
        Some(Edit { before, after }).filter(Edit::changes_anything)
    };
    let edits = originals.iter().zip(written).filter_map(edit);
    edits
        .flat_map(|edit| unified(&edit, &config.base, Reader::Person))
        .collect()
}
