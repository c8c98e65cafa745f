//! The suite that takes a new file, and where in it the file goes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::edit::mover::{folder_name, in_level_folder, level_folder};
use crate::formats::Refusal;
use crate::paths::{common_folder, parent};
use crate::suite::{Config, Suite, Test, is_included};

/// How a suite arranges the tests that it has. Paths start at its root.
pub struct Layout {
    /// The folder of level 0, if the suite has level folders.
    pub level_folder: Option<PathBuf>,
    /// The folder that holds all tests, and that of the first. A new suite has neither.
    folders: Vec<PathBuf>,
}

/// One for each suite. The `new` files do not count.
pub fn layouts(config: &Config, tests: &[Test], new: &[PathBuf]) -> Vec<Layout> {
    let new: HashSet<&PathBuf> = new.iter().collect();
    let layout = |(index, suite): (usize, &Suite)| {
        let own = tests.iter().filter(|test| test.suite == index);
        let old = own.filter(|test| !new.contains(&test.path(config)));
        let old = old.map(|test| &*test.relative).collect_vec();
        let lowest = old.iter().find_map(|path| level_folder(path));
        let lowest = lowest.and_then(|folder| in_level_folder(&folder.join("test"), 0));
        let still_empty = Some(folder_name(0)).filter(|it| suite.root.join(it).is_dir());
        let folders = old
            .first()
            .map(|first| [common_folder(&old), parent(first)]);
        Layout {
            level_folder: lowest.map(|it| parent(&it).to_owned()).or(still_empty),
            folders: folders.into_iter().flatten().map(Path::to_owned).collect(),
        }
    };
    config.suites.iter().enumerate().map(layout).collect()
}

/// The suite, and the path in it at which the file is tried out.
pub fn first_place(
    config: &Config,
    layouts: &[Layout],
    file: &Path,
) -> Result<(usize, PathBuf), Refusal> {
    let place_in = |(index, suite): (usize, &Suite)| {
        let takes_all = suite
            .get(&suite.scope(None), |keys| &keys.include)
            .is_none();
        let mut paths = candidates(suite, &layouts[index], file)?;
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
        None => Err(
            "no suite's `include` matches a file of this name; rename it, or extend `include`"
                .into(),
        ),
        Some(only) if places.is_empty() => Ok(only),
        Some(_) => Err("several suites could take it; choose one with --suite".into()),
    }
}

/// Best first: a level's folder if the suite has those, else where it is, else among the others.
fn candidates(
    suite: &Suite,
    layout: &Layout,
    file: &Path,
) -> Option<impl Iterator<Item = PathBuf>> {
    let name = Path::new(file.file_name()?);
    let inside = file.strip_prefix(&suite.root).ok().map(Path::to_owned);
    let starts_level_folders = layout.folders.is_empty() && suite.format.traits().has_level_folders;
    let best = [
        inside.clone().filter(|path| level_folder(path).is_some()),
        layout.level_folder.as_ref().map(|folder| folder.join(name)),
        inside,
        starts_level_folders.then(|| folder_name(0).join(name)),
    ];
    let among_others = layout.folders.iter().map(move |folder| folder.join(name));
    let last = [name.to_owned(), folder_name(0).join(name)];
    Some(best.into_iter().flatten().chain(among_others).chain(last))
}
