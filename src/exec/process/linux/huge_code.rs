//! Copies of large programs' code on huge pages.
//!
//! A fork does not inherit the page tables of a mapped file, so each child faults the code in
//! again, a few small pages at a time. From a copy on huge pages it gets 2 MiB with each fault.
//! One copy of a library serves every program and server that has it on the same page boundaries.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::{ptr, slice};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::mm::{MapFlags, ProtFlags, mmap, mmap_anonymous, munmap};
use rustix::process::{Resource, getrlimit};

use super::mappings::Mapping;
use super::memory;
use crate::paths::real;

/// A copy costs about as much time as it saves in this many forks.
const FORKS_THAT_REPAY: usize = 50;
/// Fewer forks than this say too little of how many are to come.
const FORKS_TO_JUDGE_BY: usize = 4;
/// All copies together take no more than this, and no more than an eighth of the memory.
const MOST_BYTES: u64 = 1 << 30;
/// `libc` names it for some processors only. Linux has it since 6.1.
const MADV_COLLAPSE: i32 = 25;

/// `None` where huge pages are switched off, or cannot be asked for.
static HUGE_PAGE_BYTES: LazyLock<Option<usize>> = LazyLock::new(|| {
    let setting =
        |name| fs::read_to_string(Path::new("/sys/kernel/mm/transparent_hugepage").join(name));
    // SAFETY: with a length of zero, this only asks whether the advice is known.
    let is_known = unsafe { libc::madvise(ptr::null_mut(), 0, MADV_COLLAPSE) } == 0;
    let is_on = !setting("enabled").ok()?.contains("[never]");
    let bytes = setting("hpage_pmd_size").ok()?.trim().parse().ok()?;
    (is_known && is_on).then_some(bytes)
});

#[derive(Default)]
pub struct HugeCode {
    parts: Mutex<HashMap<FilePart, Arc<Part>>>,
    copied_bytes: AtomicU64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct FilePart {
    path: PathBuf,
    inode: u64,
    offset: u64,
    length: usize,
}

struct Part {
    source: FilePart,
    forks: AtomicUsize,
    is_claimed: AtomicBool,
    /// It holds `None` when the copy could not be made.
    copy: OnceLock<Option<File>>,
}

/// Where a server has a part of a file that could be copied.
#[derive(Clone)]
pub struct Region {
    pub address: usize,
    pub protection: ProtFlags,
    part: Arc<Part>,
}

impl Region {
    pub fn length(&self) -> usize {
        self.part.source.length
    }

    pub fn copy(&self) -> Option<&File> {
        self.part.copy.get()?.as_ref()
    }
}

impl HugeCode {
    /// What is worth copying of a program that has just started up. A library that start-up has
    /// hardly touched is seldom used later, unless it holds the bulk of the program.
    pub fn regions(&self, program: &Path, mappings: &[Mapping]) -> Vec<Region> {
        let is_code = |it: &&Mapping| it.protection.contains(ProtFlags::EXEC);
        let bulk = mappings.iter().filter(is_code).max_by_key(|it| it.length());
        let always = [Some(real(program)), bulk.map(|it| it.path.clone())];
        let is_used = |it: &&Mapping| {
            always.iter().flatten().any(|path| *path == it.path)
                || it.resident_bytes > it.length() / 32
        };
        let used = mappings.iter().filter(is_used);
        used.filter_map(|it| self.region(it)).collect()
    }

    /// The whole huge pages within a mapping, if it is an unchanged view of a file.
    fn region(&self, mapping: &Mapping) -> Option<Region> {
        let page = (*HUGE_PAGE_BYTES).filter(|_| mapping.is_unchanged_file())?;
        let address = mapping.start.next_multiple_of(page);
        let length = (mapping.end / page * page).checked_sub(address)?;
        let source = FilePart {
            path: mapping.path.clone(),
            inode: mapping.inode,
            offset: mapping.offset + (address - mapping.start) as u64,
            length: Some(length).filter(|&length| length > 0)?,
        };
        let mut parts = self.parts.lock().unwrap();
        let part = parts.entry(source).or_insert_with_key(|source| {
            let (forks, is_claimed, copy) = Default::default();
            let source = source.clone();
            Arc::new(Part {
                source,
                forks,
                is_claimed,
                copy,
            })
        });
        Some(Region {
            address,
            protection: mapping.protection,
            part: Arc::clone(part),
        })
    }

    /// Counts a fork, and makes the copy once the work that is left will repay it. `work_left` is
    /// a multiple of the work done so far. Other threads go on without the copy meanwhile.
    pub fn count_fork(&self, region: &Region, work_left: f64) {
        let part = &region.part;
        let forks = part.forks.fetch_add(1, Relaxed) + 1;
        let repays =
            forks >= FORKS_TO_JUDGE_BY && forks as f64 * work_left >= FORKS_THAT_REPAY as f64;
        if repays && !part.is_claimed.swap(true, Relaxed) {
            let (length, allowed) = (part.source.length as u64, allowed_bytes());
            let add = |bytes: u64| Some(bytes + length).filter(|&sum| sum <= allowed);
            let fits = self
                .copied_bytes
                .fetch_update(Relaxed, Relaxed, add)
                .is_ok();
            _ = part
                .copy
                .set(fits.then(|| copy_of(&part.source).ok()).flatten());
        }
    }
}

fn allowed_bytes() -> u64 {
    // A copy is a file, and one over this limit would cost us a signal.
    let file_limit = getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX);
    MOST_BYTES.min(*memory::USABLE_BYTES / 8).min(file_limit)
}

fn copy_of(source: &FilePart) -> io::Result<File> {
    let (original, length) = (File::open(&source.path)?, source.length);
    // After a rebuild, the name leads to another file than the one that the servers have.
    let is_same = original.metadata()?.ino() == source.inode;
    let page = HUGE_PAGE_BYTES
        .filter(|_| is_same)
        .ok_or(io::ErrorKind::NotFound)?;
    let copy = File::from(memfd_create("regress-code", MemfdFlags::CLOEXEC)?);
    copy.set_len(length as u64)?;
    // The system makes a huge page only where there is a small one already.
    (0..length)
        .step_by(page)
        .try_for_each(|offset| copy.write_all_at(&[0], offset as u64))?;
    // SAFETY: the fixed mapping lies inside the room that was just reserved. Nothing else refers to
    // either, and the slice is gone before they are unmapped.
    unsafe {
        let room = mmap_anonymous(
            ptr::null_mut(),
            length + page,
            ProtFlags::empty(),
            MapFlags::PRIVATE,
        )?;
        let start = room.map_addr(|address| address.next_multiple_of(page));
        let fill = || {
            let flags = MapFlags::SHARED | MapFlags::FIXED;
            mmap(
                start,
                length,
                ProtFlags::READ | ProtFlags::WRITE,
                flags,
                &copy,
                0,
            )?;
            if libc::madvise(start, length, MADV_COLLAPSE) != 0 {
                return Err(io::Error::last_os_error());
            }
            original.read_exact_at(
                slice::from_raw_parts_mut(start.cast(), length),
                source.offset,
            )
        };
        let filled = fill();
        munmap(room, length + page)?;
        filled.map(|()| copy)
    }
}
