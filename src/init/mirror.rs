//! A stand-in for the project's folder, so that what tests write does not end up in the real one.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::survey::Tree;
use crate::exec::is_executable;

/// Larger files are linked.
const MOST_COPIED_BYTES: u64 = 1 << 20;

/// The suite's folders are made anew, the files around the tests are copied, and all else is linked.
pub struct Mirror<'a> {
    tree: &'a Tree<'a>,
    root: PathBuf,
    around_tests: HashSet<PathBuf>,
    top: &'a Path,
}

impl<'a> Mirror<'a> {
    /// Fills the empty folder `top`, and returns the stand-in. `root` and `tests` are absolute.
    pub fn make(
        tree: &'a Tree,
        root: &Path,
        tests: &[PathBuf],
        top: &'a Path,
    ) -> io::Result<PathBuf> {
        let folders = tests.iter().flat_map(|test| test.ancestors().skip(1));
        let around_tests = folders
            .filter(|it| it.starts_with(tree.folder))
            .map(Path::to_owned)
            .collect();
        let mirror = Mirror {
            tree,
            root: root.to_owned(),
            around_tests,
            top,
        };
        fs::create_dir_all(mirror.place_of(root))?;
        // Even the folders above the project, since a command may name `../build/cc`.
        root.ancestors()
            .try_for_each(|folder| mirror.fill(folder))?;
        Ok(mirror.place_of(tree.folder))
    }

    fn place_of(&self, path: &Path) -> PathBuf {
        self.top.join(path.strip_prefix("/").unwrap_or(path))
    }

    fn fill(&self, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, place) = (entry.path(), self.place_of(&entry.path()));
            if self.root.starts_with(&path) {
                continue;
            } else if self.is_made_anew(&entry) {
                fs::create_dir(place)?;
                self.fill(&path)?;
            } else if !self.is_copied(&path, folder) || fs::File::open(&path).is_err() {
                symlink(path, place)?;
            } else if let Err(error) = fs::copy(&path, &place) {
                let name = crate::text::visible_path(&path);
                return Err(io::Error::other(format!(
                    "cannot write a copy of {name} to try it: {error}"
                )));
            }
        }
        Ok(())
    }

    fn is_made_anew(&self, entry: &DirEntry) -> bool {
        let path = entry.path();
        let is_ordinary = || {
            entry.file_type().is_ok_and(|kind| kind.is_dir())
                && !entry.file_name().as_encoded_bytes().starts_with(b".")
                && !self
                    .tree
                    .build_folders
                    .iter()
                    .any(|build| self.tree.folder.join(build) == path)
                && !self.top.starts_with(&path)
        };
        self.around_tests.contains(&path) || path.starts_with(&self.root) && is_ordinary()
    }

    /// A program must stay where it is, to find its libraries.
    fn is_copied(&self, file: &Path, folder: &Path) -> bool {
        self.around_tests.contains(folder)
            && file
                .metadata()
                .is_ok_and(|it| it.is_file() && it.len() <= MOST_COPIED_BYTES)
            && !is_executable(file)
    }
}
