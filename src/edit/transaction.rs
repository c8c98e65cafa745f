//! Every write to a suite goes through here, so that it stays inside and can be taken back.

use std::fs;
use std::io::{
    Write, {self},
};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::formats::Refusal;
use crate::paths::{name_of, real, relative};
use crate::suite::Config;
use crate::text::Edit;

/// One thread must not clear away an empty folder that another is about to fill.
static FOLDERS: Mutex<()> = Mutex::new(());

pub struct Transaction<'a> {
    config: &'a Config,
    root: &'a Path,
    done: Vec<Done>,
    made_folders: Vec<PathBuf>,
}

enum Done {
    Wrote(Edit),
    Moved { from: PathBuf, to: PathBuf },
}

/// Keeps the changes that `work` makes to a suite only if it succeeds.
pub fn all_or_nothing<T>(
    config: &Config,
    suite: usize,
    work: impl FnOnce(&mut Transaction) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let mut transaction = Transaction {
        config,
        root: &config.suites[suite].root,
        done: Vec::new(),
        made_folders: Vec::new(),
    };
    let result = work(&mut transaction);
    let undone = if result.is_err() {
        transaction.undo()
    } else {
        Ok(())
    };
    let _clearing = FOLDERS.lock().unwrap();
    for folder in transaction.made_folders.iter().rev() {
        _ = fs::remove_dir(folder);
    }
    undone.and(result)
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
    Err(format!("{name} leads outside the suite, where regress writes nothing").into())
}

impl Transaction<'_> {
    pub fn write(&mut self, edit: Edit) -> Result<(), Refusal> {
        refuse_outside(&self.config.base, self.root, &edit.before.path)?;
        self.write_anywhere(edit)
    }

    /// A suite's list may also lie above its root, as long as it is in the project.
    pub fn write_list(&mut self, edit: Edit) -> Result<(), Refusal> {
        let inside = |root| refuse_outside(&self.config.base, root, &edit.before.path);
        inside(self.root).or_else(|_| inside(&self.config.home))?;
        self.write_anywhere(edit)
    }

    fn write_anywhere(&mut self, edit: Edit) -> Result<(), Refusal> {
        let (path, name) = (&edit.before.path, &edit.before.name);
        if !edit.before.is_current() && !edit.is_applied() {
            return Err(format!("{name} has changed meanwhile").into());
        } else if edit.changes_anything() {
            self.make_folder_for(path)
                .and_then(|()| write_atomically(path, &edit.after))
                .map_err(|error| format!("cannot write {name}: {error}"))?;
            self.done.push(Done::Wrote(edit));
        }
        Ok(())
    }

    pub fn rename(&mut self, from: &Path, to: &Path) -> Result<(), Refusal> {
        refuse_outside(&self.config.base, self.root, from.parent().unwrap_or(from))?;
        let _filling = FOLDERS.lock().unwrap();
        self.refuse_taken(to)?;
        self.make_folder_for(to)
            .and_then(|()| fs::rename(from, to))
            .map_err(|error| format!("cannot move {}: {error}", self.config.name_of(from)))?;
        self.done.push(Done::Moved {
            from: from.to_owned(),
            to: to.to_owned(),
        });
        Ok(())
    }

    /// Refuses a path at which no new file can be made.
    pub fn refuse_taken(&self, path: &Path) -> Result<(), Refusal> {
        if path.symlink_metadata().is_ok() {
            let name = self.config.name_of(path);
            return Err(format!("{name} exists already; give the test another name").into());
        }
        refuse_outside(&self.config.base, self.root, path)
    }

    fn make_folder_for(&mut self, file: &Path) -> io::Result<()> {
        let above = file.ancestors().skip(1);
        let missing: Vec<&Path> = above.take_while(|folder| !folder.exists()).collect();
        self.made_folders
            .extend(missing.iter().rev().map(PathBuf::from));
        missing.first().map_or(Ok(()), fs::create_dir_all)
    }

    fn undo(&mut self) -> Result<(), Refusal> {
        let mut undone = Ok(());
        for done in self.done.drain(..).rev() {
            let (path, result) = match &done {
                Done::Moved { from, to } => (from, fs::rename(to, from)),
                // What somebody else has written meanwhile stays.
                Done::Wrote(edit) if !edit.is_applied() => continue,
                Done::Wrote(Edit { before, .. }) => match &before.bytes {
                    Some(bytes) => (&before.path, write_atomically(&before.path, bytes)),
                    None => (&before.path, fs::remove_file(&before.path)),
                },
            };
            let name = self.config.name_of(path);
            undone = undone.and(result.map_err(|error| format!("cannot restore {name}: {error}")));
        }
        Ok(undone?)
    }
}

/// A link stays a link: the file behind it is replaced, and keeps its owner and mode.
fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = real(path);
    let mut file = tempfile::Builder::new()
        .prefix(".regress-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(target.parent().unwrap_or(Path::new(".")))?;
    if let Ok(old) = fs::metadata(&target) {
        _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(target).map(drop).map_err(|error| error.error)
}
