//! Writing a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::paths::{parent, real};

const DRAFT_PREFIX: &str = ".regress-draft-";

/// A link stays a link: the file behind it is replaced, and keeps its owner and mode.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = real(path);
    let draft = draft_of(&target, bytes)?;
    draft.persist(target).map(drop).map_err(|it| it.error)
}

/// Fails if the file exists.
pub fn create_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = draft_of(path, bytes)?;
    draft
        .persist_noclobber(path)
        .map(drop)
        .map_err(|it| it.error)
}

/// Removes what a killed command left in a folder.
pub(super) fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(DRAFT_PREFIX)
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn draft_of(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(parent(target))?;
    if let Ok(old) = fs::metadata(target) {
        _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    // A network file system reports a full disk only now.
    draft.as_file().sync_data()?;
    Ok(draft)
}
