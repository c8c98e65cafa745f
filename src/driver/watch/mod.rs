//! `--watch`: a new pass whenever a test, the configuration or the binary changes.

mod folders;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use folders::{Folders, test_folders};
use itertools::Itertools;

use super::resume::has_changed;
use super::{Request, run};
use crate::exec::interrupt::Interrupted;
use crate::exec::{Workspace, with_libraries};
use crate::paths::{parent, shortened};
use crate::suite::{Config, Planner, Test, Wanted, discover, inputs_of, is_test, list_of};
use crate::text::{visible, visible_path};

/// A save or a link step is several changes; the pass starts when they have stopped for this long.
const QUIET: Duration = Duration::from_millis(150);
const CANNOT_WATCH: &str = "cannot watch the tests for changes; run regress without --watch";

pub fn watch(request: &Request) -> Result<u8> {
    let mut folders = Folders::new().context(CANNOT_WATCH)?;
    let (mut request, mut programs) = (request.clone(), BTreeSet::new());
    let (mut config, mut wanted) = request.target.load()?;
    let mut written_by_tests = HashSet::new();
    loop {
        for suite in &config.suites {
            let watching = folders.add(test_folders(&config, &suite.root));
            watching.context(CANNOT_WATCH)?;
        }
        let is_first = request.changed.is_empty();
        // The clock that stamps files lags behind ours.
        let started = SystemTime::now() - if is_first { Duration::ZERO } else { QUIET / 3 };
        match run(&request) {
            Ok(ended) => programs.extend(with_libraries(&ended.programs, &ended.library_path)),
            Err(error) if is_first || error.is::<std::io::Error>() || error.is::<Interrupted>() => {
                return Err(error);
            }
            // The next save or build may mend it.
            Err(error) => eprintln!("error: {}", visible(&format!("{error:#}"))),
        }
        (config, wanted) = request.target.load().unwrap_or((config, wanted));
        // What a test builds in its scratch folder is no program under test.
        let state = Workspace::planned(&config.home).state.clone();
        programs.retain(|program| !program.starts_with(&state));
        let inputs = Inputs::new(&config, &wanted, &programs, &folders);
        let stamps = inputs.polled.iter().map(|file| stamp(file)).collect();
        let meanwhile: HashSet<PathBuf> = inputs
            .polled
            .iter()
            .filter(|file| file.exists() && has_changed(file, started))
            .cloned()
            .collect();
        // A file that changes during two runs in a row is one that the tests write.
        let news = meanwhile
            .iter()
            .filter(|file| programs.contains(*file) || !written_by_tests.contains(*file))
            .cloned()
            .collect();
        written_by_tests = meanwhile;
        request.changed = inputs.wait_for_change(&mut folders, stamps, news)?;
        if let Some(first) = request.changed.iter().min() {
            eprintln!(
                "\n{} has changed",
                visible_path(&shortened(&config.base, first))
            );
        }
    }
}

/// The files that a pass depends on.
struct Inputs<'a> {
    config: &'a Config,
    /// In a watched folder, from which events come.
    notified: BTreeSet<PathBuf>,
    /// The others are looked at again and again, since a build may remove their very folder.
    polled: Vec<PathBuf>,
}

impl<'a> Inputs<'a> {
    fn new(
        config: &'a Config,
        wanted: &Wanted,
        programs: &BTreeSet<PathBuf>,
        folders: &Folders,
    ) -> Inputs<'a> {
        let workspace = Workspace::planned(&config.home);
        let planner = Planner::new(config, &workspace);
        let tests = discover(config, &Wanted::ALL).unwrap_or_default().tests;
        let of_tests = tests.iter().map(|test| planner.files_of(test));
        let is_notified = |file: &PathBuf| !file.is_symlink() && folders.contains(parent(file));
        let (notified, others): (_, BTreeSet<_>) = of_tests.flatten().partition(is_notified);
        let is_selected = |test: &&Test| wanted.levels.contains(&test.level);
        let used = inputs_of(&planner, tests.iter().filter(is_selected)).into_iter();
        let used = used
            .filter(|file| {
                !BTreeSet::contains(&notified, file) && !file.starts_with(&workspace.state)
            })
            .collect_vec();
        let lists = config.suites.iter().filter_map(|suite| {
            suite
                .list
                .clone()
                .or_else(|| Some(list_of(config, suite).ok()??.source.path.clone()))
        });
        let roots = config.suites.iter().map(|suite| &suite.root);
        let polled = config
            .file
            .iter()
            // A root that has gone may come back.
            .chain(roots.filter(|root| !root.exists()))
            .chain(programs)
            .cloned()
            .chain(lists)
            .chain(others)
            .chain(used)
            .unique();
        Inputs {
            config,
            notified,
            polled: polled.collect(),
        }
    }

    /// Returns when some file has changed, and nothing more has for a moment. `stamps` are those of the
    /// polled files, and `changed` has changed already.
    fn wait_for_change(
        &self,
        folders: &mut Folders,
        mut stamps: Vec<Option<Stamp>>,
        mut changed: HashSet<PathBuf>,
    ) -> Result<HashSet<PathBuf>> {
        eprintln!("watching for changes; Ctrl-C ends it");
        loop {
            std::thread::sleep(QUIET);
            let paths = folders.changes(self.config).context(CANNOT_WATCH)?;
            let mut news: Vec<PathBuf> = paths.into_iter().filter(|it| self.matters(it)).collect();
            for (file, old) in self.polled.iter().zip(&mut stamps) {
                let now = stamp(file);
                news.extend((std::mem::replace(old, now) != now).then(|| file.clone()));
            }
            if news.is_empty() && !changed.is_empty() {
                return Ok(changed);
            }
            changed.extend(news);
        }
    }

    /// A folder that is moved in or out gives no event for the tests in it.
    fn matters(&self, path: &Path) -> bool {
        let next_known = self.notified.range(path.to_owned()..).next();
        match path.is_dir() {
            true => (test_folders(self.config, path).into_iter())
                .flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten())
                .map(|entry| entry.path())
                .any(|it| {
                    is_test(self.config, &it) && !self.notified.contains(&it) && it.is_file()
                }),
            false => {
                is_test(self.config, path) || next_known.is_some_and(|it| it.starts_with(path))
            }
        }
    }
}

/// It differs after any change to the file, or to the link that leads to it.
type Stamp = (u64, u64, i64, i64);

fn stamp(file: &Path) -> Option<Stamp> {
    let file = fs::metadata(file).ok()?;
    Some((file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
}
