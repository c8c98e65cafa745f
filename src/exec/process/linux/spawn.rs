//! Starts a program in a new session, where it cannot reach our terminal.
//!
//! `std::process::Command` does that only by a slow `fork`, and `posix_spawn` cannot change the
//! folder before glibc 2.29. So this works as `posix_spawn` does: the child borrows our memory, and
//! our thread waits until the child has called `execve`.

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::mem::{MaybeUninit, zeroed};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::{io, ptr};

use rustix::process::Pid;

use crate::exec::process::{Launch, child};

const CHILD_STACK_BYTES: usize = 32 << 10;

/// All that the child needs, since it must not allocate.
struct Start<'a> {
    program: &'a CStr,
    cwd: &'a CStr,
    words: &'a [*const c_char],
    environment: &'a [*const c_char],
    descriptors: [&'a [BorrowedFd<'a>]; 2],
    /// The child sets it when it cannot start the program.
    error: Option<io::Error>,
}

/// `more_descriptors` become 3, 4 and so on in the child. Their own numbers must be higher.
pub fn spawn(launch: &Launch, more_descriptors: &[BorrowedFd]) -> io::Result<Pid> {
    let c_string = |text: &OsStr| CString::new(text.as_bytes());
    let words = launch.words.iter().map(|word| c_string(word));
    let words = words.collect::<Result<Vec<_>, _>>()?;
    let mut start = Start {
        program: &c_string(launch.program.as_ref())?,
        cwd: &c_string(launch.cwd.as_ref())?,
        words: &pointers(&words),
        environment: &pointers(launch.environment),
        descriptors: [&launch.streams, more_descriptors],
        error: None,
    };
    let mut stack = [MaybeUninit::<u128>::uninit(); CHILD_STACK_BYTES / size_of::<u128>()];
    let stack_top = stack.as_mut_ptr_range().end.cast();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;

    // SAFETY: `clone` returns only when the child has stopped using `stack` and `start`. Signals
    // are blocked meanwhile, so that none of our handlers runs in the child.
    let pid = unsafe {
        let (mut all, mut before) = (zeroed(), zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
        let pid = libc::clone(become_program, stack_top, flags, (&raw mut start).cast());
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error);
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
        pid?
    };
    match start.error {
        Some(error) => {
            child::reap(pid);
            Err(error)
        }
        None => Ok(pid),
    }
}

extern "C" fn become_program(start: *mut c_void) -> c_int {
    // SAFETY: the pointer is to the `Start` of `spawn`, whose thread is stopped. These are bare
    // system calls, which take no lock, and both arrays end with a null.
    unsafe {
        let start = &mut *start.cast::<Start>();
        // Signals that we ignore, as Rust does SIGPIPE, would stay ignored in the program.
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut descriptors = start.descriptors.into_iter().flatten().zip(0..);
        if libc::setsid() >= 0
            && libc::chdir(start.cwd.as_ptr()) == 0
            && descriptors.all(|(fd, target)| libc::dup2(fd.as_raw_fd(), target) >= 0)
        {
            let mut none = zeroed();
            libc::sigemptyset(&mut none);
            libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
            let (words, environment) = (start.words.as_ptr(), start.environment.as_ptr());
            libc::execve(start.program.as_ptr(), words, environment);
        }
        start.error = Some(io::Error::last_os_error());
        libc::_exit(127)
    }
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings
        .iter()
        .map(|string| string.as_ptr())
        .chain([ptr::null()])
        .collect()
}
