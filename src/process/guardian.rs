//! A small process that kills our children when we are killed and cannot.

use std::io::{self, Read};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::{fs, ptr, slice};

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};
use rustix::process::{Pid, Signal, kill_process, setsid};

use super::family::{self, Role};
use super::{child, platform, resources};

const SLOTS: usize = 16 << 10;

/// The processes to kill, in memory that the guardian shares, so telling it costs no system call.
static WATCHED: OnceLock<&'static [AtomicI32]> = OnceLock::new();

pub(super) fn watch(pid: Pid) -> Option<usize> {
    let take = |slot: &AtomicI32| {
        slot.compare_exchange(0, pid.as_raw_pid(), SeqCst, SeqCst)
            .is_ok()
    };
    WATCHED.get()?.iter().position(take)
}

pub(super) fn forget(slot: usize) {
    if let Some(watched) = WATCHED.get() {
        watched[slot].store(0, SeqCst);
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
            SLOTS * size_of::<AtomicI32>(),
        );
        // SAFETY: the mapping is new, zeroed, aligned to a page, large enough and never unmapped.
        let watched = unsafe {
            let start = mmap_anonymous(ptr::null_mut(), bytes, readable, MapFlags::SHARED)?;
            slice::from_raw_parts(start.cast::<AtomicI32>(), SLOTS)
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
        family::sweep(None, &Vec::new);
        _ = kill_process(self.pid, Signal::KILL);
        child::reap(self.pid);
    }
}

fn stand_guard(mut lifeline: io::PipeReader, watched: &[AtomicI32]) -> ! {
    // Neither a signal to our group nor `pkill regress` should reach it.
    _ = setsid();
    platform::rename(c"test-guardian");
    // Whoever reads our output must not wait for the guardian.
    if let Ok(null) = fs::File::options().read(true).write(true).open("/dev/null") {
        _ = rustix::stdio::dup2_stdin(&null);
        _ = rustix::stdio::dup2_stdout(&null);
        _ = rustix::stdio::dup2_stderr(&null);
    }
    _ = lifeline.read_to_end(&mut Vec::new());
    for pid in watched
        .iter()
        .filter_map(|slot| Pid::from_raw(slot.load(SeqCst)))
    {
        family::signal_tree(pid, Signal::KILL);
    }
    // SAFETY: `_exit` has no precondition, and skips the handlers that belong to the parent.
    unsafe { libc::_exit(0) }
}
