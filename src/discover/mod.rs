//! Finding the tests, and choosing among them.

mod shard;
mod walk;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use regex::Regex;

pub use shard::Shard;
pub use walk::{is_included, visible_files};

use crate::config::{Config, Suite};
use crate::lists::{self, Group, List};
use crate::outcome::Failure;
use crate::paths::{name_of, relative, shortened};
use crate::text::{Source, counted, visible_path};

#[derive(Clone, Debug)]
pub struct Test {
    /// Its index in the configuration.
    pub suite: usize,
    /// From the suite's root.
    pub relative: PathBuf,
    /// What reports call it.
    pub name: String,
    pub level: u32,
    /// Why it cannot even be read.
    pub problem: Option<Box<Failure>>,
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

/// Whether some suite's globs call this file a test.
pub fn is_test(config: &Config, file: &Path) -> bool {
    let is_hidden = |path: &Path| {
        path.iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."))
    };
    config.suites.iter().any(|suite| {
        file.strip_prefix(&suite.root)
            .is_ok_and(|path| !is_hidden(path) && is_included(suite, path))
    })
}

/// The number in a folder name such as `regress2`.
pub fn level_of_folder(name: &std::ffi::OsStr) -> Option<u32> {
    name.to_str()?
        .strip_prefix("regress")
        .filter(|n| !n.starts_with('+'))?
        .parse()
        .ok()
}

fn unlisted_level(config: &Config, suite: &Suite, path: &Path) -> u32 {
    let mut levels = config.levels.iter().rev();
    let by_match = levels.find(|(_, level)| {
        level
            .matching
            .as_ref()
            .is_some_and(|globs| globs.is_match(path))
    });
    // Folders above the configuration are no part of the project.
    let root = if config.file.is_some() {
        relative(&config.base, &suite.root)
    } else {
        suite.root.clone()
    };
    let by_folder = || {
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

/// Which of the tests under the configuration's paths are wanted.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub levels: std::ops::RangeInclusive<u32>,
    pub filter: Option<Regex>,
    pub filter_out: Option<Regex>,
    /// lit matches its filters against `suite :: test`.
    pub qualified_names: bool,
}

impl Wanted {
    pub const ALL: Wanted = Wanted {
        levels: 0..=u32::MAX,
        filter: None,
        filter_out: None,
        qualified_names: false,
    };

    fn passes_filters(&self, config: &Config, test: &Test) -> bool {
        let is_match = |regex: &Regex| match self.qualified_names {
            true => regex.is_match(&format!(
                "{} :: {}",
                config.suites[test.suite].name,
                name_of(&test.relative)
            )),
            false => regex.is_match(&test.name),
        };
        self.filter.as_ref().is_none_or(is_match) && !self.filter_out.as_ref().is_some_and(is_match)
    }
}

#[derive(Default)]
pub struct Found {
    /// By level, suite and name.
    pub tests: Vec<Test>,
    /// Files of the wanted levels that look like tests and are in no list.
    pub unlisted: Vec<Test>,
    /// Why there are no tests, when there are none.
    pub why_empty: String,
}

pub fn list_of(config: &Config, suite: &Suite) -> Result<Option<List>> {
    let Some(path) = &suite.list else {
        return Ok(lists::find(&suite.root, &suite.find_list));
    };
    let name = name_of(&relative(&config.base, path));
    let list = Source::read(path, &name)
        .and_then(List::parse)
        .map_err(|failure| {
            anyhow!(
                "{name}:{}: {}",
                failure.place.map_or(1, |place| place.line),
                failure.message
            )
        })?;
    if list.entries.is_empty() && list.groups.is_empty() && list.syntax != lists::Syntax::Plain {
        bail!("{name} lists no test; it needs `REG0_TESTS = ...` or `set(regress_0_tests ...)`");
    }
    Ok(Some(list))
}

pub fn discover(config: &Config, wanted: &Wanted) -> Result<Found> {
    let mut found = Found::default();
    let mut claimed = HashSet::new();
    for index in 0..config.suites.len() {
        search_suite(config, index, &mut found, &mut claimed)?;
    }
    let is_handed = |path: &PathBuf| {
        config
            .handed_to_lit
            .iter()
            .any(|h| path.starts_with(h) || h.starts_with(path))
    };
    if let Some(stray) = config
        .paths
        .iter()
        .find(|path| !claimed.contains(path) && !is_handed(path))
    {
        let shown = shortened(&std::env::current_dir()?, stray);
        let problem = if stray.exists() {
            "is in no suite; check each suite's `root`, `include` and `exclude`"
        } else {
            "does not exist"
        };
        bail!("{} {problem}", visible_path(&shown));
    }

    let all = found.tests.len();
    found
        .tests
        .retain(|test| wanted.passes_filters(config, test));
    let lowest = found.tests.iter().map(|test| test.level).min();
    found
        .tests
        .retain(|test| wanted.levels.contains(&test.level));
    found
        .unlisted
        .retain(|test| wanted.levels.contains(&test.level) && wanted.passes_filters(config, test));
    for tests in [&mut found.tests, &mut found.unlisted] {
        tests
            .sort_unstable_by(|a, b| (a.level, a.suite, &a.name).cmp(&(b.level, b.suite, &b.name)));
    }
    found.why_empty = match lowest {
        Some(lowest) => {
            format!("no test is in the chosen levels; the lowest level with a test is {lowest}")
        }
        None if all > 0 => format!(
            "the filter matches none of {}; change --filter or TEST_REGEX",
            counted(all, "test")
        ),
        None if !found.unlisted.is_empty() => {
            "no file here is in the suite's list; name a file to run it anyway".into()
        }
        None => "no test was found; check each suite's `root` and `include` with `regress config`"
            .into(),
    };
    Ok(found)
}

/// Adds to `claimed` each of the configuration's paths that has to do with this suite.
fn search_suite<'c>(
    config: &'c Config,
    index: usize,
    found: &mut Found,
    claimed: &mut HashSet<&'c PathBuf>,
) -> Result<()> {
    let suite = &config.suites[index];
    let mut starts: Vec<(&Path, Option<&PathBuf>)> = Vec::new();
    for path in &config.paths {
        let inside = path.strip_prefix(&suite.root).ok();
        starts.extend(
            inside
                .or(suite.root.starts_with(path).then_some(Path::new("")))
                .map(|start| (start, Some(path))),
        );
    }
    if config.paths.is_empty() {
        starts.push((Path::new(""), None));
    } else if starts.is_empty() {
        return Ok(());
    }
    if !suite.root.is_dir() {
        bail!(
            "suite `{}`: its `root`, {}, is no folder",
            suite.name,
            visible_path(&suite.root)
        );
    }
    let list = list_of(config, suite)?;
    if list.is_none()
        && suite
            .get(&suite.scope(None), |keys| &keys.include)
            .is_none()
    {
        bail!(
            "suite `{}` does not say which files are tests; add `include`, such as [\"**/*.c\"]",
            suite.name
        );
    }
    let mut listed: HashMap<&Path, &lists::Entry> = HashMap::new();
    for entry in list.iter().flat_map(|list| &list.entries) {
        // A test that is listed twice runs at the lower level.
        let rank = |entry: &lists::Entry| match entry.group {
            Group::Level(level) => level,
            Group::Enabled => 0,
            Group::Disabled => u32::MAX,
        };
        let kept = listed.entry(&entry.path).or_insert(entry);
        if rank(entry) < rank(kept) {
            *kept = entry;
        }
    }
    let test = |path: PathBuf| {
        let level = listed.get(&*path).and_then(|entry| {
            if let Group::Level(level) = entry.group {
                Some(level)
            } else {
                None
            }
        });
        Test::new(config, index, path, level)
    };

    let mut seen = HashSet::new();
    let mut is_new = |path: &Path| starts.len() == 1 || seen.insert(path.to_owned());
    let is_folder = |start: &Path| suite.root.join(start).is_dir();
    for &(file, given) in starts.iter().filter(|(start, _)| !is_folder(start)) {
        let is_test = config.takes_any_named_file
            || listed.contains_key(file)
            || walk::is_included(suite, file);
        if is_test && suite.root.join(file).symlink_metadata().is_ok() {
            claimed.extend(given);
            // `tests/*` names the expected outputs too.
            let is_output =
                config.takes_any_named_file && starts.len() > 1 && walk::is_excluded(suite, file);
            found
                .tests
                .extend((!is_output && is_new(file)).then(|| test(file.to_owned())));
        }
    }
    for &(folder, given) in starts.iter().filter(|(start, _)| is_folder(start)) {
        claimed.extend(given);
        let mut on_disk = HashSet::new();
        for (path, problem) in walk::files(suite, folder)? {
            match listed.get_key_value(&*path) {
                Some((&known, _)) => _ = on_disk.insert(known),
                None if !is_new(&path) => {}
                None if list.is_some() && problem.is_none() => found.unlisted.push(test(path)),
                None => found.tests.push(Test {
                    problem: problem.map(|p| Box::new(Failure::new(p))),
                    ..test(path)
                }),
            }
        }
        let Some(list) = &list else { continue };
        for entry in listed
            .values()
            .filter(|entry| entry.group != Group::Disabled && entry.path.starts_with(folder))
        {
            if walk::is_excluded(suite, &entry.path) || !is_new(&entry.path) {
                continue;
            }
            let is_missing =
                !on_disk.contains(&*entry.path) && !suite.root.join(&entry.path).exists();
            let missing = || {
                list.source
                    .span(entry.range.clone())
                    .failure("this file is listed, but it does not exist")
            };
            found.tests.push(Test {
                problem: is_missing.then(|| Box::new(missing())),
                ..test(entry.path.clone())
            });
        }
    }
    Ok(())
}
