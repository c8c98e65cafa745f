//! Paths as reports name them.

use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

/// `path` from `base`, with `.` and `..` worked out and no link followed.
pub fn anchored(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut whole = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::ParentDir if whole.is_symlink() => {
                whole = whole.canonicalize().unwrap_or(whole);
                whole.pop();
            }
            Component::ParentDir => _ = whole.pop(),
            other => whole.push(other),
        }
    }
    whole
}

/// The way from the folder `base` to `path`. Both are absolute.
pub fn relative(base: &Path, path: &Path) -> PathBuf {
    let mut way = PathBuf::new();
    for ancestor in base.ancestors() {
        if let Ok(rest) = path.strip_prefix(ancestor) {
            way.extend(rest);
            break;
        }
        way.push("..");
    }
    if way.as_os_str().is_empty() {
        PathBuf::from(".")
    } else {
        way
    }
}

/// `path` from `base` when it lies below it, and whole otherwise.
pub fn shortened(base: &Path, path: &Path) -> PathBuf {
    if path.starts_with(base) {
        relative(base, path)
    } else {
        path.to_owned()
    }
}

/// A path as a string. Bytes that are not UTF-8 become `\xNN`, so two files keep two names.
pub fn name_of(path: &Path) -> String {
    let mut name = String::new();
    for chunk in path.as_os_str().as_bytes().utf8_chunks() {
        name += chunk.valid();
        for byte in chunk.invalid() {
            _ = write!(name, "\\x{byte:02x}");
        }
    }
    name
}

/// `path` with `suffix` added to its file name.
pub fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The deepest folder that holds all of these files.
pub fn common_folder<'a>(files: &[&'a Path]) -> &'a Path {
    let mut above = files
        .iter()
        .take(1)
        .flat_map(|first| first.ancestors().skip(1));
    let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
    above.find(holds_all).unwrap_or(Path::new(""))
}
