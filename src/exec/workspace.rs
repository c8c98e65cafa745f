//! `.regress/`: our own state, and the scratch folders of one pass.

use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::exec::Lock;
use crate::exec::builtins::PROGRAMS;
use crate::exec::process::has_orphans;
use crate::text::visible_path;

const STATE: &str = ".regress";
const SCRATCH_MODE: u32 = 0o700;

pub struct Workspace {
    /// Holds the history.
    pub state: PathBuf,
    /// Why the state is in the temporary folder, if it is.
    pub why_temporary: Option<String>,
    /// This pass's own folder. Passes that run at once each lock one.
    slot: PathBuf,
    /// Scratch folders that their runs left empty. Renaming one costs a fraction of making one.
    spares: Mutex<Vec<PathBuf>>,
    _lock: Option<Lock>,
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
            why_temporary: None,
            spares: Mutex::default(),
            _lock: None,
        }
    }

    /// Takes a slot and clears what earlier passes left. In a read-only tree the state goes to the
    /// temporary folder. A shard starts at the slot of its number and clears no other, since the
    /// other shards' failures are still of use.
    pub fn open(home: &Path, shard: Option<usize>) -> Result<Workspace> {
        let [beside, temporary] = state_folders(home);
        let open = |state: &Path| {
            Workspace::open_in(state, shard)
                .map_err(|error| format!("{} cannot be used: {error}", visible_path(state)))
        };
        let first_cause = match open(&beside) {
            Ok(workspace) => return Ok(workspace),
            Err(cause) => cause,
        };
        match open(&temporary) {
            Ok(mut workspace) => {
                workspace.why_temporary = Some(first_cause);
                Ok(workspace)
            }
            Err(second_cause) => bail!(
                "cannot make scratch folders; set TMPDIR to a folder that you can write to\n  \
                 {first_cause}\n  {second_cause}"
            ),
        }
    }

    fn open_in(state: &Path, shard: Option<usize>) -> io::Result<Workspace> {
        if !can_be_on_path(state) {
            return Err(io::Error::other("its path contains a `:`"));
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
        let mut number = shard.unwrap_or(0);
        loop {
            let slot = scratch.join(number.to_string());
            number += 1;
            // What cannot be removed must not turn up in a test's scratch folder.
            let Some(lock) = take_and_clear(&slot)?.filter(|_| !slot.exists()) else {
                continue;
            };
            own_folder(&slot)?;
            let workspace = Workspace {
                state: state.to_owned(),
                why_temporary: None,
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
    match made {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Err(io::Error::other(format!(
            "{} is a link, a file, or another user's folder",
            visible_path(folder)
        ))),
    }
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
fn take_and_clear(slot: &Path) -> io::Result<Option<Lock>> {
    let path = slot.with_extension("lock");
    let lock = Lock::try_take(open_own_file(&path)?, &path)?;
    Ok(lock.ok().inspect(|_| remove_tree(slot)))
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
