//! "The binary" is the executable and every library that it loads.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use bstr::ByteSlice;

/// `programs` and their shared libraries. `library_path` is the tests' `LD_LIBRARY_PATH`.
pub fn with_libraries(programs: &[PathBuf], library_path: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut ldd = Command::new("ldd");
    ldd.arg("--").args(programs).stdin(Stdio::null());
    if let Ok(joined) = std::env::join_paths(library_path) {
        ldd.env("LD_LIBRARY_PATH", joined);
    }
    let listing = ldd.output().map(|output| output.stdout).unwrap_or_default();
    let libraries = listing.lines().filter_map(|line| {
        let (_, found) = line.split_once_str(" => ")?;
        let (path, _address) = found.rsplit_once_str(" (")?;
        path.to_path().ok().map(PathBuf::from)
    });
    libraries.chain(programs.iter().cloned()).collect()
}
