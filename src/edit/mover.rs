//! Moving a test to another level, with its sibling or golden files and its list entry.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use super::editor::Editor;
use super::journal::Log;
use super::list::{self, Relisting};
use super::shared_files::SharedFiles;
use super::transaction::Transaction;
use crate::formats::{Keys, Refusal};
use crate::outcome::Status;
use crate::plan::{Plan, Step};
use crate::suite::{Config, List, Syntax, Test, is_included, level_of_folder, list_of};
use crate::text::Snapshot;

/// What all the moves of one command need to know, found out once.
pub struct Mover<'a> {
    pub editor: &'a Editor<'a>,
    pub shared: SharedFiles<'a>,
    /// One for each suite.
    lists: Vec<Option<List>>,
}

impl<'a> Mover<'a> {
    /// `moving` are the files that may leave their places.
    pub fn new(editor: &'a Editor, all: &'a [Test], moving: &[PathBuf]) -> anyhow::Result<Self> {
        let config = editor.planner.config;
        let lists = config.suites.iter().map(|suite| list_of(config, suite));
        Ok(Mover {
            editor,
            shared: SharedFiles::among(editor.planner, all, moving),
            lists: lists.try_collect()?,
        })
    }

    pub fn list(&self, suite: usize) -> Option<&List> {
        self.lists[suite].as_ref()
    }

    /// Whether the suite's list gives its tests their levels.
    pub fn lists_levels(&self, suite: usize) -> bool {
        self.list(suite)
            .is_some_and(|it| it.syntax != Syntax::Plain)
    }

    /// The test as it would be at that level.
    pub fn at_level(&self, test: &Test, level: u32) -> Result<Test, Refusal> {
        let config = self.editor.planner.config;
        let listed_level = self.lists_levels(test.suite).then_some(level);
        let at = |path| Test {
            listed_args: test.listed_args.clone(),
            ..Test::new(config, test.suite, path, listed_level)
        };
        let in_place = at(test.relative.clone());
        let moved = match in_level_folder(&test.relative, level) {
            Some(path) => at(path),
            None if in_place.level == level => return Ok(in_place),
            None => at(folder_name(level).join(&test.relative)),
        };
        let suite = &config.suites[test.suite];
        if moved.level != level {
            Err("its level is set by a `match` pattern; change that pattern in levels.yaml".into())
        } else if self.list(test.suite).is_none() && !is_included(suite, &moved.relative) {
            Err(format!(
                "the suite's `include` would not match {}; widen it in levels.yaml",
                moved.name
            )
            .into())
        } else {
            Ok(moved)
        }
    }

    pub fn move_files(
        &self,
        test: &Test,
        moved: &Test,
        transaction: &mut Transaction,
    ) -> Result<(), Refusal> {
        let planner = self.editor.planner;
        let pairs = std::iter::zip(planner.files_of(test), planner.files_of(moved));
        for (from, to) in pairs.filter(|(from, to)| from != to) {
            let other = self.shared.other_reader(test, &from);
            if from.symlink_metadata().is_err() {
                // A stray file there would become its expectations.
                transaction.refuse_taken(&to)?;
            } else if let Some(other) = other.filter(|_| !from.is_symlink()) {
                let file = planner.config.name_of(&from);
                return Err(
                    format!("it shares {file} with {}, which would lose it; give each test its own copy, or move them by hand", other.name).into(),
                );
            } else {
                transaction.rename(&from, &to)?;
            }
        }
        Ok(())
    }

    /// Moves a test that passes, and must then check the same things and pass again: it may name
    /// other files by relative paths, or print its own.
    pub fn move_and_prove(
        &self,
        test: &Test,
        moved: &Test,
        transaction: &mut Transaction,
    ) -> Result<(), Refusal> {
        let list = self.list(test.suite);
        let is_listable = || list.map_or(Ok(()), |it| list::refuse_unlistable(it, &moved.relative));
        if test.relative == moved.relative {
            return is_listable();
        }
        let before = self.editor.planner.plan(&Test {
            level: moved.level,
            ..test.clone()
        });
        self.move_files(test, moved, transaction)?;
        let (blessing, verdict) = self.editor.prove(moved)?;
        if !matches!(verdict.status, Status::Pass | Status::Xfail) {
            let reason = format!(
                "it does not pass as {}; make it independent of its folder, or move it by hand",
                moved.name
            );
            return Err(Refusal::because_of(reason, verdict.first_failure()));
        } else if expectation_counts(&before) != expectation_counts(&blessing.plan) {
            return Err(format!("it would have other expectations as {}; move it by hand, with the files that hold them", moved.name).into());
        }
        is_listable()
    }

    /// Rewrites each suite's list once.
    pub fn relist(&self, log: &Log, relistings: &[Relisting]) -> Result<(), Refusal> {
        let by_suite = relistings.iter().into_group_map_by(|it| it.test.suite);
        for (suite, relistings) in by_suite {
            if let Some(list) = self.list(suite) {
                let file = Snapshot::take(&log.config.base, &list.source.path)?;
                let edit = list::relisted(&file, &relistings)?;
                log.attempt(suite, |transaction| transaction.write_list(edit))?;
            }
        }
        Ok(())
    }
}

/// Refuses a move that changes which overrides or testers apply. Limits go with levels, so they
/// may change.
pub fn refuse_other_settings(config: &Config, test: &Test, moved: &Test) -> Result<(), Refusal> {
    let suite = &config.suites[test.suite];
    let settings = |path: &Path| {
        let mut keys = suite.keys(&suite.scope(Some(path)), None, &Keys::default());
        let common = &mut keys.common;
        (
            common.timeout,
            common.memory,
            common.output_limit,
            common.level,
        ) = Default::default();
        let testers = common.testers.values();
        let conditions = testers.flat_map(|it| it.when.iter().chain(&it.unless));
        let fits = conditions.filter_map(|it| Some(it.files.as_ref()?.is_match(path)));
        let fits = fits.collect_vec();
        (serde_json::to_value(keys).unwrap_or_default(), fits)
    };
    let [(old, old_fits), (new, new_fits)] = [test, moved].map(|it| settings(&it.relative));
    let names = [&old, &new].into_iter().filter_map(Value::as_object);
    let mut names = names.flat_map(|keys| keys.keys().map(String::as_str));
    let differing = names.find(|&name| old[name] != new[name]);
    match differing.or((old_fits != new_fits).then_some("testers")) {
        Some(key) => Err(format!(
            "`{key}` would be different for {}; make the pattern in levels.yaml fit both places",
            moved.name
        )
        .into()),
        None => Ok(()),
    }
}

fn expectation_counts(plan: &Plan) -> Vec<usize> {
    let count = |step: &Step| step.expectations.len();
    plan.steps().map(count).collect()
}

/// The last `regressN` folder on a path.
pub fn level_folder(path: &Path) -> Option<&Path> {
    let mut folders = path.ancestors().skip(1);
    folders.find(|folder| folder.file_name().and_then(level_of_folder).is_some())
}

/// `path` in another level's folder, if it is in one.
pub fn in_level_folder(path: &Path, level: u32) -> Option<PathBuf> {
    let folder = level_folder(path)?;
    Some(
        folder
            .with_file_name(folder_name(level))
            .join(path.strip_prefix(folder).ok()?),
    )
}

pub fn folder_name(level: u32) -> PathBuf {
    format!("regress{level}").into()
}
