//! Siblings and golden files whose test has gone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::finding::Finding;
use crate::formats::Keys;
use crate::paths::{name_of, relative};
use crate::suite::{Planner, Suite, Test, is_test, visible_files};

/// Files of the project that may well end like a golden file.
const NOT_GOLDEN: [&str; 4] = ["README", "LICENSE", "CMakeLists", "requirements"];

pub fn orphans(planner: &Planner) -> Vec<Finding> {
    let config = planner.config;
    let is_wanted = |file: &Path| {
        let is_selected =
            config.paths.is_empty() || config.paths.iter().any(|it| file.starts_with(it));
        let is_known = NOT_GOLDEN
            .iter()
            .any(|name| file.file_stem() == Some(name.as_ref()));
        let is_list = config
            .suites
            .iter()
            .any(|suite| suite.list.as_deref() == Some(file));
        is_selected && !is_known && !is_list && !is_test(config, file)
    };
    let (mut candidates, mut owned) = (Vec::new(), HashSet::new());
    for (index, suite) in config.suites.iter().enumerate() {
        let endings = endings(suite);
        if endings.is_empty() {
            continue;
        }
        for file in visible_files(&suite.root) {
            owned.extend(companions(planner, index, &file));
            let name = file.as_os_str().as_encoded_bytes();
            if endings.iter().any(|ending| name.ends_with_str(ending)) && is_wanted(&file) {
                candidates.push(file);
            }
        }
    }
    let finding = |file: &PathBuf| {
        let name = name_of(&relative(&config.base, file));
        Finding::about_file(
            &name,
            "this file of expectations belongs to no test; rename it or delete it",
        )
    };
    candidates
        .iter()
        .filter(|file| !owned.contains(*file))
        .map(finding)
        .collect()
}

/// A test that is disabled or excluded still owns its files.
fn companions(planner: &Planner, index: usize, file: &Path) -> Vec<PathBuf> {
    let suite = &planner.config.suites[index];
    let path = relative(&suite.root, file);
    let include = suite.get(&suite.scope(Some(&path)), |keys| &keys.include);
    let mut files = planner.files_of(&Test::new(planner.config, index, path.clone(), None));
    // `a.notes` does not own `a.out`, but any file owns one that has its whole name.
    let could_be_test = include.is_none_or(|globs| globs.is_match(&path));
    let has_whole_name = |companion: &PathBuf| companion.with_extension("") == file;
    files.retain(|companion| companion != file && (could_be_test || has_whole_name(companion)));
    files
}

/// How the names of a suite's sibling or golden files end.
fn endings(suite: &Suite) -> Vec<String> {
    let whole = suite.keys(&suite.scope(None), None, &Keys::default());
    let layers = [&whole]
        .into_iter()
        .chain(suite.overrides().map(|(_, keys)| keys));
    layers
        .flat_map(|keys| suite.format.companion_endings(keys))
        .collect()
}
