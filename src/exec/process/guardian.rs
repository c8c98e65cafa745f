//! A small process that kills our children when we are killed and cannot.

use std::io::{self, Read};
use std::sync::OnceLock;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::SeqCst;
use std::{fs, ptr, slice};

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};
use rustix::process::{Pid, Signal, kill_process, setpgid};

use super::family::{self, PipeEnd, Role};
use super::{child, platform, resources};

const SLOTS: usize = 16 << 10;

/// What to kill, in memory that the guardian shares, so telling it costs no system call. A slot
/// holds a process id, a pipe's inode with a minus sign, or 0.
static WATCHED: OnceLock<&'static [AtomicI64]> = OnceLock::new();

/// The guardian's order to kill something. Dropping it takes the order back.
pub(super) struct KillOrder(&'static AtomicI64);

impl KillOrder {
    pub fn for_process(pid: Pid) -> Option<KillOrder> {
        KillOrder::new(pid.as_raw_pid().into())
    }

    /// For a process that is about to start. It may run for a while before we learn its id.
    pub fn for_writers_of(pipe: PipeEnd) -> Option<KillOrder> {
        KillOrder::new(-i64::try_from(pipe.inode).ok()?)
    }

    fn new(value: i64) -> Option<KillOrder> {
        let take = |slot: &&AtomicI64| slot.compare_exchange(0, value, SeqCst, SeqCst).is_ok();
        WATCHED.get()?.iter().find(take).map(KillOrder)
    }
}

impl Drop for KillOrder {
    fn drop(&mut self) {
        self.0.store(0, SeqCst);
    }
}

/// While it lives, nothing that we start outlives us.
pub struct Guardian {
    pid: Pid,
    _closes_when_we_die: io::PipeWriter,
}

impl Guardian {
    /// Call it once, before any thread is started.
    pub fn start() -> io::Result<Guardian> {
        resources::keep_inherited_state_from_children();
        for child in platform::adopted() {
            family::enrol(child, Role::Stranger);
        }
        platform::adopt_orphans();
        let (readable, bytes) = (
            ProtFlags::READ | ProtFlags::WRITE,
            SLOTS * size_of::<AtomicI64>(),
        );
        // SAFETY: the mapping is new, zeroed, aligned to a page, large enough and never unmapped.
        let watched = unsafe {
            let start = mmap_anonymous(ptr::null_mut(), bytes, readable, MapFlags::SHARED)?;
            slice::from_raw_parts(start.cast::<AtomicI64>(), SLOTS)
        };
        let (lifeline, ours) = io::pipe()?;
        // SAFETY: the process has one thread, so the child may go on running Rust.
        let forked = unsafe { libc::fork() };
        if forked < 0 {
            return Err(io::Error::last_os_error());
        }
        let Some(pid) = Pid::from_raw(forked) else {
            drop(ours);
            stand_guard(lifeline, watched)
        };
        // Out of our group at once, however late it first runs, so that no signal to the group
        // reaches it.
        _ = setpgid(Some(pid), Some(pid));
        family::enrol(pid, Role::Helper);
        _ = WATCHED.set(watched);
        Ok(Guardian {
            pid,
            _closes_when_we_die: ours,
        })
    }
}

impl Drop for Guardian {
    fn drop(&mut self) {
        family::sweep(&[], &Vec::new);
        _ = kill_process(self.pid, Signal::KILL);
        child::reap(self.pid);
    }
}

fn stand_guard(mut lifeline: io::PipeReader, watched: &[AtomicI64]) -> ! {
    // `pkill regress` should not reach it.
    platform::rename(c"test-guardian");
    // Whoever reads our output must not wait for the guardian.
    if let Ok(null) = fs::File::options().read(true).write(true).open("/dev/null") {
        _ = rustix::stdio::dup2_stdin(&null);
        _ = rustix::stdio::dup2_stdout(&null);
        _ = rustix::stdio::dup2_stderr(&null);
    }
    _ = lifeline.read_to_end(&mut Vec::new());
    let mut pipes = Vec::new();
    for value in watched.iter().map(|slot| slot.load(SeqCst)) {
        if value < 0 {
            let (inode, writes) = (value.unsigned_abs(), true);
            pipes.push(PipeEnd { inode, writes });
        } else if let Some(pid) = Pid::from_raw(value as i32) {
            family::signal_tree(pid, Signal::KILL);
        }
    }
    for pid in platform::holders(&pipes) {
        family::signal_tree(pid, Signal::KILL);
    }
    // SAFETY: `_exit` has no precondition, and skips the handlers that belong to the parent.
    unsafe { libc::_exit(0) }
}
