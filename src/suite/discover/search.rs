//! The tests of one suite, from its folders and its list.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;

use super::{Found, Test, walk};
use crate::paths::{name_of, relative};
use crate::suite::lists::{Group, List, ListEntry, Syntax, find_list};
use crate::suite::{Config, Suite};
use crate::text::{Problem, Source, visible_path};

pub fn list_of(config: &Config, suite: &Suite) -> Result<Option<List>> {
    let located = |problem: Problem| match problem.span {
        Some(span) => anyhow!("{}:{}: {}", span.source.name, span.line(), problem.message),
        None => anyhow!(problem.message),
    };
    let Some(path) = &suite.list else {
        return find_list(&suite.root, &suite.find_list).map_err(located);
    };
    let name = name_of(&relative(&config.base, path));
    let list = Source::read(path, &name)
        .and_then(List::parse)
        .map_err(located)?;
    if list.groups.is_empty() && list.syntax != Syntax::Plain {
        bail!("{name} lists no test; it needs `REG0_TESTS = ...` or `set(regress_0_tests ...)`");
    }
    Ok(Some(list))
}

/// Adds a suite's tests to `found`, and returns the configuration's paths that have to do with it.
pub fn add_suite<'c>(
    config: &'c Config,
    paths: &'c [PathBuf],
    index: usize,
    found: &mut Found,
) -> Result<Vec<&'c PathBuf>> {
    let suite = &config.suites[index];
    let start_of = |path: &'c PathBuf| match suite.root.starts_with(path) {
        true => Some((Path::new(""), path)),
        false => Some((path.strip_prefix(&suite.root).ok()?, path)),
    };
    let starts: Vec<(&Path, &PathBuf)> = match paths {
        [] => vec![(Path::new(""), &suite.root)],
        paths => paths.iter().filter_map(start_of).collect(),
    };
    if starts.is_empty() {
        return Ok(Vec::new());
    }
    if !suite.root.is_dir() {
        bail!(
            "suite `{}`: its `root`, {}, is not a folder; correct `root` in levels.yaml",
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

    let mut search = Search {
        config,
        index,
        suite,
        list: list.as_ref(),
        listed: list.as_ref().map(by_path).unwrap_or_default(),
        listed_args: list.as_ref().map(args_by_path).unwrap_or_default(),
        seen: (starts.len() > 1).then(HashSet::new),
        found,
    };
    // Files go before folders: one that is named runs even when its folder would leave it out.
    let (folders, mut files): (Vec<_>, Vec<_>) = starts
        .into_iter()
        .partition(|(start, _)| suite.root.join(start).is_dir());
    let places = files.iter().chain(&folders).map(|(start, _)| *start);
    let with_handed = search.add_handed(&places.collect());
    files.retain(|(file, _)| with_handed.contains(file) || search.add_named_file(file));
    search.add_folders(&folders.iter().map(|(folder, _)| *folder).collect_vec());
    Ok(files
        .into_iter()
        .chain(folders)
        .map(|(_, given)| given)
        .collect())
}

/// The path itself and the folders above it, up to the suite's root.
fn places_of(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors()
        .chain(path.has_root().then_some(Path::new("")))
}

/// A test that is listed twice runs at the lower level.
fn by_path(list: &List) -> HashMap<&Path, &ListEntry> {
    let rank = |entry: &ListEntry| (entry.group == Group::Disabled, entry.group.level());
    let mut listed = HashMap::new();
    for entry in &list.entries {
        let kept = listed.entry(&*entry.path).or_insert(entry);
        *kept = std::cmp::min_by_key(*kept, entry, |entry| rank(entry));
    }
    listed
}

/// A path that is listed with several sets of arguments has a run for each.
fn args_by_path(list: &List) -> HashMap<&Path, Vec<Vec<OsString>>> {
    let with_args: HashSet<&Path> = list
        .entries
        .iter()
        .filter(|entry| !entry.args.is_empty())
        .map(|entry| &*entry.path)
        .collect();
    let entries = list
        .entries
        .iter()
        .filter(|entry| with_args.contains(&*entry.path));
    entries
        .map(|entry| (&*entry.path, entry.args.clone()))
        .into_group_map()
}

struct Search<'a> {
    listed_args: HashMap<&'a Path, Vec<Vec<OsString>>>,
    config: &'a Config,
    index: usize,
    suite: &'a Suite,
    list: Option<&'a List>,
    listed: HashMap<&'a Path, &'a ListEntry>,
    /// Kept only when several paths are given, since those may overlap.
    seen: Option<HashSet<PathBuf>>,
    found: &'a mut Found,
}

impl Search<'_> {
    /// `None` when it has been found before.
    fn test(&mut self, path: PathBuf, problem: Option<Problem>) -> Option<Test> {
        if self
            .seen
            .as_mut()
            .is_some_and(|seen| !seen.insert(path.clone()))
        {
            return None;
        }
        let level = self
            .listed
            .get(&*path)
            .and_then(|entry| entry.group.level());
        Some(Test {
            problem: problem.map(Box::new),
            listed_args: self.listed_args.get(&*path).cloned().unwrap_or_default(),
            ..Test::new(self.config, self.index, path, level)
        })
    }

    fn add(&mut self, path: PathBuf, problem: Option<Problem>) {
        let test = self.test(path, problem);
        self.found.tests.extend(test);
    }

    /// Returns those of `starts` that have any.
    fn add_handed<'p>(&mut self, starts: &HashSet<&'p Path>) -> HashSet<&'p Path> {
        let mut with_handed = HashSet::new();
        for test in self.suite.handed.values() {
            let places = places_of(&test.relative).chain([&*test.found_at]);
            let own = places
                .filter_map(|it| starts.get(it).copied())
                .collect_vec();
            if !own.is_empty() {
                self.add(test.relative.clone(), None);
            }
            with_handed.extend(own);
        }
        with_handed
    }

    /// Says whether the file is this suite's.
    fn add_named_file(&mut self, file: &Path) -> bool {
        let takes_any = self.config.takes_any_named_file;
        let is_ours =
            (takes_any || self.listed.contains_key(file) || walk::is_included(self.suite, file))
                && self.suite.root.join(file).symlink_metadata().is_ok();
        // `tests/*` names the expected outputs too.
        let is_output = takes_any && self.seen.is_some() && walk::is_excluded(self.suite, file);
        if is_ours && !is_output {
            self.add(file.to_owned(), None);
        }
        is_ours
    }

    fn add_folders(&mut self, folders: &[&Path]) {
        let mut on_disk = HashSet::new();
        for (path, problem) in walk::files(self.suite, folders) {
            if let Some((&listed, _)) = self.listed.get_key_value(&*path) {
                on_disk.insert(listed);
            } else if self.list.is_some() && problem.is_none() {
                let test = self.test(path, None);
                self.found.unlisted.extend(test);
            } else {
                self.add(path, problem.map(Problem::new));
            }
        }
        let Some(list) = self.list else { return };
        let folders: HashSet<&Path> = folders.iter().copied().collect();
        let is_wanted = |entry: &&ListEntry| {
            entry.group != Group::Disabled
                && places_of(&entry.path).any(|place| folders.contains(place))
                && !walk::is_excluded(self.suite, &entry.path)
        };
        let entries: Vec<&ListEntry> = self.listed.values().copied().filter(is_wanted).collect();
        for ListEntry { path, range, .. } in entries {
            let is_missing = !on_disk.contains(&**path) && !self.suite.root.join(path).exists();
            let missing = || {
                list.source
                    .span(range.clone())
                    .problem("this file is listed, but it does not exist; correct the path, or remove the entry")
            };
            self.add(path.clone(), is_missing.then(missing));
        }
    }
}
