//! Telling the user which files among the tests no suite reads.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::survey::{Tree, is_in_test_folder, may_be_test};
use crate::formats::{Role, such_as};
use crate::paths::extension;
use crate::suite::{Planner, Test, is_test};

const MOST_KINDS: usize = 5;

pub fn notes(tree: &Tree, planner: &Planner, tests: &[Test]) -> Vec<String> {
    let config = planner.config;
    let of_tests = tests.iter().flat_map(|test| planner.files_of(test));
    let read: HashSet<PathBuf> = of_tests
        .chain(config.suites.iter().filter_map(|suite| suite.list.clone()))
        .collect();
    let is_left_out = |file: &&Path| {
        let whole = tree.folder.join(file);
        let is_among_tests = is_in_test_folder(file)
            || config
                .suites
                .iter()
                .any(|suite| whole.starts_with(&suite.root));
        let is_copied = Role::of_file(file) == Some(Role::Exit) && tree.goldens.is_companion(file);
        is_among_tests && !read.contains(&whole) && !is_copied && may_be_test(file, &[])
    };
    let files = tree.files.iter().map(PathBuf::as_path).filter(is_left_out);
    let (orphans, others): (Vec<_>, Vec<_>) =
        files.partition(|file| Role::of_file(file).is_some_and(Role::is_expectation));
    let (included, others): (Vec<_>, Vec<_>) = others
        .into_iter()
        .partition(|file| is_test(config, &tree.folder.join(file)));

    let mut notes = Vec::new();
    let mut note = |noun: &str, files: &[&Path], reason: &str| {
        notes.extend(
            (!files.is_empty()).then(|| format!("left out {}: {reason}", such_as(noun, files))),
        );
    };
    note("file", &included, "a list or a rule leaves them out");
    note(
        "file",
        &orphans,
        "named like expected output, but no test has a matching name",
    );
    let kinds = others
        .into_iter()
        .into_group_map_by(|file| extension(file))
        .into_iter();
    let mut kinds = kinds.sorted_by_key(|(kind, files)| (Reverse(files.len()), *kind));
    let reason = "no sign of being a test";
    for (kind, files) in kinds.by_ref().take(MOST_KINDS) {
        note(&format!(".{kind} file"), &files, reason);
    }
    note(
        "other file",
        &kinds.flat_map(|(_, files)| files).collect_vec(),
        reason,
    );
    notes
}
