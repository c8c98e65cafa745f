//! The files that keys name for each test: its golden files, its input and its arguments.

use std::ffi::OsString;
use std::path::PathBuf;

use super::keys::RecipeKeys;
use crate::command;
use crate::formats::run_builder::RunBuilder;
use crate::formats::test_file::TestFile;
use crate::keys::switched_on;
use crate::paths::{name_of, relative};
use crate::text::{Problem, Source, with_lf};

/// Each pattern, after the keys that lead to it.
pub fn patterns(keys: &RecipeKeys) -> impl Iterator<Item = (&'static str, &str)> {
    let own = [
        ("golden", &keys.golden),
        ("golden-stderr", &keys.golden_stderr),
        ("stdin", &keys.stdin),
        ("args-file", &keys.args_file),
    ];
    let of_checks = keys
        .checks
        .iter()
        .flatten()
        .map(|check| ("checks", &check.golden));
    own.into_iter()
        .chain(of_checks)
        .filter_map(|(key, pattern)| Some((key, switched_on(pattern)?)))
}

/// The files that one pattern names, under every tester.
pub fn named_by(pattern: &str, test: &TestFile) -> impl Iterator<Item = PathBuf> {
    test.settings
        .testers
        .iter()
        .filter_map(|tester| RunBuilder::new(test, tester, 0, &[]).path(pattern).ok())
}

/// Whether or not they exist.
pub fn paths(test: &TestFile) -> Vec<PathBuf> {
    patterns(&test.settings.keys.recipe)
        .flat_map(|(_, pattern)| named_by(pattern, test))
        .collect()
}

/// What follows the last placeholder of each pattern.
pub fn endings(keys: &RecipeKeys) -> impl Iterator<Item = String> {
    patterns(keys).filter_map(|(_, pattern)| {
        let after = pattern.rsplit_once('%')?.1;
        let fixed = after
            .strip_prefix('{')
            .map_or(after.get(1..), |rest| Some(rest.split_once('}')?.1))?;
        (!fixed.is_empty()).then(|| fixed.to_owned())
    })
}

/// The file that a key names for this run, if it exists.
pub fn existing(builder: &RunBuilder, key: &Option<String>) -> Result<Option<PathBuf>, Problem> {
    let path = switched_on(key)
        .map(|pattern| builder.path(pattern))
        .transpose()?;
    Ok(path.filter(|path| path.symlink_metadata().is_ok()))
}

/// The words of the test's `args-file`.
pub fn args(builder: &RunBuilder) -> Result<Vec<OsString>, Problem> {
    let Some(path) = existing(builder, &builder.test.settings.keys.recipe.args_file)? else {
        return Ok(Vec::new());
    };
    let file = Source::read(&path, &name_of(&relative(builder.test.base, &path)))?;
    command::split(&with_lf(&file.text)).ok_or_else(|| file.problem("a quote is never closed"))
}
