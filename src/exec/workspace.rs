//! `.regress/`: our own state, and the scratch folders of one pass.

use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::exec::builtins::PROGRAMS;
use crate::exec::process::has_orphans;
use crate::text::visible_path;

const STATE: &str = ".regress";
const SCRATCH_MODE: u32 = 0o700;

pub struct Workspace {
    /// Holds the history.
    pub state: PathBuf,
    /// This pass's own folder. Passes that run at once each lock one.
    slot: PathBuf,
    /// Scratch folders that their runs left empty. Renaming one costs a fraction of making one.
    spares: Mutex<Vec<PathBuf>>,
    _lock: Option<File>,
}

impl Workspace {
    /// Where things would go, for commands that run nothing.
    pub fn planned(home: &Path) -> Workspace {
        let state = state_folders(home)
            .into_iter()
            .find(|folder| is_ours(folder))
            .unwrap_or(home.join(STATE));
        Workspace {
            slot: state.join("scratch/0"),
            state,
            spares: Mutex::default(),
            _lock: None,
        }
    }

    /// Takes a slot and clears what earlier passes left. In a read-only tree the state goes to the
    /// temporary folder. A shard starts at the slot of its number and clears no other, since the
    /// other shards' failures are still of use.
    pub fn open(home: &Path, shard: Option<usize>) -> Result<Workspace> {
        let [beside, temporary] = state_folders(home);
        Workspace::open_in(&beside, shard)
            .or_else(|_| Workspace::open_in(&temporary, shard))
            .with_context(|| {
                let (beside, temporary) = (visible_path(&beside), visible_path(&temporary));
                format!("cannot make scratch folders in {beside} or in {temporary}; set TMPDIR to a writable folder")
            })
    }

    fn open_in(state: &Path, shard: Option<usize>) -> io::Result<Workspace> {
        if !can_be_on_path(state) {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        let scratch = state.join("scratch");
        own_folder(state)?;
        own_folder(&scratch)?;
        let mut ignore_file = open_own_file(&state.join(".gitignore"))?;
        if ignore_file.metadata()?.len() == 0 {
            ignore_file.write_all(b"*\n")?;
        }
        if shard.is_none() {
            let entries = fs::read_dir(&scratch)?.flatten().map(|entry| entry.path());
            for slot in entries.filter(|path| path.is_dir()) {
                take_and_clear(&slot)?;
            }
        }
        for number in shard.unwrap_or(0).. {
            let slot = scratch.join(number.to_string());
            // What cannot be removed must not turn up in a test's scratch folder.
            let Some(lock) = take_and_clear(&slot)?.filter(|_| !slot.exists()) else {
                continue;
            };
            own_folder(&slot)?;
            let workspace = Workspace {
                state: state.to_owned(),
                slot,
                spares: Mutex::default(),
                _lock: Some(lock),
            };
            fs::create_dir(workspace.builtins())?;
            let program = std::env::current_exe()?;
            PROGRAMS
                .iter()
                .try_for_each(|name| symlink(&program, workspace.builtins().join(name)))?;
            return Ok(workspace);
        }
        Err(io::Error::other("every slot is taken"))
    }

    /// The folder that holds the built-in commands as programs.
    pub fn builtins(&self) -> PathBuf {
        self.slot.join("bin")
    }

    /// The folder in which runs get their scratch folders.
    pub fn scratch(&self) -> &Path {
        &self.slot
    }

    /// Makes `folder` exist and be empty.
    pub fn make_scratch(&self, folder: &Path) -> io::Result<()> {
        let mut spares = self.spares.lock().unwrap();
        spares.retain(|spare| spare != folder);
        let spare = spares.pop_if(|spare| fs::rename(spare, folder).is_ok());
        drop(spares);
        let create = || DirBuilder::new().mode(SCRATCH_MODE).create(folder);
        if spare.is_none() && create().is_err() {
            remove_tree(folder);
            create()?;
        }
        Ok(())
    }

    pub fn discard_scratch(&self, folder: &Path) {
        let is_as_new = || {
            folder
                .symlink_metadata()
                .is_ok_and(|own| own.is_dir() && own.mode() & 0o777 == SCRATCH_MODE)
                && fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
        };
        // A daemon could go on writing into the folder that it started in.
        match !has_orphans() && is_as_new() {
            true => self.spares.lock().unwrap().push(folder.to_owned()),
            false => remove_tree(folder),
        }
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.spares
            .get_mut()
            .iter()
            .flat_map(|spares| spares.iter())
            .for_each(|spare| remove_tree(spare));
    }
}

fn state_folders(home: &Path) -> [PathBuf; 2] {
    let mut hasher = DefaultHasher::new();
    home.hash(&mut hasher);
    let name = format!(
        "regress-{}-{:016x}",
        rustix::process::geteuid().as_raw(),
        hasher.finish()
    );
    [home.join(STATE), std::env::temp_dir().join(name)]
}

/// The built-in commands are found through `PATH`, which has no way to escape a colon.
fn can_be_on_path(folder: &Path) -> bool {
    std::env::join_paths([folder]).is_ok()
}

/// Makes a private folder, unless it is ours already.
fn own_folder(folder: &Path) -> io::Result<()> {
    let made = DirBuilder::new().mode(0o700).create(folder);
    if is_ours(folder) {
        return Ok(());
    }
    made.and(Err(io::Error::other("it belongs to somebody else")))
}

/// Opens or makes a file, and follows no link that a checkout may have put in its place.
fn open_own_file(path: &Path) -> io::Result<File> {
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .custom_flags(libc::O_NOFOLLOW)
        .open(path)
}

/// The slot's lock. `None` when another pass is using it.
fn take_and_clear(slot: &Path) -> io::Result<Option<File>> {
    let lock = open_own_file(&slot.with_extension("lock"))?;
    match lock.try_lock() {
        Ok(()) => {
            remove_tree(slot);
            Ok(Some(lock))
        }
        Err(fs::TryLockError::WouldBlock) => Ok(None),
        Err(fs::TryLockError::Error(error)) => Err(error),
    }
}

/// A link would let a checkout point our clearing at any folder.
fn is_ours(folder: &Path) -> bool {
    let user = rustix::process::geteuid().as_raw();
    folder
        .symlink_metadata()
        .is_ok_and(|metadata| metadata.is_dir() && metadata.uid() == user)
}

/// Removes a scratch folder, also where a test took away its own permissions or left a file instead.
fn remove_tree(folder: &Path) {
    if fs::remove_dir(folder).is_ok() || fs::remove_dir_all(folder).is_ok() {
        return;
    } else if !folder.is_dir() {
        _ = fs::remove_file(folder);
        return;
    }
    // The walk cannot enter a folder that it has only just opened up, so each round goes deeper.
    let mut opened_any = true;
    while std::mem::take(&mut opened_any) {
        for entry in WalkDir::new(folder).into_iter().flatten() {
            if entry
                .path()
                .symlink_metadata()
                .is_ok_and(|metadata| metadata.is_dir() && metadata.mode() & 0o700 != 0o700)
            {
                opened_any |=
                    fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o700)).is_ok();
            }
        }
    }
    _ = fs::remove_dir_all(folder);
}
