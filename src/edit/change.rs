//! One change to the tree: how it is taken back, and how the journal stores it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::atomic::replace_file;
use crate::paths::{anchored, relative};
use crate::text::read_bytes;

pub enum Change {
    Wrote {
        path: PathBuf,
        /// `None` for a new file.
        before: Option<Vec<u8>>,
        after: Vec<u8>,
    },
    Moved {
        from: PathBuf,
        to: PathBuf,
    },
    MadeFolder(PathBuf),
}

impl Change {
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Change::Wrote { path, .. } | Change::MadeFolder(path) => vec![path],
            Change::Moved { from, to } => vec![from, to],
        }
    }

    /// It does nothing if the change was never made, has been taken back, or has been overwritten
    /// by somebody else.
    pub fn undo(&self) -> io::Result<()> {
        let exists = |path: &Path| path.symlink_metadata().is_ok();
        match self {
            Change::Wrote {
                path,
                before,
                after,
            } if read_bytes(path).is_ok_and(|now| now == *after) => match before {
                Some(bytes) => replace_file(path, bytes),
                None => fs::remove_file(path),
            },
            Change::Moved { from, to } if exists(to) && !exists(from) => fs::rename(to, from),
            // Others may have put files there.
            Change::MadeFolder(folder) => fs::remove_dir(folder).or(Ok(())),
            _ => Ok(()),
        }
    }

    /// A letter and three fields, each after its length. Paths start at `home`, so that a project
    /// can be moved or copied along with its journal.
    pub fn encode(&self, home: &Path) -> Vec<u8> {
        let name = |path: &Path| relative(home, path).into_os_string().into_encoded_bytes();
        let (letter, second, third): (u8, &[u8], &[u8]) = match self {
            Change::Wrote { before, after, .. } => match before {
                Some(before) => (b'W', before, after),
                None => (b'N', b"", after),
            },
            Change::Moved { to, .. } => (b'M', &name(to), b""),
            Change::MadeFolder(_) => (b'F', b"", b""),
        };
        let mut record = vec![letter];
        for field in [&name(self.paths()[0]), second, third] {
            record.extend((field.len() as u64).to_le_bytes());
            record.extend(field);
        }
        record
    }

    /// Takes a record off the front. One that was cut short describes a change that never began.
    pub fn decode(records: &mut &[u8], home: &Path) -> Option<Change> {
        let letter = *records.split_off_first()?;
        let mut field = || {
            let length = u64::from_le_bytes(records.split_off(..8)?.try_into().ok()?);
            records.split_off(..usize::try_from(length).ok()?)
        };
        let (first, second, third) = (field()?, field()?, field()?);
        let path = |name| anchored(home, OsStr::from_bytes(name));
        match letter {
            b'W' | b'N' => Some(Change::Wrote {
                path: path(first),
                before: (letter == b'W').then(|| second.to_vec()),
                after: third.to_vec(),
            }),
            b'M' => Some(Change::Moved {
                from: path(first),
                to: path(second),
            }),
            b'F' => Some(Change::MadeFolder(path(first))),
            _ => None,
        }
    }
}
