//! A stand-in for the project's folder, so that what tests write does not end up in the real one.
//!
//! Every path has its place below `top`, so relative paths lead where they did. It starts as a link
//! to the real one, and is replaced by a copy if it belongs to the project or a link there leads to it.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::survey::is_named_like_build;
use crate::exec::is_executable;
use crate::paths::{normalized, parent, real};
use crate::text::visible_path;

/// A build can be far too large to copy. What lies past these limits stays a link.
const MOST_ENTRIES: usize = 30_000;
const MOST_BYTES: u64 = 256 << 20;
/// What these hold means something only in its own place.
const SYSTEM_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];

pub struct Mirror {
    project: PathBuf,
    top: PathBuf,
    /// The real folders that have a folder of their own here, and not a link.
    opened: HashSet<PathBuf>,
    entries: usize,
}

impl Mirror {
    /// Fills the empty folder `top`, and returns the stand-in. All paths are absolute.
    pub fn make(project: &Path, tests: &[PathBuf], top: &Path) -> Result<PathBuf> {
        let mut mirror = Mirror {
            project: real(project),
            top: real(top),
            opened: HashSet::new(),
            entries: 0,
        };
        let test_folders: HashSet<_> = tests.iter().map(|test| real(parent(test))).collect();
        let files =
            (mirror.make_folders(&test_folders)).context("cannot copy the project to try it")?;
        // Tests are most likely to write beside themselves.
        let by_urgency = files
            .into_iter()
            .sorted_by_cached_key(|(file, size)| (!test_folders.contains(parent(file)), *size));
        let mut room = MOST_BYTES;
        for (file, size) in by_urgency {
            if let Some(rest) = room.checked_sub(size) {
                room = rest;
                let failed = || format!("cannot write a copy of {} to try it", visible_path(&file));
                mirror.copy(&file).with_context(failed)?;
            }
        }
        Ok(mirror.place_of(&mirror.project))
    }

    fn place_of(&self, path: &Path) -> PathBuf {
        self.top.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// Goes breadth first, and returns the files that it finds, with their sizes.
    fn make_folders(&mut self, test_folders: &HashSet<PathBuf>) -> io::Result<Vec<(PathBuf, u64)>> {
        let starts = test_folders
            .iter()
            .sorted()
            .chain([&self.project])
            .cloned()
            .collect_vec();
        starts.iter().try_for_each(|folder| self.open(folder))?;
        let builds_beside = entries_of(parent(&self.project)).filter(|it| is_named_like_build(it));
        let mut queue: VecDeque<_> = starts.into_iter().chain(builds_beside).collect();
        let (mut seen, mut files) = (HashSet::new(), Vec::new());
        while let Some(path) = queue.pop_front() {
            if !(self.may_copy(&path) && parent(&path).is_dir() && seen.insert(path.clone())) {
                continue;
            }
            // Also for the target of a dangling link, which a test may create.
            self.open(parent(&path))?;
            let Ok(metadata) = path.symlink_metadata() else {
                continue;
            };
            if metadata.is_symlink() {
                let target = normalized(&parent(&path).join(fs::read_link(&path)?));
                let target = real(parent(&target)).join(target.file_name().unwrap_or_default());
                symlink(self.place_of(&target), self.unlinked(&path)?)?;
                queue.push_back(target);
            } else if metadata.is_file() {
                files.push((path, metadata.len()));
            } else if metadata.is_dir()
                && (self.entries < MOST_ENTRIES || self.opened.contains(&path))
            {
                self.open(&path)?;
                queue.extend(entries_of(&path));
            }
        }
        Ok(files)
    }

    fn may_copy(&self, path: &Path) -> bool {
        let is_above = self.project.starts_with(path) && self.project != path;
        // An installed program must stay where it is, to find its libraries.
        let is_installed = !path.starts_with(&self.project) && is_executable(path);
        !(is_above
            || is_installed
            || path.starts_with(&self.top)
            || path.ends_with(".git")
            || SYSTEM_FOLDERS
                .iter()
                .any(|it| path.starts_with(it) && !self.project.starts_with(it)))
    }

    /// Replaces the link to `folder`, and to each folder above it, by a folder of links. Only then
    /// may anything in it be changed.
    fn open(&mut self, folder: &Path) -> io::Result<()> {
        if !self.opened.insert(folder.to_owned()) {
            return Ok(());
        }
        folder.parent().map_or(Ok(()), |above| self.open(above))?;
        fs::create_dir_all(self.unlinked(folder)?)?;
        for entry in entries_of(folder) {
            symlink(&entry, self.place_of(&entry))?;
            self.entries += 1;
        }
        Ok(())
    }

    /// The place of `path`, cleared of its link.
    fn unlinked(&self, path: &Path) -> io::Result<PathBuf> {
        let place = self.place_of(path);
        if place.is_symlink() {
            fs::remove_file(&place)?;
        }
        Ok(place)
    }

    fn copy(&self, file: &Path) -> io::Result<()> {
        let Ok(original) = File::open(file) else {
            return Ok(());
        };
        let place = self.unlinked(file)?;
        fs::copy(file, &place)?;
        // Otherwise `make` would take the whole build for stale.
        File::open(place)?.set_modified(original.metadata()?.modified()?)
    }
}

fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}
