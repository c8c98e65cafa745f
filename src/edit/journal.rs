//! The lock that lets one command edit at a time, and the logs of edits that are not yet proven.
//!
//! Each change is logged before it is made, and deleting the log is what keeps it. So a log whose
//! command has gone lists exactly what must be taken back.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::atomic::remove_drafts;
use super::change::Change;
use crate::exec::{Busy, Lock, Workspace};
use crate::formats::Refusal;
use crate::paths::{parent, real};
use crate::suite::Config;
use crate::text::visible_path;

const FOLDER: &str = "journal";
const CLAIMS: &str = ".regress-lock";

/// While it exists, no other command edits the project.
pub struct Journal {
    folder: PathBuf,
    logs_made: AtomicU64,
    _locks: Vec<Lock>,
}

/// Changes that are kept or taken back together.
pub struct Log<'a> {
    pub(super) config: &'a Config,
    path: PathBuf,
    /// The length of its whole records.
    length: Mutex<u64>,
    /// A failed attempt could not be taken back, so the log must not be kept.
    pub(super) is_broken: AtomicBool,
}

impl Journal {
    /// Waits for other editing commands. Look for the tests only afterwards.
    pub fn lock(config: &Config, workspace: &Workspace) -> Result<Journal> {
        // With --preset, commands that start in different folders may share a list.
        let with_lists = config.suites.iter();
        let with_lists = with_lists.filter(|it| it.list.is_some() || !it.find_list.is_empty());
        let folders = with_lists.map(|suite| &suite.root).chain([&config.home]);
        let folders = folders.filter(|it| it.is_dir()).map(|it| real(it));
        let lock = |folder: PathBuf| wait_for_lock(&folder);
        let journal = Journal {
            folder: workspace.state.join(FOLDER),
            logs_made: AtomicU64::new(0),
            _locks: folders.sorted().dedup().map(lock).try_collect()?,
        };
        take_back_all(config, &config.home, &journal.folder)?;
        Ok(journal)
    }

    /// Keeps the changes that `work` logs only if it succeeds.
    pub(super) fn all_or_nothing<T>(
        &self,
        config: &Config,
        work: impl FnOnce(&Log) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let number = self.logs_made.fetch_add(1, Relaxed);
        let log = Log {
            config,
            path: self.folder.join(format!("{number:012}")),
            length: Mutex::new(0),
            is_broken: AtomicBool::new(false),
        };
        let mut result = work(&log);
        if result.is_ok() && log.is_broken.load(Relaxed) {
            result = Err("the edit of another test could not be undone, so all were given up; run the command again".into());
        }
        let ended = match &result {
            _ if !log.path.exists() => Ok(()),
            Ok(_) => fs::remove_file(&log.path),
            Err(_) => take_back(config, &config.home, &log.path),
        };
        ended.map_err(|error| {
            format!("its edit is unfinished, and the next command will take it back: {error}")
        })?;
        result
    }
}

impl Log<'_> {
    pub(super) fn record(&self, change: &Change) -> io::Result<()> {
        let record = change.encode(&self.config.home);
        let mut length = self.length.lock().unwrap();
        fs::create_dir_all(parent(&self.path))?;
        let mut options = File::options();
        let file = options.write(true).create(true).open(&self.path)?;
        file.write_all_at(&record, *length)
            .inspect_err(|_| _ = file.set_len(*length))?;
        *length += record.len() as u64;
        Ok(())
    }
}

/// Takes back what a killed command left unproven. With nothing to do, it only looks for a folder.
pub fn recover(config: &Config) -> Result<()> {
    let user = rustix::process::geteuid().as_raw();
    // With --preset, the home of the killed command was the folder that it started in.
    for home in config.home.ancestors() {
        let folder = Workspace::planned(home).state.join(FOLDER);
        let is_ours = |metadata: fs::Metadata| metadata.is_dir() && metadata.uid() == user;
        if folder.symlink_metadata().is_ok_and(is_ours)
            && !logs_in(&folder).is_empty()
            && let Ok(_lock) = lock_unless_in_use(home)?
        {
            take_back_all(config, home, &folder)?;
        }
    }
    Ok(())
}

/// Locking the folder itself needs no file, and also keeps out other users, whose state lies elsewhere.
fn wait_for_lock(folder: &Path) -> Result<Lock> {
    let mut has_told = false;
    loop {
        let Busy { foreign_claim } = match lock_unless_in_use(folder)? {
            Ok(lock) => return Ok(lock),
            Err(busy) => busy,
        };
        if !std::mem::replace(&mut has_told, true) {
            let advice = foreign_claim.map(|claim| {
                let claim = visible_path(&claim);
                format!(" from another machine; if that command has ended, delete {claim}")
            });
            _ = writeln!(
                io::stderr(),
                "waiting for another regress command that is editing {}{}",
                visible_path(folder),
                advice.unwrap_or_default()
            );
        }
    }
}

/// A process that has just been killed holds its lock for a moment longer.
fn lock_unless_in_use(folder: &Path) -> Result<Result<Lock, Busy>> {
    let try_once = || {
        let lock = File::open(folder).and_then(|it| Lock::try_take(it, &folder.join(CLAIMS)));
        lock.with_context(|| {
            format!(
                "cannot lock {} against other edits; check that you may read and write it",
                visible_path(folder)
            )
        })
    };
    // Two processes that pause equally long could keep stepping back for each other.
    let pause = Duration::from_millis(10 + u64::from(std::process::id() % 7));
    for _ in 0..20 {
        if let Ok(lock) = try_once()? {
            return Ok(Ok(lock));
        }
        std::thread::sleep(pause);
    }
    try_once()
}

/// Oldest first.
fn logs_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).sorted().collect()
}

fn take_back_all(config: &Config, home: &Path, folder: &Path) -> Result<()> {
    for log in logs_in(folder).iter().rev() {
        let changes = changes_in(config, home, log)?;
        let written = changes.iter().flat_map(Change::paths).map(real);
        for folder in written.map(|path| parent(&path).to_owned()).unique() {
            remove_drafts(&folder);
        }
        take_back(config, home, log).context(
            "cannot take back an edit that an earlier command left unfinished; \
 make the file writable, and run this command again",
        )?;
    }
    Ok(())
}

fn take_back(config: &Config, home: &Path, log: &Path) -> io::Result<()> {
    for change in changes_in(config, home, log)?.iter().rev() {
        change.undo().map_err(|error| {
            let name = config.name_of(change.paths()[0]);
            io::Error::other(format!("cannot restore {name}: {error}"))
        })?;
    }
    fs::remove_file(log)
}

/// A log may have come with a checkout, so it is trusted with no file outside the project.
fn changes_in(config: &Config, home: &Path, log: &Path) -> io::Result<Vec<Change>> {
    let records = fs::read(log)?;
    let mut rest = &records[..];
    let changes = std::iter::from_fn(|| Change::decode(&mut rest, home)).collect_vec();
    let roots = config.suites.iter().map(|suite| &*suite.root);
    let folders = roots.chain([home]).map(real).collect_vec();
    let is_outside = |path: &&Path| {
        let place = real(parent(path));
        !folders.iter().any(|folder| place.starts_with(folder))
    };
    match changes.iter().flat_map(Change::paths).find(is_outside) {
        Some(path) => Err(io::Error::other(format!(
            "{} holds an unfinished edit of {}, which is in none of these suites; \
             run `regress list` on its suite to take the edit back",
            visible_path(log),
            visible_path(path)
        ))),
        None => Ok(changes),
    }
}
