//! The fork server: preloaded into a program, it takes the place of `main`, and forks a child
//! that calls the real `main` for each command. It allocates nothing, so that each child finds the
//! heap as the program's start-up left it.

#![no_std]

mod libc;
mod protocol;

use core::ffi::{c_char, c_int, c_void};
use core::mem::transmute;
use core::ptr::null_mut;

use libc::*;
use protocol::*;

type Main = unsafe extern "C" fn(c_int, *mut *mut c_char, *mut *mut c_char) -> c_int;
type Fork = unsafe extern "C" fn() -> c_int;
type Start =
    unsafe extern "C" fn(Main, c_int, *mut *mut c_char, usize, usize, usize, usize) -> c_int;

static mut PROGRAM_MAIN: Option<Main> = None;
// Static, because a program may use its arguments after `main` has returned.
static mut REQUEST: [u8; REQUEST_BYTES] = [0; REQUEST_BYTES];
static mut WORDS: [*mut c_char; REQUEST_WORDS + 1] = [null_mut(); REQUEST_WORDS + 1];
static mut VARIABLES: [*mut c_char; MOST_VARIABLES + 1] = [null_mut(); MOST_VARIABLES + 1];
const MOST_VARIABLES: usize = 1024;

/// Stands in for glibc's function of this name, which runs the constructors and then `main`.
///
/// # Safety
/// Only a program's entry point may call it, once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __libc_start_main(
    main: Main,
    argc: c_int,
    argv: *mut *mut c_char,
    init: usize,
    fini: usize,
    loader_fini: usize,
    stack_end: usize,
) -> c_int {
    // SAFETY: nothing else uses the static yet. `getenv` points into the process's own writable
    // stack, just after the variable's name. The next definition of this symbol is glibc's, which
    // takes the same arguments.
    unsafe {
        PROGRAM_MAIN = Some(main);
        close(LIBRARY_FD);
        let preload = getenv(c"LD_PRELOAD".as_ptr());
        if !preload.is_null() {
            unsetenv(c"LD_PRELOAD".as_ptr());
            // /proc/self/environ shows these bytes even after `unsetenv`.
            let name = "LD_PRELOAD=".len();
            preload.sub(name).write_bytes(0, name + strlen(preload));
        }
        let start =
            transmute::<*mut c_void, Start>(dlsym(RTLD_NEXT, c"__libc_start_main".as_ptr()));
        start(serve, argc, argv, init, fini, loader_fini, stack_end)
    }
}

/// Returns only in a child, with the result of the program's `main`.
unsafe extern "C" fn serve(_: c_int, _: *mut *mut c_char, _: *mut *mut c_char) -> c_int {
    // SAFETY: the process has one thread, or `regress` sends it no request, so nothing else uses
    // the statics. Every pointer that glibc gets is to a live local or static of the right size.
    unsafe {
        let errno = *__errno_location();
        // Anything that start-up printed must reach `regress` before it decides.
        fflush(null_mut());
        if start_up_left_traces() {
            _exit(0);
        }
        // `_Fork` runs no fork handlers, and neither does a normal start.
        let bare_fork = dlsym(RTLD_DEFAULT, c"_Fork".as_ptr());
        let fork = transmute::<*mut c_void, Option<Fork>>(bare_fork).unwrap_or(fork);
        tell(&READY);
        loop {
            let (length, attached) = receive();
            let kind = REQUEST[0];
            if kind == REMAP {
                remap(attached[0]);
                continue;
            }
            let child = fork();
            if child == 0 && kind == RUN {
                return become_command(length, attached, errno);
            } else if child == 0 && kind == DUPLICATE {
                become_server(attached[0]);
                continue;
            }
            for fd in attached.into_iter().filter(|&fd| fd >= 0) {
                close(fd);
            }
            if child <= 0 {
                _exit(0);
            } else if kind == RUN {
                tell(&wait_for(child));
            }
        }
    }
}

fn become_server(channel: c_int) {
    // SAFETY: these calls take and return plain numbers.
    unsafe {
        setsid();
        dup2(channel, CHANNEL_FD);
        close(channel);
        tell(&getpid());
    }
}

unsafe fn remap(file: c_int) {
    // SAFETY: `regress` sends a whole `Remap`, which names memory that is never written to. The
    // file holds the same bytes, so the program cannot tell the difference.
    unsafe {
        let [address, length, protection] = request().add(1).cast::<Remap>().read_unaligned();
        let flags = MAP_PRIVATE | MAP_FIXED;
        if mmap(address, length, protection as c_int, flags, file, 0) != address {
            _exit(0);
        }
        close(file);
    }
}

fn request() -> *mut c_char {
    (&raw mut REQUEST).cast()
}

/// Whether start-up set a timer or started a thread or a child, none of which a fork inherits.
fn start_up_left_traces() -> bool {
    // SAFETY: each call fills a local of the type that it takes; the glibc symbol is one byte.
    unsafe {
        let has_timer = (0..3).any(|which| {
            let mut timer = [0; 4];
            getitimer(which, &mut timer);
            timer != [0; 4]
        });
        let mut children = Rusage::default();
        getrusage(RUSAGE_CHILDREN, &mut children);
        let had_child = children.max_resident != 0 || wait4(-1, &mut 0, WNOHANG, null_mut()) >= 0;
        let single = dlsym(RTLD_DEFAULT, c"__libc_single_threaded".as_ptr()).cast::<u8>();
        has_timer || had_child || (!single.is_null() && *single == 0)
    }
}

/// Ends the process when `regress` no longer listens.
fn tell<T>(message: &T) {
    let bytes = (&raw const *message).cast();
    // SAFETY: the pointer and length are those of `message`.
    unsafe {
        if send(CHANNEL_FD, bytes, size_of::<T>(), MSG_NOSIGNAL) < 0 {
            _exit(0);
        }
    }
}

/// Reads a request into `REQUEST`, and ends the server when `regress` has gone. A descriptor that
/// was not attached is -1.
unsafe fn receive() -> (usize, [c_int; 3]) {
    let mut buffer = Iovec {
        base: request().cast(),
        len: REQUEST_BYTES,
    };
    let mut attached = ThreeDescriptors {
        fds: [-1; 3],
        ..Default::default()
    };
    let mut message = Msghdr {
        name: null_mut(),
        name_len: 0,
        iov: &mut buffer,
        iov_len: 1,
        control: &mut attached,
        control_len: size_of::<ThreeDescriptors>(),
        flags: 0,
    };
    // SAFETY: the message describes buffers that outlive the call, with their true sizes.
    unsafe {
        let length = recvmsg(CHANNEL_FD, &mut message, 0);
        if length <= 0 || message.flags != 0 {
            _exit(0);
        }
        (length as usize, attached.fds)
    }
}

/// A child that cannot be set up ends unannounced, and the command then starts normally.
unsafe fn become_command(length: usize, streams: [c_int; 3], errno: c_int) -> c_int {
    // SAFETY: `regress` ends each word with a zero byte and sends at most `REQUEST_WORDS` of them,
    // so the walk stays inside both statics, and `WORDS` keeps a null after the last.
    unsafe {
        setsid();
        for (target, fd) in (0..).zip(streams) {
            dup2(fd, target);
            close(fd);
        }
        let request = request();
        let words = (&raw mut WORDS).cast::<*mut c_char>();
        let (Some(main), 0) = (PROGRAM_MAIN, chdir(request.add(1))) else {
            _exit(0)
        };
        let (mut offset, mut count) = (add_variables(request, strlen(request) + 1), 0);
        tell(&getpid());
        close(CHANNEL_FD);
        while offset < length {
            *words.add(count) = request.add(offset);
            offset += strlen(request.add(offset)) + 1;
            count += 1;
        }
        *__errno_location() = errno;
        main(count as c_int, words, environ)
    }
}

/// Adds the request's variables from `offset` on, and returns the offset of its arguments.
unsafe fn add_variables(request: *mut c_char, mut offset: usize) -> usize {
    // SAFETY: `environ` ends with a null, and `regress` ends the variables with an empty word. The
    // count is checked before each write, so `VARIABLES` keeps a null after the last.
    unsafe {
        if *request.add(offset) == 0 {
            return offset + 1;
        }
        let (all, mut count) = ((&raw mut VARIABLES).cast::<*mut c_char>(), 0);
        let mut add = |entry| {
            if count == MOST_VARIABLES {
                _exit(0);
            }
            *all.add(count) = entry;
            count += 1;
        };
        let mut inherited = environ;
        while !inherited.is_null() && !(*inherited).is_null() {
            add(*inherited);
            inherited = inherited.add(1);
        }
        while *request.add(offset) != 0 {
            add(request.add(offset));
            offset += strlen(request.add(offset)) + 1;
        }
        environ = all;
        offset + 1
    }
}

fn wait_for(child: c_int) -> Ended {
    let (mut status, mut usage) = (0, Rusage::default());
    // SAFETY: each call fills a local of the size that it takes.
    unsafe {
        // The group is killed before the child is reaped, while its number cannot be reused.
        if waitid(P_PID, child, &mut [0; 16], WEXITED | WNOWAIT) != 0 {
            _exit(0);
        }
        kill(-child, SIGKILL);
        wait4(child, &mut status, 0, &mut usage);
    }
    let [seconds, micros] = [0, 1].map(|part| usage.user[part] + usage.system[part]);
    [status.into(), seconds, micros, usage.max_resident]
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { _exit(0) }
}
