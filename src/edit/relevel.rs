//! Moving a test to another level, with its sibling or golden files and its list entry.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::bless::{Wishes, propose};
use super::file::{Snapshot, refuse_outside};
use super::{Refusal, list};
use crate::config::Config;
use crate::discover::{Test, is_included, level_of_folder, list_of};
use crate::lists::Syntax;
use crate::run::Engine;

/// A test moves down only when it takes less than this share of the lower budget, so that one
/// near a border does not move back and forth.
const HEADROOM: f64 = 0.5;

/// The lowest level whose budget holds this time, or else the highest.
pub fn level_for(config: &Config, seconds: f64) -> u32 {
    let fits = |level: &crate::config::Level| {
        level
            .budget
            .is_none_or(|budget| seconds <= budget.as_secs_f64())
    };
    let level = config
        .levels
        .iter()
        .find(|(_, level)| fits(level))
        .or(config.levels.last_key_value());
    level.map_or(0, |(&number, _)| number)
}

/// Where a test that took this long belongs, when that is not where it is.
pub fn better_level(config: &Config, level: u32, seconds: f64) -> Option<u32> {
    let budget = config.levels.get(&level).and_then(|own| own.budget);
    if budget.is_some_and(|budget| seconds > budget.as_secs_f64()) {
        let fits = |own: &crate::config::Level| {
            own.budget
                .is_none_or(|budget| seconds <= budget.as_secs_f64())
        };
        let higher = || config.levels.range(level + 1..);
        higher()
            .find(|(_, own)| fits(own))
            .or(higher().next_back())
            .map(|(&number, _)| number)
    } else {
        Some(level_for(config, seconds / HEADROOM)).filter(|&lower| lower < level)
    }
}

/// `path` with its last `regressN` folder renamed, if it has one.
pub fn in_level_folder(path: &Path, level: u32) -> Option<PathBuf> {
    let folder = path
        .ancestors()
        .skip(1)
        .find(|folder| folder.file_name().and_then(level_of_folder).is_some())?;
    Some(
        folder
            .with_file_name(format!("regress{level}"))
            .join(path.strip_prefix(folder).ok()?),
    )
}

/// Returns the test in its new place. It stays where it is unless it passes there, since it may
/// name files by relative paths.
pub fn move_to(engine: &Engine, test: &Test, level: u32) -> Result<Test, Refusal> {
    let (config, suite) = (engine.config, &engine.config.suites[test.suite]);
    let list = list_of(config, suite).map_err(|error| error.to_string())?;
    let listed_level = list
        .as_ref()
        .filter(|list| list.syntax != Syntax::Plain)
        .map(|_| level);
    let path =
        in_level_folder(&test.relative, level).or(listed_level.map(|_| test.relative.clone()));
    let path = path.unwrap_or_else(|| Path::new(&format!("regress{level}")).join(&test.relative));
    let moved = Test::new(config, test.suite, path, listed_level);
    if moved.level != level {
        return Err("a level's `match` places it; change that in levels.yaml".into());
    } else if list.is_none() && !is_included(suite, &moved.relative) {
        return Err(format!("the suite's `include` would not match {}", moved.name).into());
    }

    let files = |test: &Test| {
        [test.path(config)]
            .into_iter()
            .chain(engine.companions(test))
    };
    let moves: Vec<_> = files(test)
        .zip(files(&moved))
        .filter(|(from, to)| from != to && from.symlink_metadata().is_ok())
        .collect();
    let mut done = Vec::new();
    let mut finish = || {
        for (from, to) in &moves {
            refuse_outside(to, &moved.name, &[&suite.root])?;
            refuse_outside(from.parent().unwrap_or(from), &test.name, &[&suite.root])?;
            if to.symlink_metadata().is_ok() {
                return Err(
                    format!("{} exists already", Snapshot::take(to, &config.base)?.name).into(),
                );
            }
            _ = to.parent().map(fs::create_dir_all);
            fs::rename(from, to).map_err(|error| format!("cannot move it: {error}"))?;
            done.push((from, to));
        }
        if !moves.is_empty()
            && !propose(engine, &moved, Wishes::default()).is_ok_and(|proposal| proposal.is_empty())
        {
            return Err(format!("it does not pass as {}", moved.name).into());
        }
        list.as_ref().map_or(Ok(()), |list| {
            enlist(config, &list.source.path, Some(&test.relative), &moved)
        })
    };
    let finished = finish();
    if finished.is_err() {
        for (from, to) in done {
            fs::rename(to, from)
                .map_err(|error| format!("cannot move {} back: {error}", moved.name))?;
            _ = to.parent().map(fs::remove_dir);
        }
    }
    finished.map(|()| moved)
}

/// Lists `test` at its level, in place of `old`.
pub(super) fn enlist(
    config: &Config,
    list: &Path,
    old: Option<&Path>,
    test: &Test,
) -> Result<(), Refusal> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _editing = ONE_AT_A_TIME.lock().unwrap();
    let edit = list::relisted(
        &Snapshot::take(list, &config.base)?,
        old,
        &test.relative,
        test.level,
    )?;
    edit.apply(&[&config.suites[test.suite].root, &config.home])
}
