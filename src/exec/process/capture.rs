//! Collecting a stream. Long output goes to an unnamed file, so a flood costs no memory.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{OFlags, fcntl_setfl};
use tempfile::{SpooledData, SpooledTempFile};

use crate::text::{Pieces, read_piece};

const IN_MEMORY_BYTES: usize = 256 << 10;
const PIPE_BYTES: usize = 64 << 10;
/// The bytes that are kept of each end of a long stream.
const END: u64 = 32 << 10;

/// What a stream held.
pub struct Captured {
    spool: SpooledTempFile,
    len: u64,
}

impl Default for Captured {
    fn default() -> Captured {
        Captured {
            spool: SpooledTempFile::new(IN_MEMORY_BYTES),
            len: 0,
        }
    }
}

impl Captured {
    pub fn holding(pieces: Pieces) -> io::Result<Captured> {
        let mut captured = Captured::default();
        for piece in pieces {
            captured.push(&piece?)?;
        }
        Ok(captured)
    }

    pub fn length(&self) -> u64 {
        self.len
    }

    /// Empty at the end of the stream.
    pub fn piece_at(&mut self, offset: u64) -> io::Result<Vec<u8>> {
        self.spool.seek(SeekFrom::Start(offset))?;
        read_piece(&mut self.spool)
    }

    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.len += bytes.len() as u64;
        self.spool.write_all(bytes)
    }

    pub fn into_bytes(self) -> io::Result<Vec<u8>> {
        match self.spool.into_inner() {
            SpooledData::InMemory(cursor) => Ok(cursor.into_inner()),
            SpooledData::OnDisk(mut file) => {
                let mut bytes = Vec::new();
                file.rewind()?;
                file.read_to_end(&mut bytes)?;
                Ok(bytes)
            }
        }
    }

    /// The stream as another command's input.
    pub fn into_input(self) -> io::Result<OwnedFd> {
        // Any pipe holds this much with nobody reading, and is cheaper than a file.
        if self.len <= 4096 {
            let (reader, mut writer) = io::pipe()?;
            writer.write_all(&self.into_bytes()?)?;
            return Ok(reader.into());
        }
        let mut file = self.spool.into_file()?;
        file.rewind()?;
        Ok(file.into())
    }

    /// All of a short stream, and both ends of a long one.
    pub fn ends(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.spool.rewind()?;
        if self.len > 2 * END {
            (&mut self.spool).take(END).read_to_end(&mut bytes)?;
            write!(bytes, "\n… {} bytes left out …\n", self.len - 2 * END)?;
            self.spool.seek(SeekFrom::End(-(END as i64)))?;
        }
        self.spool.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The first and the last part of what [`Captured::ends`] gave for a long stream.
    pub fn split_ends(ends: &[u8]) -> (&[u8], &[u8]) {
        (&ends[..END as usize], &ends[ends.len() - END as usize..])
    }
}

/// A pipe and what has come through it.
///
/// We keep the writing end too, and never wait for the pipe to close: a command is over when its
/// process is, whoever else still holds the pipe.
pub struct Capture {
    reader: io::PipeReader,
    writer: io::PipeWriter,
    pub captured: Captured,
}

impl Capture {
    pub fn new() -> io::Result<Capture> {
        let (reader, writer) = io::pipe()?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        Ok(Capture {
            reader,
            writer,
            captured: Captured::default(),
        })
    }

    pub fn writer(&self) -> BorrowedFd<'_> {
        self.writer.as_fd()
    }

    pub(super) fn reader(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    pub(super) fn bytes_so_far(&self) -> u64 {
        self.captured.len
    }

    /// Takes what is waiting, and says whether more may be.
    pub(super) fn drain(&mut self) -> io::Result<bool> {
        let mut buffer = [std::mem::MaybeUninit::uninit(); PIPE_BYTES];
        match rustix::io::read(&self.reader, &mut buffer) {
            Ok((bytes, unused)) => self.captured.push(bytes).map(|()| unused.is_empty()),
            Err(rustix::io::Errno::AGAIN) => Ok(false),
            Err(rustix::io::Errno::INTR) => Ok(true),
            Err(error) => Err(error.into()),
        }
    }
}
