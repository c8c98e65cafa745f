//! What this process inherited, and what it may use.

use std::fs;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Pipes, redirections, a fork server and the notices of a short pipeline.
const FILES_PER_JOB: u64 = 20;
const FILES_OF_OUR_OWN: u64 = 30;

/// How many of the wanted jobs the limit on open files allows, once raised as far as they need.
pub fn affordable_jobs(wanted: usize) -> usize {
    let needed = (wanted as u64)
        .saturating_mul(FILES_PER_JOB)
        .saturating_add(FILES_OF_OUR_OWN);
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if current.is_some_and(|current| current < needed) {
        let current = Some(needed.min(maximum.unwrap_or(needed)));
        _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
    let allowed = getrlimit(Resource::Nofile).current.unwrap_or(needed);
    wanted
        .min((allowed.saturating_sub(FILES_OF_OUR_OWN) / FILES_PER_JOB) as usize)
        .max(1)
}

/// A test gets the same descriptors however we were started, and we get to see how it ended.
pub(super) fn keep_inherited_state_from_children() {
    let descriptors = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    for fd in descriptors.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok()) {
        if fd > 2 {
            // SAFETY: setting this flag on any number, open or not, touches no memory.
            unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
    // SAFETY: this installs no handler. With SIGCHLD ignored, the system would discard statuses.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// Our own peak resident size. A process that we start inherits it as its peak.
pub(super) fn own_peak_bytes() -> u64 {
    // SAFETY: `rusage` is plain integers, and `getrusage` writes only to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    usage.ru_maxrss as u64 * super::child::RUSAGE_UNIT
}
