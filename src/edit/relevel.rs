//! Moving a test to another level, with its sibling or golden files and its list entry.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::editor::Editor;
use super::list;
use super::shared_files::SharedFiles;
use super::transaction::{Transaction, all_or_nothing};
use crate::formats::Refusal;
use crate::outcome::Status;
use crate::suite::{Config, List, Planner, Syntax, Test, is_included, level_of_folder, list_of};
use crate::text::Snapshot;

/// Returns the test in its new place.
pub fn move_test(
    editor: &Editor,
    shared: &SharedFiles,
    test: &Test,
    level: u32,
) -> Result<Test, Refusal> {
    let config = editor.planner.config;
    let moved = at_level(config, test, level)?;
    all_or_nothing(config, test.suite, |transaction| {
        move_files(editor.planner, shared, test, &moved, transaction)?;
        confirm_move(editor, test, &moved)?;
        enlist(config, Some(&test.relative), &moved, transaction)
    })?;
    Ok(moved)
}

/// The last `regressN` folder on a path.
pub(super) fn level_folder(path: &Path) -> Option<&Path> {
    let mut folders = path.ancestors().skip(1);
    folders.find(|folder| folder.file_name().and_then(level_of_folder).is_some())
}

/// `path` in another level's folder, if it is in one.
pub(super) fn in_level_folder(path: &Path, level: u32) -> Option<PathBuf> {
    let folder = level_folder(path)?;
    Some(
        folder
            .with_file_name(folder_name(level))
            .join(path.strip_prefix(folder).ok()?),
    )
}

pub(super) fn folder_name(level: u32) -> PathBuf {
    format!("regress{level}").into()
}

pub(super) fn list_for(config: &Config, suite: usize) -> Result<Option<List>, Refusal> {
    Ok(list_of(config, &config.suites[suite]).map_err(|error| error.to_string())?)
}

/// The test as it would be at that level.
pub(super) fn at_level(config: &Config, test: &Test, level: u32) -> Result<Test, Refusal> {
    let list = list_for(config, test.suite)?;
    let listed_level = list
        .as_ref()
        .filter(|list| list.syntax != Syntax::Plain)
        .and(Some(level));
    let at = |path| Test::new(config, test.suite, path, listed_level);
    let in_place = at(test.relative.clone());
    let moved = match in_level_folder(&test.relative, level) {
        Some(path) => at(path),
        None if in_place.level == level => return Ok(in_place),
        None => at(folder_name(level).join(&test.relative)),
    };
    if moved.level != level {
        Err("a level's `match` places it; change that in levels.yaml".into())
    } else if list.is_none() && !is_included(&config.suites[test.suite], &moved.relative) {
        Err(format!("the suite's `include` would not match {}", moved.name).into())
    } else {
        Ok(moved)
    }
}

pub(super) fn move_files(
    planner: &Planner,
    shared: &SharedFiles,
    test: &Test,
    moved: &Test,
    transaction: &mut Transaction,
) -> Result<(), Refusal> {
    let pairs = planner
        .files_of(test)
        .into_iter()
        .zip(planner.files_of(moved));
    for (from, to) in pairs.filter(|(from, to)| from != to) {
        if from.symlink_metadata().is_err() {
            // A stray file there would become its expectations.
            transaction.refuse_taken(&to)?;
        } else if let Some(other) = shared.besides(test, &from).find(|_| !from.is_symlink()) {
            let file = planner.config.name_of(&from);
            return Err(
                format!("it shares {file} with {}, which would lose it", other.name).into(),
            );
        } else {
            transaction.rename(&from, &to)?;
        }
    }
    Ok(())
}

/// A test may name other files by relative paths, or print its own, so it must prove itself anew.
pub(super) fn confirm_move(editor: &Editor, test: &Test, moved: &Test) -> Result<(), Refusal> {
    if test.relative == moved.relative {
        return Ok(());
    }
    let (_, verdict) = editor.prove(moved)?;
    if !matches!(verdict.status, Status::Pass | Status::Xfail) {
        let reason = format!("it does not pass as {}", moved.name);
        return Err(Refusal::because_of(reason, verdict.first_failure()));
    }
    Ok(())
}

/// Lists `test` at its level in place of `old`, and returns the list's name if there is one.
pub(super) fn enlist(
    config: &Config,
    old: Option<&Path>,
    test: &Test,
    transaction: &mut Transaction,
) -> Result<Option<String>, Refusal> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _editing = ONE_AT_A_TIME.lock().unwrap();
    let Some(list) = list_for(config, test.suite)? else {
        return Ok(None);
    };
    let file = Snapshot::take(&config.base, &list.source.path)?;
    transaction.write_list(list::relisted(&file, old, &test.relative, test.level)?)?;
    Ok(Some(file.name))
}
