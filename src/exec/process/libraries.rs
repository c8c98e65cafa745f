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
        // `NAME => PATH (ADDRESS)`, or only the last two for a library that is linked by its path.
        let (entry, _address) = line.strip_prefix(b"\t")?.rsplit_once_str(" (")?;
        let path = entry.split_once_str(" => ").map_or(entry, |(_, path)| path);
        Some(path.to_path().ok()?.to_owned()).filter(|path| path.is_absolute())
    });
    libraries.chain(programs.iter().cloned()).collect()
}
