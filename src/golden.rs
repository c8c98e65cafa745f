//! A golden file, which holds the expected output of a test. A long one stays on disk.

use std::io::{self, BufRead, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bstr::ByteSlice;

use crate::text::{HELD_BYTES, Pieces, Source, Span, decode, read_bytes, with_lf};

#[derive(Debug)]
pub struct Golden {
    pub path: PathBuf,
    /// What reports call it.
    pub name: String,
    /// A file that does not exist stands for no output.
    pub exists: bool,
    /// The bytes as they were saved, if decoding changed them: a program may itself print a
    /// byte-order mark.
    pub undecoded: Option<Vec<u8>>,
    /// Decoded, with LF line ends. For a file that stays on disk, it is read on demand.
    text: OnceLock<Vec<u8>>,
    /// Of a file that stays on disk, from before the test ran.
    version: Option<Version>,
}

/// The inode and the size of a file, and the time of its last write.
type Version = (u64, u64, std::time::SystemTime);

fn version_of(path: &Path) -> io::Result<Version> {
    let metadata = path.metadata()?;
    Ok((metadata.ino(), metadata.len(), metadata.modified()?))
}

impl Golden {
    pub fn read(path: PathBuf, name: &str) -> io::Result<Golden> {
        let mut golden = Golden {
            exists: path.symlink_metadata().is_ok(),
            path,
            name: name.to_owned(),
            undecoded: None,
            text: OnceLock::new(),
            version: None,
        };
        let mut saved = Vec::new();
        if golden.exists {
            let version @ (_, size, _) = version_of(&golden.path)?;
            if size > HELD_BYTES && !needs_decoding(&golden.path)? {
                golden.version = Some(version);
                return Ok(golden);
            }
            saved = read_bytes(&golden.path)?;
        }
        let decoded = decode(&saved)?;
        golden.undecoded = (decoded != saved).then(|| with_lf(&saved).into_owned());
        golden.text = with_lf(&decoded).into_owned().into();
        Ok(golden)
    }

    /// All of it at once. Judging uses [`Golden::pieces`], which also reports a file that has gone.
    pub fn text(&self) -> &[u8] {
        let read = || with_lf(&read_bytes(&self.path).unwrap_or_default()).into_owned();
        self.text.get_or_init(read)
    }

    pub fn pieces(&self) -> io::Result<Pieces<'_>> {
        match self.version {
            None => Ok(Pieces::of(self.text())),
            Some(version) if version_of(&self.path).ok() == Some(version) => {
                Ok(Pieces::of_file(&self.path)?.with_lf())
            }
            // A test that writes its own golden file would always pass.
            Some(_) => Err(io::Error::other(format!(
                "{} changed while the test ran; make sure that no command writes to it",
                self.name
            ))),
        }
    }

    /// The line with this index, or else the last one.
    pub fn line(&self, index: usize) -> io::Result<Span> {
        let mut text = self.pieces()?.into_reader();
        let (mut line, mut count) = (Vec::new(), 0);
        while count <= index && !text.fill_buf()?.is_empty() {
            line.clear();
            (&mut text).take(HELD_BYTES).read_until(b'\n', &mut line)?;
            if !line.ends_with(b"\n") {
                text.skip_until(b'\n')?;
            }
            count += 1;
        }
        let length = ByteSlice::lines(&line[..]).next().map_or(0, <[u8]>::len);
        let source = Source::part(&self.path, &self.name, line, count.saturating_sub(1));
        Ok(source.span(0..length))
    }
}

/// Only a byte-order mark at its start changes how a file is read.
fn needs_decoding(path: &Path) -> io::Result<bool> {
    let start = Pieces::of_file(path)?
        .next()
        .transpose()?
        .unwrap_or_default();
    Ok(decode(&start)? != start)
}
