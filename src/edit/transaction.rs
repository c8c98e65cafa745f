//! Every write to a suite goes through here, so that it stays inside and can be taken back.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::{fs, io};

use rustix::fs::{Access, access};

use super::atomic::replace_file;
use super::change::Change;
use super::journal::Log;
use crate::formats::Refusal;
use crate::paths::{name_of, real, relative};
use crate::text::{Edit, Snapshot};

/// One thread must not clear away an empty folder that another is about to fill.
static FOLDERS: Mutex<()> = Mutex::new(());

/// The changes that are made for one test, or for one list.
pub struct Transaction<'a> {
    log: &'a Log<'a>,
    root: &'a Path,
    done: Vec<Change>,
}

impl Log<'_> {
    /// If `work` fails, its changes to the suite are taken back, and the log's others stay.
    pub(super) fn attempt<T>(
        &self,
        suite: usize,
        work: impl FnOnce(&mut Transaction) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut transaction = Transaction {
            log: self,
            root: &self.config.suites[suite].root,
            done: Vec::new(),
        };
        let result = work(&mut transaction);
        if result.is_err() {
            let _clearing = FOLDERS.lock().unwrap();
            let mut changes = transaction.done.iter().rev();
            if changes.try_for_each(Change::undo).is_err() {
                self.is_broken.store(true, Relaxed);
            }
        }
        result
    }
}

/// Refuses a path that links lead out of `root`.
pub fn refuse_outside(base: &Path, root: &Path, path: &Path) -> Result<(), Refusal> {
    let existing = path
        .ancestors()
        .find(|each| each.is_symlink() || each.exists());
    let target = existing.and_then(|existing| existing.canonicalize().ok());
    if target.is_some_and(|target| target.starts_with(real(root))) {
        return Ok(());
    }
    let name = name_of(&relative(base, path));
    Err(format!("{name} leads outside the suite, where regress writes nothing; edit that file by hand, or move it into the suite").into())
}

/// Replacing a file would get around its permissions, and would part it from its other names.
pub fn refuse_protected(Snapshot { path, name, .. }: &Snapshot) -> Result<(), Refusal> {
    let problem = match fs::metadata(path) {
        Ok(it) if it.permissions().readonly() || access(path, Access::WRITE_OK).is_err() => {
            "is read-only; make it writable first"
        }
        Ok(it) if it.nlink() > 1 => {
            "has hard links, which would keep the old text; make it a copy or a symbolic link"
        }
        _ => return Ok(()),
    };
    Err(format!("{name} {problem}").into())
}

impl Transaction<'_> {
    pub fn write(&mut self, edit: Edit) -> Result<(), Refusal> {
        refuse_outside(&self.log.config.base, self.root, &edit.before.path)?;
        self.write_anywhere(edit)
    }

    /// A suite's list may also lie above its root, as long as it is in the project.
    pub fn write_list(&mut self, edit: Edit) -> Result<(), Refusal> {
        let config = self.log.config;
        let inside = |root| refuse_outside(&config.base, root, &edit.before.path);
        inside(self.root).or_else(|_| inside(&config.home))?;
        self.write_anywhere(edit)
    }

    fn write_anywhere(&mut self, edit: Edit) -> Result<(), Refusal> {
        let (is_current, name) = (edit.before.is_current(), &edit.before.name);
        // Another test that shares the file may have made the same edit.
        if !is_current && !edit.is_applied() {
            return Err(format!(
                "{name} changed while regress was working on it; run the command again"
            )
            .into());
        } else if !edit.changes_anything() {
            return Ok(());
        }
        refuse_protected(&edit.before)?;
        let path = &edit.before.path;
        let change = Change::Wrote {
            path: path.clone(),
            before: edit.before.bytes,
            after: edit.after.clone(),
        };
        self.make_folder_for(path)
            .and_then(|()| self.begin(change))
            .and_then(|()| match is_current {
                true => replace_file(path, &edit.after),
                false => Ok(()),
            })
            .map_err(|error| format!("cannot write {name}: {error}").into())
    }

    pub fn rename(&mut self, from: &Path, to: &Path) -> Result<(), Refusal> {
        let config = self.log.config;
        refuse_outside(&config.base, self.root, from.parent().unwrap_or(from))?;
        let _filling = FOLDERS.lock().unwrap();
        self.refuse_taken(to)?;
        let change = Change::Moved {
            from: from.to_owned(),
            to: to.to_owned(),
        };
        self.make_folder_for(to)
            .and_then(|()| self.begin(change))
            .and_then(|()| fs::rename(from, to))
            .map_err(|error| format!("cannot move {}: {error}", config.name_of(from)).into())
    }

    /// Refuses a path at which no new file can be made.
    pub fn refuse_taken(&self, path: &Path) -> Result<(), Refusal> {
        if path.symlink_metadata().is_ok() {
            let name = self.log.config.name_of(path);
            return Err(format!("{name} exists already; give the test another name").into());
        }
        refuse_outside(&self.log.config.base, self.root, path)
    }

    fn make_folder_for(&mut self, file: &Path) -> io::Result<()> {
        let above = file.ancestors().skip(1);
        let missing: Vec<&Path> = above.take_while(|folder| !folder.exists()).collect();
        for folder in missing.iter().rev() {
            self.begin(Change::MadeFolder(folder.into()))?;
        }
        missing.first().map_or(Ok(()), fs::create_dir_all)
    }

    fn begin(&mut self, change: Change) -> io::Result<()> {
        self.log.record(&change)?;
        self.done.push(change);
        Ok(())
    }
}
