//! What a process has mapped into memory, from `/proc/PID/smaps`.

use std::path::PathBuf;

use bstr::ByteSlice;
use itertools::Itertools;
use rustix::mm::ProtFlags;
use rustix::process::Pid;

use super::procfs;

pub struct Mapping {
    pub start: usize,
    pub end: usize,
    pub protection: ProtFlags,
    pub is_shared: bool,
    pub offset: u64,
    /// Zero for memory with no file behind it.
    pub inode: u64,
    pub path: PathBuf,
    /// Some page of it was written to, as the loader does when it relocates.
    is_changed: bool,
    pub resident_bytes: usize,
}

impl Mapping {
    pub fn length(&self) -> usize {
        self.end - self.start
    }

    pub fn is_unchanged_file(&self) -> bool {
        let is_read_only = self.protection.difference(ProtFlags::EXEC) == ProtFlags::READ;
        self.inode != 0 && is_read_only && !self.is_shared && !self.is_changed
    }

    /// `START-END MODE OFFSET DEVICE INODE PATH`
    fn parse(line: &[u8]) -> Option<Mapping> {
        let (range, mode, offset, _, inode, path) = line.splitn_str(6, " ").collect_tuple()?;
        let number = |text: &[u8], radix| u64::from_str_radix(text.to_str().ok()?, radix).ok();
        let (start, end) = range.split_once_str("-")?;
        let flags = mode
            .iter()
            .zip([ProtFlags::READ, ProtFlags::WRITE, ProtFlags::EXEC]);
        Some(Mapping {
            start: number(start, 16)? as usize,
            end: number(end, 16)? as usize,
            protection: flags
                .filter_map(|(&letter, flag)| (letter != b'-').then_some(flag))
                .collect(),
            is_shared: mode.ends_with(b"s"),
            offset: number(offset, 16)?,
            inode: number(inode, 10)?,
            path: path.trim_start().to_path().ok()?.to_owned(),
            is_changed: false,
            resident_bytes: 0,
        })
    }
}

pub fn of(pid: Pid) -> Vec<Mapping> {
    let mut mappings: Vec<Mapping> = Vec::new();
    for line in procfs::read(pid, "smaps").lines() {
        let mut fields = line.fields();
        let name = fields.next().unwrap_or_default();
        let kibibytes = fields.next().and_then(procfs::number).unwrap_or(0);
        match (name, mappings.last_mut()) {
            (b"Anonymous:" | b"Swap:", Some(last)) => last.is_changed |= kibibytes > 0,
            (b"Rss:", Some(last)) => last.resident_bytes = kibibytes << 10,
            // The names of the other fields start with a capital too.
            _ if line.first().is_some_and(u8::is_ascii_uppercase) => {}
            _ => mappings.extend(Mapping::parse(line)),
        }
    }
    mappings
}
