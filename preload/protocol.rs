//! What `regress` and a fork server say to each other. Both sides compile this file.
//!
//! The server sends [`READY`] once. A request is the command's folder, the variables to add, an
//! empty word, and its arguments. Each is ended by a zero byte, and the command's three standard
//! descriptors are attached. The child sends its process id as an `i32`, and calls `main` only if
//! that arrives. When it has ended the server sends [`Ended`].

/// The server's end of a private socket pair that keeps message boundaries.
pub const CHANNEL_FD: i32 = 3;
/// The preload library, as an anonymous file.
pub const LIBRARY_FD: i32 = 4;

pub const READY: u8 = 1;

/// A longer command starts normally.
pub const REQUEST_BYTES: usize = 32 << 10;
pub const REQUEST_WORDS: usize = 1024;

/// The wait status, the CPU time as seconds and microseconds, and the peak resident size in KiB.
pub type Ended = [core::ffi::c_long; 4];
