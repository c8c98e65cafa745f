//! Linux with glibc. `portable.rs` offers the same names on other systems.

mod fork_pool;
mod fork_server;
mod forkable;
mod huge_code;
mod mappings;
mod memory;
mod procfs;
#[path = "../../../../preload/protocol.rs"]
mod protocol;
mod spawn;

use std::ffi::CStr;
use std::io;
use std::os::fd::OwnedFd;

pub use fork_pool::{ForkServers, Forked, fork_obstacle};
pub use procfs::{
    adopted, descendants, holders, holds_pipe, resident_bytes_of_tree, session, start_ticks,
    ticks_now,
};
use rustix::process::{Pid, PidfdFlags, getpid, pidfd_open, set_child_subreaper};
pub use spawn::spawn;

pub fn exit_notice(pid: Pid) -> io::Result<OwnedFd> {
    Ok(pidfd_open(pid, PidfdFlags::empty())?)
}

/// Has descendants whose parent ends handed to us instead of to `init`.
pub fn adopt_orphans() {
    _ = set_child_subreaper(Some(getpid()));
}

pub fn rename(name: &CStr) {
    _ = rustix::thread::set_name(name);
}
