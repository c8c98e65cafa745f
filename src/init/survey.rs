//! The files of a project.

use std::path::{Path, PathBuf};

use crate::formats::GoldenSearch;
use crate::formats::lit::bridge::LIT_FILES;
use crate::paths::{extension, name_of, parent, relative};
use crate::suite::visible_files;

/// These may speak of tests, and are none.
const NEVER_TESTS: [&str; 5] = ["", "md", "rst", "html", "cfg"];

/// A folder with one of these names, or with one of those files, holds what a build made.
const BUILD_NAMES: [&str; 6] = [
    "build",
    "builds",
    "_build",
    "target",
    "node_modules",
    "Output",
];
const BUILD_FILES: [&str; 3] = ["CMakeCache.txt", "CACHEDIR.TAG", "meson-info.json"];

/// Its paths start at `folder`.
pub struct Tree<'a> {
    pub folder: &'a Path,
    /// Those of the build folders are not among them.
    pub files: Vec<PathBuf>,
    pub build_folders: Vec<PathBuf>,
    /// The outermost folders with a lit configuration. A build's outranks that of the sources.
    pub lit_folders: Vec<PathBuf>,
    pub goldens: GoldenSearch,
    /// Those that the user has given for the tests.
    pub extensions: &'a [String],
}

/// Whether a folder on the way to it has a name such as `tests`.
pub fn is_in_test_folder(file: &Path) -> bool {
    let folders = name_of(parent(file)).to_lowercase();
    folders.contains("test") || folders.contains("regress")
}

pub fn is_named_like_build(folder: &Path) -> bool {
    BUILD_NAMES.iter().any(|name| folder.ends_with(name))
}

/// Without those that lie in another of them.
pub fn outermost<'p>(folders: impl Iterator<Item = &'p Path>) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = folders.map(Path::to_owned).collect();
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    folders
}

impl<'a> Tree<'a> {
    pub fn read(folder: &'a Path, extensions: &'a [String]) -> Tree<'a> {
        let mut files: Vec<PathBuf> = visible_files(folder)
            .map(|it| relative(folder, &it))
            .collect();
        let named = |names: &'a [&str]| {
            let is_named = move |file: &&PathBuf| names.iter().any(|name| file.ends_with(name));
            files.iter().filter(is_named).map(|file| parent(file))
        };
        let (site_files, source_files) = LIT_FILES.split_at(2);
        let lit_folders = match outermost(named(site_files)) {
            sites if sites.is_empty() => outermost(named(source_files)),
            sites => sites,
        };
        // Among tests, `target` is as likely to be a topic.
        let by_name = files
            .iter()
            .flat_map(|file| parent(file).ancestors())
            .filter(|folder| is_named_like_build(folder) && !is_in_test_folder(folder));
        let by_file = named(&BUILD_FILES).filter(|folder| !folder.as_os_str().is_empty());
        let build_folders = outermost(by_name.chain(by_file));
        files.retain(|file| !build_folders.iter().any(|build| file.starts_with(build)));

        Tree {
            goldens: GoldenSearch::new(folder, &files, &|file| may_be_test(file, extensions)),
            extensions,
            folder,
            files,
            build_folders,
            lit_folders,
        }
    }

    /// Where a project with no tests will keep them.
    pub fn folder_for_tests(&self) -> &'static str {
        if self.folder.join("test").is_dir() {
            "test"
        } else {
            "tests"
        }
    }
}

pub fn may_be_test(file: &Path, given_extensions: &[String]) -> bool {
    let extension = extension(file);
    match given_extensions {
        [] => extension.chars().all(char::is_alphanumeric) && !NEVER_TESTS.contains(&extension),
        given => given.iter().any(|it| it == extension),
    }
}
