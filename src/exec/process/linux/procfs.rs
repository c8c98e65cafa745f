//! What `/proc` says of processes. Any of them may have gone, which reads as "nothing".

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::PathBuf;
use std::sync::OnceLock;

use bstr::ByteSlice;
use rustix::process::{Pid, getpid};

use crate::exec::process::family::PipeEnd;

pub fn path(pid: Pid, entry: &str) -> PathBuf {
    format!("/proc/{}/{entry}", pid.as_raw_pid()).into()
}

pub fn read(pid: Pid, entry: &str) -> Vec<u8> {
    fs::read(path(pid, entry)).unwrap_or_default()
}

pub fn entries(pid: Pid, folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(path(pid, folder))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

pub fn number<T: std::str::FromStr>(field: &[u8]) -> Option<T> {
    field.to_str().ok()?.parse().ok()
}

fn pids(list: &[u8]) -> Vec<Pid> {
    list.fields()
        .filter_map(|field| Pid::from_raw(number(field)?))
        .collect()
}

/// The children of our first thread, which is the one that is handed orphans.
pub fn adopted() -> Vec<Pid> {
    let list = || {
        path(
            getpid(),
            &format!("task/{}/children", getpid().as_raw_pid()),
        )
    };
    // Kept open, because this is asked after every command.
    static OPEN_LIST: OnceLock<Option<File>> = OnceLock::new();
    let Some(file) = OPEN_LIST.get_or_init(|| File::open(list()).ok()) else {
        return Vec::new();
    };
    let mut start = [0; 2048];
    match file.read_at(&mut start, 0) {
        Ok(length) if length < start.len() => pids(&start[..length]),
        _ => pids(&fs::read(list()).unwrap_or_default()),
    }
}

pub fn descendants(ancestor: Pid) -> Vec<Pid> {
    let (mut found, mut unvisited) = (Vec::new(), vec![ancestor]);
    while let Some(pid) = unvisited.pop() {
        for thread in entries(pid, "task") {
            let children = pids(&fs::read(thread.join("children")).unwrap_or_default());
            found.extend(&children);
            unvisited.extend(children);
        }
    }
    found
}

/// A field of `/proc/PID/stat`, by its number in proc(5).
fn stat_field<T: std::str::FromStr>(pid: Pid, field: usize) -> Option<T> {
    // The second field is a name in parentheses, which may hold anything.
    let stat = read(pid, "stat");
    number(stat.rsplit_once_str(")")?.1.fields().nth(field - 3)?)
}

/// `None` also when the session's leader is outside our container.
pub fn session(pid: Pid) -> Option<Pid> {
    Pid::from_raw(stat_field::<i32>(pid, 6)?.max(0))
}

pub fn start_ticks(pid: Pid) -> Option<u64> {
    stat_field(pid, 22)
}

/// The present, on the clock of [`start_ticks`].
pub fn ticks_now() -> Option<u64> {
    let now = rustix::time::clock_gettime(rustix::time::ClockId::Boottime);
    let rate = rustix::param::clock_ticks_per_second();
    Some(now.tv_sec as u64 * rate + now.tv_nsec as u64 * rate / 1_000_000_000)
}

/// Whether a process or one of its descendants has one of these ends open.
pub fn holds_pipe(pid: Pid, ends: &[PipeEnd]) -> bool {
    !ends.is_empty() && (descendants(pid).into_iter().chain([pid])).any(|pid| has_open(pid, ends))
}

/// Every process that has one of these ends open.
pub fn holders(ends: &[PipeEnd]) -> Vec<Pid> {
    let listing = (!ends.is_empty()).then(|| fs::read_dir("/proc").ok());
    (listing.flatten().into_iter().flatten().flatten())
        .filter_map(|entry| Pid::from_raw(number(entry.file_name().as_encoded_bytes())?))
        .filter(|&pid| has_open(pid, ends))
        .collect()
}

fn has_open(pid: Pid, ends: &[PipeEnd]) -> bool {
    let pipe_end = |link: PathBuf| {
        let target = fs::read_link(&link).ok()?;
        let inode = target.to_str()?.strip_prefix("pipe:[")?.strip_suffix(']')?;
        Some(PipeEnd {
            inode: inode.parse().ok()?,
            // The link's own permissions show how the descriptor was opened.
            writes: link.symlink_metadata().ok()?.permissions().mode() & 0o200 != 0,
        })
    };
    entries(pid, "fd")
        .filter_map(pipe_end)
        .any(|end| ends.contains(&end))
}

/// Counts the orphans of its session too.
pub fn resident_bytes_of_tree(leader: Pid) -> u64 {
    let orphans = adopted()
        .into_iter()
        .filter(|&pid| pid != leader && session(pid) == Some(leader));
    let tree = orphans
        .chain([leader])
        .flat_map(|root| descendants(root).into_iter().chain([root]));
    let pages = tree.filter_map(|pid| number::<u64>(read(pid, "statm").fields().nth(1)?));
    pages.sum::<u64>() * rustix::param::page_size() as u64
}
