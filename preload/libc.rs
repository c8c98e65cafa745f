//! The parts of glibc that the server uses. The library is built by `rustc` alone, with no crates.

use core::ffi::{c_char, c_int, c_long, c_void};

pub const RTLD_DEFAULT: *mut c_void = core::ptr::null_mut();
pub const RTLD_NEXT: *mut c_void = usize::MAX as *mut c_void;
pub const SIGKILL: c_int = 9;
pub const MSG_NOSIGNAL: c_int = 0x4000;
pub const MAP_PRIVATE: c_int = 0x02;
pub const MAP_FIXED: c_int = 0x10;
pub const P_PID: c_int = 1;
pub const WNOHANG: c_int = 1;
pub const WEXITED: c_int = 4;
pub const WNOWAIT: c_int = 0x0100_0000;
pub const RUSAGE_CHILDREN: c_int = -1;

#[repr(C)]
pub struct Iovec {
    pub base: *mut u8,
    pub len: usize,
}

#[repr(C)]
pub struct Msghdr {
    pub name: *mut c_void,
    pub name_len: u32,
    pub iov: *mut Iovec,
    pub iov_len: usize,
    pub control: *mut ThreeDescriptors,
    pub control_len: usize,
    pub flags: c_int,
}

/// A `cmsghdr` followed by its data.
#[repr(C)]
#[derive(Default)]
pub struct ThreeDescriptors {
    pub len: usize,
    pub level: c_int,
    pub kind: c_int,
    pub fds: [c_int; 3],
}

#[repr(C)]
#[derive(Default)]
pub struct Rusage {
    /// Seconds and microseconds.
    pub user: [c_long; 2],
    pub system: [c_long; 2],
    pub max_resident: c_long,
    pub rest: [c_long; 13],
}

#[link(name = "c")]
unsafe extern "C" {
    pub static mut environ: *mut *mut c_char;
    pub fn __errno_location() -> *mut c_int;
    pub fn _exit(status: c_int) -> !;
    pub fn chdir(path: *const c_char) -> c_int;
    pub fn close(fd: c_int) -> c_int;
    pub fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
    pub fn dup2(old: c_int, new: c_int) -> c_int;
    pub fn fflush(stream: *mut c_void) -> c_int;
    pub fn fork() -> c_int;
    pub fn getenv(name: *const c_char) -> *mut c_char;
    pub fn getitimer(which: c_int, timer: *mut [c_long; 4]) -> c_int;
    pub fn getpid() -> c_int;
    pub fn getrusage(who: c_int, usage: *mut Rusage) -> c_int;
    pub fn kill(pid: c_int, signal: c_int) -> c_int;
    pub fn mmap(at: usize, len: usize, prot: c_int, flags: c_int, fd: c_int, from: c_long)
    -> usize;
    pub fn recvmsg(fd: c_int, message: *mut Msghdr, flags: c_int) -> isize;
    pub fn send(fd: c_int, bytes: *const c_void, len: usize, flags: c_int) -> isize;
    pub fn setsid() -> c_int;
    pub fn strlen(text: *const c_char) -> usize;
    pub fn unsetenv(name: *const c_char) -> c_int;
    pub fn wait4(pid: c_int, status: *mut c_int, options: c_int, usage: *mut Rusage) -> c_int;
    pub fn waitid(kind: c_int, id: c_int, info: *mut [u64; 16], options: c_int) -> c_int;
}
