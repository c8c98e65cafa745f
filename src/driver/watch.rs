//! `--watch`: a new pass whenever a test, the configuration or the binary changes.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use notify::{RecursiveMode, Watcher};

use super::resume::has_changed;
use super::{Request, run};
use crate::config::Config;
use crate::discover::{Wanted, discover, is_test, list_of};
use crate::paths::shortened;
use crate::process::{interrupt, with_libraries};
use crate::run::Engine;
use crate::text::visible_path;
use crate::workspace::Workspace;

/// A save or a link step is several events; the pass starts when they have stopped.
const QUIET: Duration = Duration::from_millis(150);

pub fn watch(request: &Request) -> Result<u8> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).context("cannot watch for changes")?;
    let (mut request, mut binary) = (request.clone(), BTreeSet::new());
    let (mut config, _) = request.target.load()?;
    for is_first in (0..).map(|number| number == 0) {
        for suite in &config.suites {
            watcher
                .watch(&suite.root, RecursiveMode::Recursive)
                .with_context(|| format!("cannot watch {}", visible_path(&suite.root)))?;
        }
        let started = SystemTime::now();
        match run(&request) {
            Ok(ended) => {
                let files = with_libraries(&ended.programs, &ended.library_path);
                binary.extend(
                    files
                        .iter()
                        .filter_map(|file| file.canonicalize().ok())
                        .chain(files.clone()),
                );
            }
            Err(error) if is_first || error.is::<std::io::Error>() => return Err(error),
            // The next save or build may mend it.
            Err(error) => eprintln!("error: {error:#}"),
        }
        config = request.target.load().map_or(config, |(config, _)| config);

        let files: HashSet<PathBuf> = binary.iter().cloned().chain(files_of(&config)).collect();
        let is_covered = |folder: &Path| {
            config
                .suites
                .iter()
                .any(|suite| folder.starts_with(&suite.root))
        };
        for folder in files
            .iter()
            .filter_map(|file| file.parent())
            .filter(|folder| !is_covered(folder))
            .collect::<HashSet<_>>()
        {
            _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        // Until the pass had run, nobody knew that these were to be watched.
        request.changed = binary
            .iter()
            .filter(|file| file.exists() && has_changed(file, started))
            .cloned()
            .collect();
        if !interrupt::happened() {
            eprintln!("watching for changes; Ctrl-C ends it");
        }
        wait(&events, &mut request.changed, |file| {
            files.contains(file) || is_test(&config, file)
        });
        if let Some(status) = interrupt::exit_status() {
            return Ok(status);
        }
        let first = request
            .changed
            .iter()
            .min()
            .map(|file| shortened(&config.base, file))
            .unwrap_or_default();
        eprintln!("\n{} has changed", visible_path(&first));
    }
    Ok(0)
}

/// The configuration, the lists, and the siblings and golden files of the tests.
fn files_of(config: &Config) -> Vec<PathBuf> {
    let workspace = Workspace::planned(&config.home);
    let engine = Engine::new(config, &workspace);
    let tests = discover(config, &Wanted::ALL)
        .map(|found| found.tests)
        .unwrap_or_default();
    let lists = config
        .suites
        .iter()
        .filter_map(|suite| Some(list_of(config, suite).ok()??.source.path.clone()));
    let of_tests = tests.iter().flat_map(|test| {
        engine
            .companions(test)
            .into_iter()
            .chain([test.path(config)])
    });
    config
        .file
        .iter()
        .cloned()
        .chain(lists)
        .chain(of_tests)
        .collect()
}

fn wait(
    events: &Receiver<notify::Result<notify::Event>>,
    changed: &mut HashSet<PathBuf>,
    matters: impl Fn(&Path) -> bool,
) {
    let mut last_change = std::time::Instant::now();
    while !interrupt::happened() && (changed.is_empty() || last_change.elapsed() < QUIET) {
        if let Ok(Ok(event)) = events.recv_timeout(QUIET / 3)
            && !event.kind.is_access()
        {
            for path in event.paths.into_iter().filter(|path| matters(path)) {
                changed.insert(path);
                last_change = std::time::Instant::now();
            }
        }
    }
}
