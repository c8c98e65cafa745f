//! What `regress` and a fork server say to each other. Both sides compile this file.
//!
//! The server sends [`READY`] once. Each request starts with a byte that gives its kind.

use core::ffi::c_long;

/// The server's end of a private socket pair that keeps message boundaries.
pub const CHANNEL_FD: i32 = 3;
/// The preload library, as an anonymous file.
pub const LIBRARY_FD: i32 = 4;

pub const READY: u8 = 1;

/// Run a command. Its folder, the variables to add, an empty word and its arguments follow, each
/// ended by a zero byte, and its three standard descriptors are attached. The child sends its
/// process id as an `i32`, and calls `main` only if that arrives. When it has ended, the server
/// sends [`Ended`].
pub const RUN: u8 = 1;
/// Fork another server. Its channel is attached, and it sends its process id there.
pub const DUPLICATE: u8 = 2;
/// Map the attached file over memory that holds the same bytes. A [`Remap`] follows. There is no
/// answer.
pub const REMAP: u8 = 3;

/// A longer command starts normally.
pub const REQUEST_BYTES: usize = 32 << 10;
pub const REQUEST_WORDS: usize = 1024;

/// The wait status, the CPU time as seconds and microseconds, and the peak resident size in KiB.
pub type Ended = [c_long; 4];

/// The address, the length and the protection, as `mmap` takes them.
pub type Remap = [usize; 3];
