//! A file as it was, and as it is to be. Nothing here writes.

use std::cmp::Ordering;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

use super::encoding::{encode, with_line_ends_of};
use crate::paths::{name_of, relative};
use crate::text::{Source, decode, read_bytes};

#[derive(Clone)]
pub struct Snapshot {
    pub path: PathBuf,
    pub name: String,
    /// `None` when it does not exist.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Clone)]
pub struct Edit {
    pub before: Snapshot,
    pub after: Vec<u8>,
}

impl Snapshot {
    /// Messages name the file by its path from `base`.
    pub fn take(base: &Path, path: &Path) -> Result<Snapshot, String> {
        let name = name_of(&relative(base, path));
        let bytes = read_if_there(path).map_err(|error| format!("cannot read {name}: {error}"))?;
        Ok(Snapshot {
            path: path.to_owned(),
            name,
            bytes,
        })
    }

    pub fn saved(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or_default()
    }

    pub fn decoded(&self) -> Vec<u8> {
        decode(self.saved()).unwrap_or_default()
    }

    /// The text, in which every line ends in LF, the last one too.
    pub fn source(&self) -> Arc<Source> {
        let mut text = self.decoded().replace("\r\n", "\n");
        if ends_midline(&text) {
            text.push(b'\n');
        }
        Source::new(&self.path, &self.name, text)
    }

    /// The edit that gives it this [`source`](Self::source). A last line that had no end gets none.
    pub fn with_source(&self, text: &[u8]) -> Result<Edit, String> {
        let without_end = text
            .strip_suffix(b"\n")
            .filter(|_| ends_midline(&self.decoded()));
        self.with_text(without_end.unwrap_or(text))
    }

    /// The edit that gives it this text, in its own encoding and with its own line ends.
    pub fn with_text(&self, text: &[u8]) -> Result<Edit, String> {
        let (saved, old) = (self.saved(), self.decoded());
        let is_lossless = encode(&old, saved).as_deref() == Some(saved);
        match encode(&with_line_ends_of(&old, text), saved) {
            Some(after) if is_lossless => Ok(self.with_bytes(after)),
            _ => Err(format!(
                "the text cannot be saved in the encoding of {}",
                self.name
            )),
        }
    }

    pub fn with_bytes(&self, after: Vec<u8>) -> Edit {
        Edit {
            before: self.clone(),
            after,
        }
    }

    pub fn is_current(&self) -> bool {
        read_if_there(&self.path).is_ok_and(|bytes| bytes == self.bytes)
    }
}

impl Edit {
    pub fn changes_anything(&self) -> bool {
        self.before.bytes.as_ref() != Some(&self.after)
    }

    pub fn decoded(&self) -> Vec<u8> {
        decode(&self.after).unwrap_or_default()
    }

    /// `Greater` when the file gains lines.
    pub fn line_count_change(&self) -> Ordering {
        let [before, after] = [self.before.saved(), &self.after].map(|it| it.lines().count());
        after.cmp(&before)
    }

    /// Whether the file holds what this edit writes.
    pub fn is_applied(&self) -> bool {
        read_bytes(&self.before.path).is_ok_and(|bytes| bytes == self.after)
    }
}

fn ends_midline(text: &[u8]) -> bool {
    text.last().is_some_and(|&last| last != b'\n')
}

fn read_if_there(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read_bytes(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
