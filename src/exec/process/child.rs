//! One running command: a process that leads a session of its own.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;
use std::{io, thread};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, waitid};

use super::family::{self, Leftovers, PipeEnd, Role};
use super::guardian::KillOrder;
use super::platform::{self, Forked};
use super::{Exit, Launch, Usage};

/// The bytes in one unit of `ru_maxrss`.
pub(super) const RUSAGE_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

/// Dropping it kills the command and all that it started.
pub struct Child {
    pub(super) pid: Pid,
    /// `None` once it has been reaped.
    origin: Option<Origin>,
    /// Its ends of the pipes to its neighbours in a pipeline, which its leftovers must not hold.
    own_pipes: Vec<PipeEnd>,
    /// The wait for a fork server that then did not serve it. The time limit does not count that.
    pub(super) held_up: Duration,
    /// What it leaves running is killed at the end of its script, and not at its own.
    spares_leftovers: bool,
}

enum Origin {
    Started { exit_notice: OwnedFd },
    Forked(Forked),
}

impl Child {
    pub(super) fn start(launch: &Launch) -> io::Result<Child> {
        let output = launch.streams[1..].iter().find_map(|&fd| PipeEnd::of(fd));
        let _until_enrolled = output.and_then(KillOrder::for_writers_of);
        let pid = family::start(Role::Command, || platform::spawn(launch, &[]))?;
        match platform::exit_notice(pid).or_else(|_| exit_notice_by_thread(pid)) {
            Ok(exit_notice) => Ok(Child::new(pid, Origin::Started { exit_notice })),
            Err(error) => {
                reap(pid);
                family::dismiss(pid);
                Err(error)
            }
        }
    }

    pub(super) fn forked(pid: Pid, forked: Forked) -> Child {
        Child::new(pid, Origin::Forked(forked))
    }

    fn new(pid: Pid, origin: Origin) -> Child {
        Child {
            pid,
            origin: Some(origin),
            own_pipes: Vec::new(),
            held_up: Duration::ZERO,
            spares_leftovers: false,
        }
    }

    pub fn between(mut self, input: Option<OwnedFd>, output: Option<io::PipeWriter>) -> Child {
        let ends = input.into_iter().chain(output.map(OwnedFd::from));
        self.own_pipes = ends.filter_map(|end| PipeEnd::of(end.as_fd())).collect();
        self
    }

    pub fn leaving(mut self, leftovers: Option<&Leftovers>) -> Child {
        self.spares_leftovers = leftovers.inspect(|own| own.add(self.pid)).is_some();
        self
    }

    /// Becomes readable when the process has ended. `None` once it has been reaped.
    pub(super) fn exit_notice(&self) -> Option<BorrowedFd<'_>> {
        self.origin.as_ref().map(|origin| match origin {
            Origin::Started { exit_notice } => exit_notice.as_fd(),
            Origin::Forked(forked) => forked.exit_notice(),
        })
    }

    pub(super) fn signal(&self, signal: Signal) {
        if self.origin.is_some() {
            family::signal_tree(self.pid, signal);
        }
        if let Some(Origin::Forked(forked)) = &self.origin {
            forked.wake_server();
        }
    }

    /// Collects the process, and kills what it left. Whoever holds one of `pipes` is its own.
    pub(super) fn finish(&mut self, pipes: &dyn Fn() -> Vec<PipeEnd>) -> Option<(Exit, Usage)> {
        let ended = match self.origin.take()? {
            Origin::Started { .. } if self.spares_leftovers => collect(self.pid),
            Origin::Started { .. } => reap(self.pid),
            Origin::Forked(forked) => forked.finish(self.pid),
        };
        family::dismiss(self.pid);
        let pipes = || match self.spares_leftovers {
            true => self.own_pipes.clone(),
            false => [&pipes()[..], &self.own_pipes].concat(),
        };
        family::sweep(&[self.pid], &pipes);
        Some(ended)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        self.finish(&Vec::new);
    }
}

/// Kills the process's group while its number cannot be reused, and then collects the process.
pub(super) fn reap(pid: Pid) -> (Exit, Usage) {
    _ = rustix::process::kill_process_group(pid, Signal::KILL);
    collect(pid)
}

fn collect(pid: Pid) -> (Exit, Usage) {
    let mut status = libc::SIGKILL;
    // SAFETY: `rusage` is plain integers, and `wait4` writes only to the two locals.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        while libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) < 0
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let usage = Usage {
        cpu_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        peak_bytes: usage.ru_maxrss as u64 * RUSAGE_UNIT,
        ..Usage::default()
    };
    (Exit::from_wait_status(status), usage)
}

/// For systems with no process descriptors, Linux before 5.3 among them.
fn exit_notice_by_thread(pid: Pid) -> io::Result<OwnedFd> {
    let (notice, closed_at_exit) = io::pipe()?;
    thread::Builder::new().stack_size(64 << 10).spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), options));
        drop(closed_at_exit);
    })?;
    Ok(notice.into())
}
