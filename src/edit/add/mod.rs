//! Making a file into a test: its expectations, its level, its place and its list entry.

mod place;

use std::fs;
use std::path::Path;

use super::bless::{Decision, accept, decide};
use super::budgets::level_for;
use super::editor::Editor;
use super::patch::{Reader, unified};
use super::relevel::{at_level, confirm_move, enlist, level_folder, move_files};
use super::shared_files::SharedFiles;
use super::transaction::{Transaction, all_or_nothing};
use crate::formats::{BlessOptions, NewTest, Refusal};
use crate::suite::{Config, Planner, Test, Wanted, check_programs, discover};
use crate::text::{Edit, Snapshot};

pub struct Addition<'a> {
    pub file: &'a Path,
    pub new: NewTest<'a>,
    /// In place of the one that its time suggests.
    pub level: Option<u32>,
}

pub struct Added {
    pub test: Test,
    pub seconds: f64,
    pub list: Option<String>,
    /// What was written, as a unified diff.
    pub patch: Vec<u8>,
}

/// Changes nothing unless the new test passes.
pub fn add(editor: &Editor, addition: &Addition) -> Result<Added, Refusal> {
    let (planner, config) = (editor.planner, editor.planner.config);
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
    check_programs(planner, std::slice::from_ref(&staged)).map_err(|error| error.to_string())?;

    let inside = addition.file.strip_prefix(&config.suites[suite].root).ok();
    let given = Test::new(
        config,
        suite,
        inside.unwrap_or(addition.file).into(),
        limits,
    );
    let originals = editor.snapshots(&given)?;
    let shared = SharedFiles::among(planner, &tests);
    all_or_nothing(config, suite, |transaction| {
        match inside {
            Some(_) => move_files(planner, &shared, &given, &staged, transaction)?,
            None => copy_in(planner, &originals, &staged, transaction)?,
        }
        let seconds = write_expectations(editor, &addition.new, &staged, &shared, transaction)?;
        let test = match addition.level {
            Some(level) => at_level(config, &staged, level)?,
            None => by_time(config, &staged, seconds)?,
        };
        move_files(planner, &shared, &staged, &test, transaction)?;
        confirm_move(editor, &staged, &test)?;
        let patch = patch(config, &originals, editor.snapshots(&test)?);
        let list = enlist(config, inside, &test, transaction)?;
        Ok(Added {
            test,
            seconds,
            list,
            patch,
        })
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
        _ = fs::metadata(&original.path).and_then(|it| fs::set_permissions(copy, it.permissions()));
    }
    Ok(())
}

/// Returns the time in which the test then passed.
fn write_expectations(
    editor: &Editor,
    new: &NewTest,
    test: &Test,
    shared: &SharedFiles,
    transaction: &mut Transaction,
) -> Result<f64, Refusal> {
    let format = editor.planner.format(test);
    let prepared = format.prepare(&editor.read(test)?, new)?;
    prepared
        .edits
        .into_iter()
        .try_for_each(|edit| transaction.write(edit))?;
    let editor = &Editor {
        options: BlessOptions {
            regenerate: prepared.regenerate,
            ..editor.options
        },
        ..*editor
    };
    let (blessing, verdict) = editor.prove(test)?;
    let Decision::Update(proposal) = decide(format, blessing, &verdict)? else {
        return Ok(verdict.seconds());
    };
    if prepared.has_expectations && !editor.options.force {
        let reason = "it fails the expectations that it came with; --force replaces them";
        return Err(Refusal::because_of(reason, verdict.first_failure()));
    }
    for Edit { before, .. } in &proposal.edits {
        if let Some(other) = shared.besides(test, &before.path).next() {
            return Err(format!(
                "it would change {}, which {} reads",
                before.name, other.name
            )
            .into());
        }
    }
    Ok(accept(editor, test, &proposal, transaction)?.1)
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
