//! What it takes to start one process.

use std::ffi::{CString, OsString};
use std::os::fd::BorrowedFd;
use std::path::Path;

#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub program: &'a Path,
    /// With the program's own name first.
    pub words: &'a [OsString],
    pub environment: &'a [CString],
    /// Identifies an environment that many commands share. Only those are worth a fork server.
    #[cfg_attr(
        not(linux_glibc),
        expect(dead_code, reason = "only fork servers read it")
    )]
    pub shared_as: Option<u64>,
    /// So many of the last entries of `environment` are not part of what is shared.
    #[cfg_attr(not(linux_glibc), expect(dead_code))]
    pub late_variables: usize,
    pub cwd: &'a Path,
    pub streams: [BorrowedFd<'a>; 3],
}

/// How one run may use the fork servers.
#[derive(Default)]
#[cfg_attr(not(linux_glibc), expect(dead_code))]
pub struct Forking<'a> {
    /// The file names of the programs that may be forked. `None` when forking is switched off.
    pub programs: Option<&'a [String]>,
    /// Like the scratch folder, it holds programs that the test has made.
    pub output_folder: Option<&'a Path>,
    /// The children of one server share an address layout and whatever its start-up drew. A run may
    /// compare two of its starts, so it uses no layout twice. Each number here stands for a program.
    pub earlier_starts: Vec<usize>,
}
