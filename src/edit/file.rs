//! Changing a file and nothing else about it: its encoding, line ends and mode stay.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use similar::{Algorithm, DiffTag, TextDiff, capture_diff_slices_deadline};

use super::Refusal;
use crate::paths::{name_of, relative};
use crate::text::{Source, decode, read_bytes};

/// A file as it was when it was read.
#[derive(Clone)]
pub struct Snapshot {
    pub path: PathBuf,
    pub name: String,
    /// `None` when it does not exist.
    pub bytes: Option<Vec<u8>>,
}

pub struct Edit {
    pub before: Snapshot,
    pub after: Vec<u8>,
}

impl Snapshot {
    /// Its name starts at `base`.
    pub fn take(path: &Path, base: &Path) -> Result<Snapshot, Refusal> {
        let name = name_of(&relative(base, path));
        let bytes = read_if_there(path).map_err(|error| format!("cannot read {name}: {error}"))?;
        Ok(Snapshot {
            path: path.to_owned(),
            name,
            bytes,
        })
    }

    fn decoded(&self) -> Vec<u8> {
        decode(self.bytes.as_deref().unwrap_or_default()).unwrap_or_default()
    }

    /// The text, with LF line ends.
    pub fn source(&self) -> Arc<Source> {
        Source::new(&self.path, &self.name, self.decoded().replace("\r\n", "\n"))
    }

    /// The edit that gives it this text, which has LF line ends.
    pub fn edit(&self, text: &[u8]) -> Result<Edit, Refusal> {
        let (saved, old) = (self.bytes.as_deref().unwrap_or_default(), self.decoded());
        let after = encode(&with_line_ends_of(&old, text), saved)
            .filter(|_| encode(&old, saved).as_deref() == Some(saved));
        let after = after
            .ok_or_else(|| format!("the text cannot be saved in the encoding of {}", self.name))?;
        Ok(Edit {
            before: self.clone(),
            after,
        })
    }

    pub fn is_current(&self) -> bool {
        read_if_there(&self.path).is_ok_and(|bytes| bytes == self.bytes)
    }

    /// Puts the file back as it was.
    pub fn restore(&self) -> io::Result<()> {
        match &self.bytes {
            _ if self.is_current() => Ok(()),
            Some(bytes) => write_atomically(&self.path, bytes),
            None => fs::remove_file(&self.path),
        }
    }
}

impl Edit {
    pub fn changes_anything(&self) -> bool {
        self.before.bytes.as_ref() != Some(&self.after)
    }

    /// Whether the file holds what this edit wrote.
    pub fn is_applied(&self) -> bool {
        read_bytes(&self.before.path).is_ok_and(|bytes| bytes == self.after)
    }

    /// Writes only inside one of `roots`, wherever links may lead.
    pub fn apply(&self, roots: &[&Path]) -> Result<(), Refusal> {
        let Snapshot { path, name, .. } = &self.before;
        refuse_outside(path, name, roots)?;
        if !self.before.is_current() && !self.is_applied() {
            return Err(format!("{name} has changed meanwhile").into());
        }
        Ok(write_atomically(path, &self.after)
            .map_err(|error| format!("cannot write {name}: {error}"))?)
    }

    /// A unified diff that `patch -p1` takes.
    pub fn patch(&self) -> Vec<u8> {
        let (old, new) = (
            self.before.decoded(),
            decode(&self.after).unwrap_or_default(),
        );
        // The mark is part of the first line, for whoever applies the patch.
        let (old, new) = match self.after.starts_with(b"\xef\xbb\xbf") {
            true => (
                self.before.bytes.clone().unwrap_or_default(),
                self.after.clone(),
            ),
            false => (old, new),
        };
        let name = crate::text::visible(&self.before.name);
        let diff = TextDiff::configure()
            .timeout(std::time::Duration::from_secs(2))
            .diff_lines(&old[..], &new[..]);
        let mut patch = format!("--- a/{name}\n+++ b/{name}\n").into_bytes();
        diff.unified_diff()
            .iter_hunks()
            .for_each(|hunk| _ = hunk.to_writer(&mut patch));
        patch
    }
}

pub fn refuse_outside(path: &Path, name: &str, roots: &[&Path]) -> Result<(), Refusal> {
    let existing = path
        .ancestors()
        .find(|each| each.symlink_metadata().is_ok());
    let real = existing.and_then(|existing| existing.canonicalize().ok());
    match real.is_some_and(|real| {
        roots
            .iter()
            .any(|root| root.canonicalize().is_ok_and(|root| real.starts_with(root)))
    }) {
        true => Ok(()),
        false => {
            Err(format!("{name} leads outside the suite, where regress writes nothing").into())
        }
    }
}

fn read_if_there(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read_bytes(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// A link stays a link: the file behind it is replaced.
fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    let mut file = builder
        .prefix(".regress-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    if let Ok(old) = fs::metadata(&target) {
        _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(target).map(drop).map_err(|error| error.error)
}

/// In the encoding that the byte-order mark of `like` names.
fn encode(text: &[u8], like: &[u8]) -> Option<Vec<u8>> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        Some(
            [0xfeff]
                .into_iter()
                .chain(text.to_str().ok()?.encode_utf16())
                .flat_map(unit)
                .collect(),
        )
    };
    match like {
        [0xff, 0xfe, ..] => utf16(u16::to_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::to_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => Some([&like[..3], text].concat()),
        _ => Some(text.to_vec()),
    }
}

/// Lines that stay keep their own ending, and new ones get the one that most lines have.
fn with_line_ends_of(old: &[u8], new: &[u8]) -> Vec<u8> {
    let (crlf, all) = (old.find_iter("\r\n").count(), old.find_iter("\n").count());
    if crlf == 0 {
        return new.to_vec();
    } else if crlf == all {
        return new.replace("\n", "\r\n");
    }
    let plain = old.replace("\r\n", "\n");
    let [old, plain, new] =
        [old, &plain, new].map(|text| text.lines_with_terminator().collect::<Vec<_>>());
    let usual = if 2 * crlf > all { "\r\n" } else { "\n" };
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(2);
    let parts = capture_diff_slices_deadline(Algorithm::Myers, &plain, &new, Some(deadline))
        .into_iter()
        .map(|op| match op.tag() {
            DiffTag::Equal => old[op.old_range()].concat(),
            _ => new[op.new_range()].concat().replace("\n", usual),
        });
    parts.collect::<Vec<_>>().concat()
}
