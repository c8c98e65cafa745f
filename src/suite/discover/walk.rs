//! The files of a suite that its globs call tests.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::keys::Globs;
use crate::suite::{FILE_NAME, Suite};

pub fn is_excluded(suite: &Suite, path: &Path) -> bool {
    suite
        .get(&suite.scope(Some(path)), |keys| &keys.exclude)
        .is_some_and(|globs| globs.is_match(path))
}

pub fn is_included(suite: &Suite, path: &Path) -> bool {
    let scope = suite.scope(Some(path));
    let matches = |globs: Option<&Globs>| globs.is_some_and(|globs| globs.is_match(path));
    matches(suite.get(&scope, |keys| &keys.include))
        && !path.ends_with(FILE_NAME)
        && !matches(suite.get(&scope, |keys| &keys.exclude))
}

/// The tests below `folders`, from the root. A folder that cannot be read comes with the reason,
/// since the tests in it must not go missing unseen.
pub fn files(suite: &Suite, folders: &[&Path]) -> Vec<(PathBuf, Option<String>)> {
    let mut files = Vec::new();
    let is_worth_entering = folder_filter(suite);
    let from_root = |path: &'_ Path| path.strip_prefix(&suite.root).unwrap_or(path).to_owned();
    let is_wanted = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0
            || !is_hidden
                && (!entry.file_type().is_dir() || is_worth_entering(&from_root(entry.path())))
    };
    let walk = |folder| {
        let entries = WalkDir::new(suite.root.join(folder)).follow_links(true);
        entries.into_iter().filter_entry(is_wanted)
    };
    for entry in folders.iter().flat_map(walk) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.extend(
                Some(from_root(entry.path()))
                    .filter(|path| is_included(suite, path))
                    .map(|path| (path, None)),
            ),
            Err(error) => {
                let (Some(path), Some(cause)) = (error.path(), error.io_error()) else {
                    continue;
                };
                let is_hidden = path
                    .file_name()
                    .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                if !is_hidden && (path.is_dir() || is_included(suite, &from_root(path))) {
                    files.push((from_root(path), Some(format!("cannot read this: {cause}"))));
                }
            }
        }
    }
    files
}

/// Tells the folders that can hold a test, so that a build tree beside the tests costs nothing.
pub fn folder_filter(suite: &Suite) -> impl Fn(&Path) -> bool {
    let whole = suite.scope(None);
    let overridden = suite
        .overrides()
        .filter_map(|(_, keys)| keys.common.include.as_ref());
    let includes = suite
        .get(&whole, |keys| &keys.include)
        .into_iter()
        .chain(overridden)
        .flat_map(Globs::iter);
    let reaches: Vec<(PathBuf, usize)> = includes
        .map(|glob| {
            let parts: Vec<&str> = glob.glob().split('/').collect();
            let fixed = parts
                .iter()
                .take_while(|part| !part.contains(['*', '?', '[', '{', '\\']));
            let depth = if glob.glob().contains("**") {
                usize::MAX
            } else {
                parts.len()
            };
            (fixed.collect(), depth)
        })
        .collect();

    let is_overridden = suite
        .overrides()
        .any(|(_, keys)| keys.common.exclude.is_some());
    let excludes = suite
        .get(&whole, |keys| &keys.exclude)
        .filter(|_| !is_overridden);
    let whole_folders = excludes
        .into_iter()
        .flat_map(Globs::iter)
        .filter_map(|glob| glob.glob().strip_suffix("/**"));
    let excluded = Globs::new(whole_folders).unwrap_or_default();

    move |folder| {
        let reaches_it = |(fixed, depth): &(PathBuf, usize)| {
            (folder.starts_with(fixed) || fixed.starts_with(folder))
                && folder.iter().count() < *depth
        };
        reaches.iter().any(reaches_it) && !excluded.is_match(folder)
    }
}

/// Every file below `folder` that is not hidden, whether it is a test or not.
pub fn visible_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(folder)
        .sort_by(|a, b| a.file_name().cmp(b.file_name()))
        .into_iter()
        .filter_entry(is_visible);
    entries
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .map(DirEntry::into_path)
}
