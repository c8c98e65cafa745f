//! Paths as reports name them.

use std::ffi::OsStr;
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

/// `path` from `base`, with `.` and `..` worked out.
pub fn anchored(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    normalized(&base.join(path))
}

/// Works out `.` and `..`. In an absolute path, a link before `..` is followed, as the system would.
pub fn normalized(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if whole.file_name().is_some() || whole.has_root() => {
                if whole.has_root() && whole.is_symlink() {
                    whole = real(&whole);
                }
                whole.pop();
            }
            other => whole.push(other),
        }
    }
    whole
}

/// With links followed, as far as the path exists.
pub fn real(path: &Path) -> PathBuf {
    let resolve = |start: &Path| {
        let (real_start, rest) = (start.canonicalize().ok()?, path.strip_prefix(start).ok()?);
        Some(real_start.iter().chain(rest).collect())
    };
    path.ancestors()
        .find_map(resolve)
        .unwrap_or_else(|| path.to_owned())
}

pub fn parent(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// Empty for a file that has none.
pub fn extension(file: &Path) -> &str {
    file.extension().and_then(OsStr::to_str).unwrap_or_default()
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
