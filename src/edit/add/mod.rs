//! Making a file into a test: its expectations, its level, its place and its list entry.

mod expectations;
mod overwritten;
mod place;
mod second_opinion;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use expectations::write_expectations;
use itertools::Itertools;
use place::Layout;

use super::Results;
use super::budgets::level_for;
use super::editor::Editor;
use super::journal::{Journal, Log};
use super::list::Relisting;
use super::mover::{Mover, level_folder, refuse_other_settings};
use super::patch::{Reader, unified};
use super::transaction::Transaction;
use crate::formats::{NewTest, Refusal};
use crate::run::Scheduler;
use crate::suite::{Config, Planner, Test, Wanted, check_programs, discover};
use crate::text::{Edit, Snapshot};

pub struct Additions<'a> {
    pub files: &'a [PathBuf],
    pub new: NewTest<'a>,
    /// In place of the one that a test's time suggests.
    pub level: Option<u32>,
    /// Plans the tests with `--against`, when another program must confirm them.
    pub second_opinion: Option<&'a Planner<'a>>,
}

pub struct Added {
    pub test: Test,
    /// From the suite's root, if it was inside.
    old_path: Option<PathBuf>,
    pub seconds: f64,
    pub list: Option<String>,
    /// What was written, as a unified diff.
    pub patch: Vec<u8>,
}

/// Nothing is changed for a test unless it passes.
pub fn add_all(
    editor: &Editor,
    journal: &Journal,
    additions: &Additions,
) -> anyhow::Result<Results<Added>> {
    let config = editor.planner.config;
    let tests = discover(config, &Wanted::ALL)?.tests;
    let layouts = place::layouts(config, &tests, additions.files);
    let may_move = |file: &&PathBuf| {
        let mut suites = config.suites.iter().zip(&layouts);
        suites.any(|(suite, layout)| {
            let has_levels = layout.level_folder.is_some() || additions.level.is_some();
            has_levels && file.starts_with(&suite.root)
        })
    };
    let moving = additions.files.iter().filter(may_move).cloned();
    let mover = Mover::new(editor, &tests, &moving.collect_vec())?;
    // One at a time, since their times decide their levels.
    let mut scheduler = Scheduler::new(1)?;
    Ok(journal.all_or_nothing(config, |log| {
        let (results, ended) = scheduler.map_until_stopped(additions.files, |file| {
            add(&mover, log, &layouts, additions, file)
        });
        let relistings = results.iter().flatten().map(|added| Relisting {
            old_path: added.old_path.as_deref(),
            test: &added.test,
        });
        mover.relist(log, &relistings.collect_vec())?;
        Ok((results, ended))
    })?)
}

fn add(
    mover: &Mover,
    log: &Log,
    layouts: &[Layout],
    additions: &Additions,
    file: &Path,
) -> Result<Added, Refusal> {
    let (editor, planner, config) = (mover.editor, mover.editor.planner, log.config);
    if !file.is_file() {
        return Err("there is no such file".into());
    }
    let (suite, path) = place::first_place(config, layouts, file)?;
    // Until its time is known, it has the limits of the highest level.
    let limits = (additions.level).or(config.levels.keys().next_back().copied());
    let inside = file.strip_prefix(&config.suites[suite].root).ok();
    // The file may have been entered in the list already, with arguments.
    let known = mover.shared.readers(file).iter();
    let known = known.filter(|it| it.suite == suite && Some(&*it.relative) == inside);
    let listed_args = known.flat_map(|it| it.listed_args.clone()).collect_vec();
    let at_level = |path: &Path, level| Test {
        listed_args: listed_args.clone(),
        ..Test::new(config, suite, path.to_owned(), level)
    };
    let at = |path| at_level(path, limits);
    let given = at(inside.unwrap_or(file));
    let keeps_settings = |moved: &Test| {
        let scope = |path| config.suites[suite].scope(path);
        match inside.is_some() && scope(inside) != scope(None) {
            true => refuse_other_settings(config, &given, moved),
            false => Ok(()),
        }
    };
    let staged = Some(at(&path)).filter(|it| keeps_settings(it).is_ok());
    let staged = staged.unwrap_or(given.clone());
    check_programs(planner, std::slice::from_ref(&staged)).map_err(|error| error.to_string())?;

    let originals = editor.snapshots(&given)?;
    // A file from outside may meet a golden file in its new place, which the patch must show.
    let mut before = originals.clone();
    for (original, found) in before.iter_mut().zip(editor.snapshots(&staged)?) {
        if original.bytes.is_none() {
            *original = found;
        }
    }
    let mut is_copied = false;
    let added = log.attempt(suite, |transaction| {
        match inside {
            Some(_) => mover.move_files(&given, &staged, transaction)?,
            None => copy_in(planner, &originals, &staged, transaction)?,
        }
        is_copied = staged.path(config) != file;
        let seconds = write_expectations(mover, additions, &staged, transaction)?;
        let in_place = at_level(&staged.relative, None);
        let test = match additions.level {
            Some(level) => mover.at_level(&staged, level)?,
            None => Some(by_time(mover, &in_place, seconds)?)
                .filter(|moved| keeps_settings(moved).is_ok())
                .unwrap_or(in_place),
        };
        keeps_settings(&test)?;
        mover.move_and_prove(&staged, &test, transaction)?;
        Ok(Added {
            patch: patch(config, &before, editor.snapshots(&test)?),
            old_path: inside.map(Path::to_owned),
            list: mover.list(suite).map(|it| config.name_of(&it.source.path)),
            test,
            seconds,
        })
    });
    added.map_err(|refusal| match inside {
        Some(_) => overwritten::restore(&originals[0], refusal),
        None => {
            // A transaction takes back only a copy that is still as it was written.
            if is_copied {
                _ = fs::remove_file(staged.path(config));
            }
            refusal
        }
    })
}

fn copy_in(
    planner: &Planner,
    originals: &[Snapshot],
    staged: &Test,
    transaction: &mut Transaction,
) -> Result<(), Refusal> {
    let pairs = originals.iter().zip(planner.files_of(staged));
    for (original, copy) in pairs.filter(|(original, copy)| original.path != *copy) {
        let Some(bytes) = &original.bytes else {
            continue;
        };
        transaction.refuse_taken(&copy)?;
        transaction
            .write(Snapshot::take(&planner.config.base, &copy)?.with_bytes(bytes.clone()))?;
        // The copy is about to get its expectations, even if the original is read-only.
        let mode = fs::metadata(&original.path).map(|it| it.permissions().mode() | 0o200);
        _ = mode.and_then(|mode| fs::set_permissions(copy, fs::Permissions::from_mode(mode)));
    }
    Ok(())
}

/// A test outside the level folders stays where it is. Only a list can then give it a higher level.
fn by_time(mover: &Mover, test: &Test, seconds: f64) -> Result<Test, Refusal> {
    let lowest = match level_folder(&test.relative) {
        Some(_) => 0,
        None if mover.lists_levels(test.suite) => test.level,
        None => return Ok(test.clone()),
    };
    let config = mover.editor.planner.config;
    mover.at_level(test, level_for(config, lowest.., seconds))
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
