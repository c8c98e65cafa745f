//! One fork server: a program held just before `main`. It serves one command at a time.

use std::ffi::{CString, c_long};
use std::fs::{self, File};
use std::io::{self, IoSlice, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::{fcntl_dupfd_cloexec, ioctl_fionread, retry_on_intr};
use rustix::net::{
    self, AddressFamily, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, Shutdown,
    SocketFlags, SocketType,
};
use rustix::process::{Pid, Signal, kill_process};

use super::protocol::{CHANNEL_FD, Ended, LIBRARY_FD, READY};
use super::{forkable, procfs, spawn};
use crate::exec::interrupt::SHUTDOWN;
use crate::exec::process::family::{self, Role};
use crate::exec::process::limits::TICK;
use crate::exec::process::{Launch, child};

pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"));

/// A server that takes longer to answer is given up, and the command starts normally.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Server {
    pub pid: Pid,
    channel: OwnedFd,
}

impl Server {
    /// `None` when the program's start-up did something that its forks would not repeat.
    pub fn start(launch: &Launch) -> io::Result<Option<Server>> {
        let (kind, flags) = (SocketType::SEQPACKET, SocketFlags::CLOEXEC);
        let (channel, far_end) = net::socketpair(AddressFamily::UNIX, kind, flags, None)?;
        let mut library = File::from(memfd_create("regress-preload", MemfdFlags::CLOEXEC)?);
        library.write_all(LIBRARY)?;
        let far_end_high = fcntl_dupfd_cloexec(&far_end, CHANNEL_FD.max(LIBRARY_FD) + 1)?;
        let library_high = fcntl_dupfd_cloexec(&library, CHANNEL_FD.max(LIBRARY_FD) + 1)?;
        drop((far_end, library));

        // Programs probe their streams before `main`, so these are pipes, as a test's are. The
        // byte and the empty folder show whether start-up reads its input or writes a file.
        let ((input, mut feed), (output, sink)) = (io::pipe()?, io::pipe()?);
        feed.write_all(b"\n")?;
        drop(feed);
        let folder = tempfile::tempdir()?;
        let preload = CString::new(format!("LD_PRELOAD=/proc/self/fd/{LIBRARY_FD}"))?;
        let shared = &launch.environment[..launch.environment.len() - launch.late_variables];
        let held = Launch {
            words: &launch.words[..1],
            environment: &[shared, &[preload]].concat(),
            cwd: folder.path(),
            streams: [input.as_fd(), sink.as_fd(), sink.as_fd()],
            ..*launch
        };
        let descriptors = [far_end_high.as_fd(), library_high.as_fd()];
        let pid = family::start(Role::Helper, || spawn(&held, &descriptors))?;
        drop((far_end_high, library_high));

        let server = Server { pid, channel };
        let is_clean = server.receive_soon::<1>() == Some([READY])
            && (ioctl_fionread(&input)?, ioctl_fionread(&output)?) == (1, 0)
            && fs::read_dir(folder.path())?.next().is_none()
            && fs::read_link(procfs::path(pid, "cwd"))? == folder.path().canonicalize()?
            && server.has_its_streams(held.streams)
            && server.is_alone();
        Ok(is_clean.then_some(server))
    }

    /// Whether it has the three streams that it was given, its channel, and nothing else open.
    fn has_its_streams(&self, streams: [BorrowedFd; 3]) -> bool {
        let is_same = |(number, ours): (i32, BorrowedFd)| {
            let theirs = rustix::fs::stat(procfs::path(self.pid, &format!("fd/{number}")));
            theirs.map(|stat| stat.st_ino) == rustix::fs::fstat(ours).map(|stat| stat.st_ino)
        };
        procfs::entries(self.pid, "fd").count() == 4 && (0..).zip(streams).all(is_same)
    }

    /// Whether it has no other thread, no timer, no shared memory and no plans for its children.
    fn is_alone(&self) -> bool {
        let status = procfs::read(self.pid, "status");
        let handles_children = status.lines().any(|line| {
            let mask = line
                .strip_prefix(b"SigIgn:")
                .or(line.strip_prefix(b"SigCgt:"));
            let mask = mask.and_then(|hex| u64::from_str_radix(hex.trim().to_str().ok()?, 16).ok());
            mask.is_some_and(|mask| mask >> (libc::SIGCHLD - 1) & 1 == 1)
        });
        !handles_children
            && procfs::entries(self.pid, "task").count() == 1
            && procfs::read(self.pid, "timers").is_empty()
            && !procfs::read(self.pid, "maps")
                .lines()
                .any(forkable::is_unsafe_mapping)
    }

    /// The process id of the new child. After an error, `main` has not been and will not be called.
    pub fn fork(&self, request: &[u8], streams: &[BorrowedFd; 3]) -> io::Result<Pid> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(streams));
        let request = [IoSlice::new(request)];
        net::sendmsg(&self.channel, &request, &mut attached, SendFlags::NOSIGNAL)?;
        self.receive_soon()
            .and_then(|pid| Pid::from_raw(i32::from_ne_bytes(pid)))
            .ok_or_else(|| io::ErrorKind::BrokenPipe.into())
    }

    pub fn wake(&self) {
        _ = kill_process(self.pid, Signal::CONT);
    }

    pub fn channel(&self) -> BorrowedFd<'_> {
        self.channel.as_fd()
    }

    /// How the child ended. `None` when the server has died.
    pub fn ended(&self) -> Option<Ended> {
        let bytes = self.receive_soon::<{ size_of::<Ended>() }>()?;
        let (numbers, _) = bytes.as_chunks();
        Some([0, 1, 2, 3].map(|index| c_long::from_ne_bytes(numbers[index])))
    }

    /// The next message, if it has this size.
    fn receive_soon<const N: usize>(&self) -> Option<[u8; N]> {
        let (asked, tick) = (Instant::now(), Timespec::try_from(TICK).ok());
        let mut channel = [PollFd::new(&self.channel, PollFlags::IN)];
        while poll(&mut channel, tick.as_ref()) != Ok(1) {
            if asked.elapsed() > PATIENCE || SHUTDOWN.is_cancelled() {
                // From now on a late sender gets an error, so both sides agree on what was said.
                net::shutdown(&self.channel, Shutdown::Read).ok()?;
                break;
            }
        }
        let mut message = [0; size_of::<Ended>()];
        let length = retry_on_intr(|| rustix::io::read(&self.channel, &mut message)).ok()?;
        message[..length].try_into().ok()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        child::reap(self.pid);
        family::dismiss(self.pid);
    }
}
