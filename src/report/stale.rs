//! A run that cannot start must not leave an earlier run's reports in its place.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;

/// Other files are left alone, since it is not yet known whether one of them is a test.
pub fn empty_if_report(path: &Path) {
    let mut start = Vec::new();
    if path.is_file()
        && File::open(path)
            .and_then(|file| file.take(1024).read_to_end(&mut start))
            .is_ok()
    {
        let is_page = start.to_ascii_lowercase().starts_with(b"<!doctype html>")
            && start.contains_str("regress");
        let is_junit = start.starts_with(b"<?xml") && start.contains_str("<testsuites");
        if is_page
            || is_junit
            || start.starts_with(b"{\"test\":")
            || start.starts_with(b"TAP version 13\n")
        {
            _ = File::create(path);
        }
    }
}
