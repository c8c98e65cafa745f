//! What `/proc` says of processes. Any of them may have gone, which reads as "nothing".

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::LazyLock;

use bstr::ByteSlice;
use rustix::process::{Pid, getpid};

use crate::process::family::Lineage;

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

fn number<T: std::str::FromStr>(field: &[u8]) -> Option<T> {
    field.to_str().ok()?.parse().ok()
}

fn pids(list: &[u8]) -> Vec<Pid> {
    list.fields()
        .filter_map(|field| Pid::from_raw(number(field)?))
        .collect()
}

/// The children of our first thread, which is the one that is handed orphans.
pub fn adopted() -> Vec<Pid> {
    // Kept open, because this is asked after every command.
    static LIST: LazyLock<Option<File>> = LazyLock::new(|| {
        File::open(format!(
            "/proc/self/task/{}/children",
            getpid().as_raw_pid()
        ))
        .ok()
    });
    let mut list = [0; 4096];
    let length = LIST
        .as_ref()
        .and_then(|file| file.read_at(&mut list, 0).ok())
        .unwrap_or(0);
    // A number that is cut short would name some other process.
    pids(&list[..list[..length].rfind_byte(b' ').unwrap_or(0)])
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

pub fn lineage(pid: Pid) -> Option<Lineage> {
    let stat = read(pid, "stat");
    // The second field is a name in parentheses, which may hold anything.
    let fields: Vec<&[u8]> = stat.rsplit_once_str(")")?.1.fields().collect();
    let field = |number: usize| fields.get(number - 3).copied();
    Some(Lineage {
        session: number(field(6)?)?,
        start_ticks: number(field(22)?)?,
    })
}

pub fn holds_pipe(pid: Pid, inodes: &[u64]) -> bool {
    let tree = descendants(pid)
        .into_iter()
        .chain([pid])
        .filter(|_| !inodes.is_empty());
    let mut targets = tree
        .flat_map(|pid| entries(pid, "fd"))
        .flat_map(fs::read_link);
    targets.any(|target| {
        inodes
            .iter()
            .any(|inode| target == *format!("pipe:[{inode}]"))
    })
}

/// Counts the orphans of its session too.
pub fn resident_bytes_of_tree(leader: Pid) -> u64 {
    let in_session = |pid: &Pid| lineage(*pid).is_some_and(|l| l.session == leader.as_raw_pid());
    let orphans = adopted()
        .into_iter()
        .filter(|pid| *pid != leader && in_session(pid));
    let tree = orphans
        .chain([leader])
        .flat_map(|root| descendants(root).into_iter().chain([root]));
    let pages = tree.filter_map(|pid| number::<u64>(read(pid, "statm").fields().nth(1)?));
    pages.sum::<u64>() * rustix::param::page_size() as u64
}
