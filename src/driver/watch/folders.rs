//! Watching the folders that can hold tests, and no others: not `.git`, and no build tree that the
//! suite's globs leave out.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{
    ErrorKind, Event, EventKind, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode,
    Watcher,
};
use walkdir::{DirEntry, WalkDir};

use crate::suite::{Config, folder_filter};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub struct Folders {
    watcher: Box<dyn Watcher>,
    is_polling: bool,
    watched: BTreeSet<PathBuf>,
    sender: Sender<notify::Result<Event>>,
    events: Receiver<notify::Result<Event>>,
}

impl Folders {
    pub fn new() -> notify::Result<Folders> {
        let (sender, events) = mpsc::channel();
        let notified = RecommendedWatcher::new(sender.clone(), settings());
        Ok(Folders {
            is_polling: notified.is_err(),
            watcher: match notified {
                Ok(watcher) => Box::new(watcher),
                Err(_) => polling(&sender)?,
            },
            watched: BTreeSet::new(),
            sender,
            events,
        })
    }

    pub fn contains(&self, folder: &Path) -> bool {
        self.watched.contains(folder)
    }

    /// Starts to watch those of the folders that are new.
    pub fn add(&mut self, folders: Vec<PathBuf>) -> notify::Result<()> {
        for (done, folder) in folders.iter().enumerate() {
            if self.contains(folder) {
                continue;
            }
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => _ = self.watched.insert(folder.clone()),
                // Giving back every watch also leaves some for the user's editor.
                Err(error)
                    if matches!(error.kind, ErrorKind::MaxFilesWatch) && !self.is_polling =>
                {
                    (self.watcher, self.is_polling) = (polling(&self.sender)?, true);
                    let earlier = std::mem::take(&mut self.watched).into_iter();
                    return self.add(earlier.chain(folders[done..].iter().cloned()).collect());
                }
                // It has gone, or it cannot be read, which the run reports.
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// The paths that have changed since the last call. New folders are watched from now on.
    pub fn changes(&mut self, config: &Config) -> notify::Result<HashSet<PathBuf>> {
        let mut changed = HashSet::new();
        for event in self.events.try_iter().flatten() {
            // A folder that is made again under the same name needs a new watch.
            if let EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) = event.kind {
                for path in &event.paths {
                    let below = self.watched.range(path.clone()..);
                    let below = below.take_while(|it| it.starts_with(path));
                    for folder in below.cloned().collect::<Vec<_>>() {
                        _ = self.watcher.unwatch(&folder);
                        self.watched.remove(&folder);
                    }
                }
            }
            changed.extend(event.paths);
        }
        // The files in a watched folder have events of their own.
        changed.retain(|path| !self.contains(path));
        for path in &changed {
            self.add(test_folders(config, path))?;
        }
        Ok(changed)
    }
}

/// The folders that the search for tests enters, from `start` down.
pub fn test_folders(config: &Config, start: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let suites = config.suites.iter();
    for suite in suites.filter(|suite| start.starts_with(&suite.root) && start.is_dir()) {
        let is_worth_entering = folder_filter(suite);
        let is_entered = |entry: &DirEntry| {
            let path = entry.path();
            let from_root = path.strip_prefix(&suite.root).unwrap_or(path);
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            path == suite.root
                || entry.file_type().is_dir() && !is_hidden && is_worth_entering(from_root)
        };
        let entries = WalkDir::new(start).follow_links(true).into_iter();
        let entries = entries.filter_entry(is_entered).flatten();
        folders.extend(entries.map(DirEntry::into_path));
    }
    folders
}

/// Running the tests reads them all, and those events could overflow the system's queue.
fn settings() -> notify::Config {
    notify::Config::default()
        .with_event_kinds(EventKindMask::CORE)
        .with_poll_interval(POLL_INTERVAL)
}

fn polling(sender: &Sender<notify::Result<Event>>) -> notify::Result<Box<dyn Watcher>> {
    eprintln!(
        "the system's limit on watched folders is reached, so regress looks for changes once a \
         second; to watch fewer folders, `exclude` those that hold no tests"
    );
    Ok(Box::new(PollWatcher::new(sender.clone(), settings())?))
}
