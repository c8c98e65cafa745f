//! A test, and the level that it belongs to.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::paths::{name_of, relative};
use crate::suite::config::Level;
use crate::suite::{Config, Suite};
use crate::text::Problem;

#[derive(Clone, Debug)]
pub struct Test {
    /// Its index in the configuration.
    pub suite: usize,
    /// From the suite's root.
    pub relative: PathBuf,
    /// What reports call it.
    pub name: String,
    pub level: u32,
    /// The arguments of each line of the list that names it, where the list gives any.
    pub listed_args: Vec<Vec<OsString>>,
    /// Why it cannot even be read.
    pub problem: Option<Box<Problem>>,
}

impl Test {
    pub fn new(config: &Config, suite: usize, path: PathBuf, listed_level: Option<u32>) -> Test {
        let own = &config.suites[suite];
        let name = name_of(&relative(&config.base, &own.root.join(&path)));
        let level = listed_level.unwrap_or_else(|| unlisted_level(config, own, &path));
        Test {
            suite,
            relative: path,
            name,
            level,
            listed_args: Vec::new(),
            problem: None,
        }
    }

    /// The names of its suite and of itself, by which its results are known.
    pub fn identity<'a>(&'a self, config: &'a Config) -> (&'a str, &'a str) {
        (&config.suites[self.suite].name, &self.name)
    }

    pub fn path(&self, config: &Config) -> PathBuf {
        config.suites[self.suite].root.join(&self.relative)
    }
}

/// The number in a folder name such as `regress2`.
pub fn level_of_folder(name: &OsStr) -> Option<u32> {
    let number = name.to_str()?.strip_prefix("regress")?;
    number.parse().ok().filter(|_| !number.starts_with('+'))
}

fn unlisted_level(config: &Config, suite: &Suite, path: &Path) -> u32 {
    let matches = |level: &Level| {
        level
            .matching
            .as_ref()
            .is_some_and(|globs| globs.is_match(path))
    };
    let by_match = config.levels.iter().rev().find(|(_, level)| matches(level));
    let by_folder = || {
        // Folders above the configuration are no part of the project.
        let root = match config.file {
            Some(_) => relative(&config.base, &suite.root),
            None => suite.root.clone(),
        };
        root.iter()
            .chain(path.parent()?)
            .rev()
            .find_map(level_of_folder)
    };
    let by_key = || {
        suite
            .get(&suite.scope(Some(path)), |keys| &keys.level)
            .copied()
    };
    by_match
        .map(|(&number, _)| number)
        .or_else(by_folder)
        .or_else(by_key)
        .unwrap_or(0)
}
