//! `posix_spawn` with a new session, which `std::process::Command` offers only by a slow `fork`.
//! In a session of its own a program cannot reach our terminal.

use std::ffi::{CString, OsStr, c_char};
use std::mem::zeroed;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::{io, ptr};

use rustix::process::Pid;

use crate::exec::process::Launch;

/// `more_descriptors` become 3, 4 and so on in the child. Their own numbers must be higher.
pub fn spawn(launch: &Launch, more_descriptors: &[BorrowedFd]) -> io::Result<Pid> {
    let c_string = |text: &OsStr| CString::new(text.as_bytes());
    let (program, cwd) = (
        c_string(launch.program.as_ref())?,
        c_string(launch.cwd.as_ref())?,
    );
    let words = launch
        .words
        .iter()
        .map(|word| c_string(word))
        .collect::<Result<Vec<_>, _>>()?;
    let (words, environment) = (pointers(&words), pointers(launch.environment));
    let flags = libc::POSIX_SPAWN_SETSIGDEF | libc::POSIX_SPAWN_SETSIGMASK;

    let mut pid = 0;
    // SAFETY: each structure is initialised by its `init` before use and destroyed once. The
    // strings and both null-ended arrays outlive the call, which does not write to them.
    let error = unsafe {
        let (mut actions, mut attributes, mut signals) = (zeroed(), zeroed(), zeroed());
        libc::posix_spawn_file_actions_init(&mut actions);
        libc::posix_spawnattr_init(&mut attributes);
        let mut error = libc::posix_spawn_file_actions_addchdir_np(&mut actions, cwd.as_ptr());
        for (target, fd) in (0..).zip(launch.streams.iter().chain(more_descriptors)) {
            if error == 0 {
                error =
                    libc::posix_spawn_file_actions_adddup2(&mut actions, fd.as_raw_fd(), target);
            }
        }
        libc::sigemptyset(&mut signals);
        libc::posix_spawnattr_setsigmask(&mut attributes, &signals);
        // Signals that we ignore, as Rust does SIGPIPE, would stay ignored in the child.
        libc::sigfillset(&mut signals);
        libc::posix_spawnattr_setsigdefault(&mut attributes, &signals);
        libc::posix_spawnattr_setflags(&mut attributes, flags as i16 | libc::POSIX_SPAWN_SETSID);
        if error == 0 {
            let (words, environment) = (words.as_ptr(), environment.as_ptr());
            error = libc::posix_spawn(
                &mut pid,
                program.as_ptr(),
                &actions,
                &attributes,
                words,
                environment,
            );
        }
        libc::posix_spawn_file_actions_destroy(&mut actions);
        libc::posix_spawnattr_destroy(&mut attributes);
        error
    };
    Pid::from_raw(pid)
        .filter(|_| error == 0)
        .ok_or_else(|| io::Error::from_raw_os_error(error))
}

fn pointers(strings: &[CString]) -> Vec<*mut c_char> {
    strings
        .iter()
        .map(|string| string.as_ptr().cast_mut())
        .chain([ptr::null_mut()])
        .collect()
}
