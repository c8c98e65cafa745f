//! `--watch`: a new pass whenever a test, the configuration or the binary changes.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{
    Receiver, {self},
};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use notify::{Event, RecursiveMode, Watcher};

use super::resume::has_changed;
use super::{Request, run};
use crate::exec::interrupt::Interrupted;
use crate::exec::{Workspace, with_libraries};
use crate::paths::shortened;
use crate::suite::{Config, Planner, Wanted, discover, is_test, list_of, visible_files};
use crate::text::{visible, visible_path};

/// A save or a link step is several changes; the pass starts when they have stopped for this long.
const QUIET: Duration = Duration::from_millis(150);

pub fn watch(request: &Request) -> Result<u8> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).context("cannot watch for changes")?;
    let (mut request, mut programs) = (request.clone(), BTreeSet::new());
    let (mut config, _) = request.target.load()?;
    loop {
        for root in config
            .suites
            .iter()
            .map(|suite| &suite.root)
            .filter(|it| it.is_dir())
        {
            let watching = watcher.watch(root, RecursiveMode::Recursive);
            watching.with_context(|| format!("cannot watch {}", visible_path(root)))?;
        }
        let (started, is_first) = (SystemTime::now(), request.changed.is_empty());
        match run(&request) {
            Ok(ended) => programs.extend(with_libraries(&ended.programs, &ended.library_path)),
            Err(error) if is_first || error.is::<std::io::Error>() || error.is::<Interrupted>() => {
                return Err(error);
            }
            // The next save or build may mend it.
            Err(error) => eprintln!("error: {}", visible(&format!("{error:#}"))),
        }
        config = request.target.load().map_or(config, |(config, _)| config);
        // What a test builds in its scratch folder is no program under test.
        let state = Workspace::planned(&config.home).state.clone();
        programs.retain(|program| !program.starts_with(&state));
        request.changed = Inputs::new(&config, &programs).wait_for_change(&events, started);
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
    /// In a suite's folder, from which events come.
    notified: BTreeSet<PathBuf>,
    /// The others are looked at again and again, since a build may remove their very folder.
    polled: Vec<PathBuf>,
}

impl<'a> Inputs<'a> {
    fn new(config: &'a Config, programs: &BTreeSet<PathBuf>) -> Inputs<'a> {
        let workspace = Workspace::planned(&config.home);
        let planner = Planner::new(config, &workspace);
        let tests = discover(config, &Wanted::ALL).unwrap_or_default().tests;
        let of_tests = tests.iter().map(|test| planner.files_of(test));
        let is_notified = |file: &PathBuf| {
            !file.is_symlink()
                && config
                    .suites
                    .iter()
                    .any(|suite| file.starts_with(&suite.root))
        };
        let (notified, others): (_, BTreeSet<_>) = of_tests.flatten().partition(is_notified);
        let lists = config.suites.iter().filter_map(|suite| {
            suite
                .list
                .clone()
                .or_else(|| Some(list_of(config, suite).ok()??.source.path.clone()))
        });
        let polled = config
            .file
            .iter()
            .chain(programs)
            .cloned()
            .chain(lists)
            .chain(others);
        Inputs {
            config,
            notified,
            polled: polled.collect(),
        }
    }

    /// The files that have changed since `since`.
    fn wait_for_change(
        &self,
        events: &Receiver<notify::Result<Event>>,
        since: SystemTime,
    ) -> HashSet<PathBuf> {
        let mut stamps: Vec<_> = self.polled.iter().map(|file| stamp(file)).collect();
        let during_pass = self
            .polled
            .iter()
            .filter(|it| it.exists() && has_changed(it, since));
        let mut changed: HashSet<PathBuf> = during_pass.cloned().collect();
        eprintln!("watching for changes; Ctrl-C ends it");
        loop {
            std::thread::sleep(QUIET);
            let writes = events
                .try_iter()
                .flatten()
                .filter(|event| !event.kind.is_access());
            let paths: HashSet<PathBuf> = writes.flat_map(|event| event.paths).collect();
            let mut news: Vec<PathBuf> = paths.into_iter().filter(|it| self.matters(it)).collect();
            for (file, old) in self.polled.iter().zip(&mut stamps) {
                let now = stamp(file);
                news.extend((std::mem::replace(old, now) != now).then(|| file.clone()));
            }
            if news.is_empty() && !changed.is_empty() {
                return changed;
            }
            changed.extend(news);
        }
    }

    /// A folder that is moved in or out gives no event for the tests in it.
    fn matters(&self, path: &Path) -> bool {
        let next_known = self.notified.range(path.to_owned()..).next();
        match path.is_dir() {
            true => visible_files(path)
                .any(|it| is_test(self.config, &it) && !self.notified.contains(&it)),
            false => {
                is_test(self.config, path) || next_known.is_some_and(|it| it.starts_with(path))
            }
        }
    }
}

/// It differs after any change to the file, or to the link that leads to it.
fn stamp(file: &Path) -> Option<(u64, u64, i64, i64)> {
    let file = fs::metadata(file).ok()?;
    Some((file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
}
