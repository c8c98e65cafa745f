//! The suite that `--run` makes of some files, when there is no configuration.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::discover::visible_files;
use crate::formats::{Comments, Convention, Format, GoldenSearch, Keys, Role, keys_for_comments};
use crate::keys::Globs;
use crate::paths::{extension, parent};
use crate::text::Source;

/// Every file is a test, but for the companions of tests, which are found as `init` finds them.
pub fn keys_for_inputs(cwd: &Path, paths: &[PathBuf]) -> Keys {
    let (folders, files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| path.is_dir());
    let inputs = folders
        .iter()
        .flat_map(|folder| visible_files(folder))
        .chain(files)
        .collect_vec();
    let homes = inputs
        .iter()
        .map(|input| parent(input))
        .unique()
        .collect_vec();
    let entries = |folder: &Path| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
    };
    // Golden files may also lie in a folder below or beside the inputs, within the current one.
    let above = homes
        .iter()
        .map(|home| parent(home))
        .filter(|above| above.starts_with(cwd));
    let near = homes
        .iter()
        .copied()
        .chain(above)
        .unique()
        .flat_map(entries)
        .filter(|path| path.is_dir());
    let searched = homes.iter().map(PathBuf::from).chain(near).unique();
    let files = searched
        .flat_map(|folder| entries(&folder))
        .filter(|path| !path.is_dir())
        .collect_vec();
    let inputs = inputs.iter().map(PathBuf::as_path).collect_vec();
    let is_input: HashSet<&Path> = inputs.iter().copied().collect();
    let search = GoldenSearch::new("/".as_ref(), &files, &|file| is_input.contains(file));

    let commonest = |role| Some(search.patterns(&inputs, Some(role)).first()?.0.to_owned());
    let mut keys = keys_for_comments(convention(&inputs, &search));
    keys.recipe.golden = commonest(Role::Stdout);
    keys.recipe.golden_stderr = commonest(Role::Stderr);
    keys.recipe.stdin = commonest(Role::Stdin);
    keys.recipe.args_file = commonest(Role::Args);
    // Not even a golden file that has lost its test is one.
    let ending = keys
        .recipe
        .golden
        .as_deref()
        .map(|pattern| extension(pattern.as_ref()));
    let ending = ending
        .filter(|ending| Role::of_words(ending).is_some())
        .unwrap_or("expected");
    keys.common.include = Globs::new(["**/*"]).ok();
    keys.common.exclude = Globs::new([format!("**/*.{ending}")]).ok();
    keys
}

/// How the inputs state their expectations in comments, if they do.
fn convention(inputs: &[&Path], search: &GoldenSearch) -> Convention<'static> {
    let tests = inputs.iter().filter(|file| !search.is_companion(file));
    let comments = |file: &Path| {
        let source = Source::read(file, "").ok();
        let own = source.filter(|it| !it.text.contains(&0) && Format::of(it).is_none());
        own.map(|it| Comments::read(&it, &[])).unwrap_or_default()
    };
    let read = tests.map(|&test| (test, comments(test))).collect_vec();
    let has_golden = |test| search.expectations(test).next().is_some();
    let commented = read.iter().map(|(test, it)| (*test, it, has_golden(test)));
    Convention::of(&commented.collect_vec(), &[])
}
