//! The suite that takes a new file, and where in it the file goes.

use std::path::{Path, PathBuf};

use crate::edit::relevel::{folder_name, in_level_folder, level_folder};
use crate::formats::Refusal;
use crate::paths::common_folder;
use crate::suite::{Config, Suite, Test, is_included};

/// The suite, and the path in it at which the file is tried out.
pub fn first_place(
    config: &Config,
    tests: &[Test],
    file: &Path,
) -> Result<(usize, PathBuf), Refusal> {
    let place_in = |(index, suite): (usize, &Suite)| {
        let others = tests
            .iter()
            .filter(|test| test.suite == index && test.path(config) != file);
        let others: Vec<&Path> = others.map(|test| &*test.relative).collect();
        let takes_all = suite
            .get(&suite.scope(None), |keys| &keys.include)
            .is_none();
        let mut paths = candidates(suite, &others, file)?;
        Some((
            index,
            paths.find(|path| takes_all || is_included(suite, path))?,
        ))
    };
    let mut places: Vec<_> = config
        .suites
        .iter()
        .enumerate()
        .filter_map(place_in)
        .collect();
    let is_home = |(suite, _): &(usize, PathBuf)| file.starts_with(&config.suites[*suite].root);
    if places.iter().any(is_home) {
        places.retain(is_home);
    }
    match places.pop() {
        None => Err("no suite's `include` matches a file of this name".into()),
        Some(only) if places.is_empty() => Ok(only),
        Some(_) => Err("several suites could take it; choose one with --suite".into()),
    }
}

/// Best first: a level's folder if the suite has those, else where it is, else among the others.
fn candidates(
    suite: &Suite,
    others: &[&Path],
    file: &Path,
) -> Option<impl Iterator<Item = PathBuf>> {
    let name = Path::new(file.file_name()?);
    let inside = file.strip_prefix(&suite.root).ok().map(Path::to_owned);
    let lowest = others.iter().find_map(|path| level_folder(path));
    let is_new_suite = others.is_empty() && suite.format.traits().has_level_folders;
    let paths = [
        inside.clone().filter(|path| level_folder(path).is_some()),
        lowest.and_then(|folder| in_level_folder(&folder.join(name), 0)),
        is_new_suite.then(|| folder_name(0).join(name)),
        inside,
        Some(common_folder(others).join(name)),
        others.first().map(|path| path.with_file_name(name)),
        Some(folder_name(0).join(name)),
    ];
    Some(paths.into_iter().flatten())
}
