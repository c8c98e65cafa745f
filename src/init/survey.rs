//! The files of a project, and the signs that one of them is a test.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::programs::is_executable;
use crate::config::{Format, LIT_FILES};
use crate::discover::visible_files;
use crate::formats::directives::{self, Directives, Kind};
use crate::formats::has_tags;
use crate::paths::{name_of, relative, suffixed};
use crate::text::Source;

pub const GOLDEN_ENDINGS: [&str; 8] = [
    "expected", "golden", "out", "output", "stdout", "ref", "exp", "ans",
];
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
    /// The files that may be golden, by name.
    outputs: HashMap<OsString, Vec<PathBuf>>,
}

pub fn parent(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

pub fn extension(file: &Path) -> &str {
    file.extension().and_then(OsStr::to_str).unwrap_or_default()
}

/// Whether a folder on the way to it has a name such as `tests`.
pub fn is_in_test_folder(file: &Path) -> bool {
    let folders = name_of(parent(file)).to_lowercase();
    folders.contains("test") || folders.contains("regress")
}

/// Without those that lie in another of them.
pub fn outermost<'p>(folders: impl Iterator<Item = &'p Path>) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = folders.map(Path::to_owned).collect();
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    folders
}

/// After any comment leader, of which assemblers have many.
fn has_run_line(source: &Source) -> bool {
    let mut leaders = source
        .lines()
        .filter_map(|line| line.text.split_once_str("RUN:"));
    leaders.any(|(leader, _)| leader.iter().all(|byte| b";#/%@!*- \t".contains(byte)))
}

impl<'a> Tree<'a> {
    pub fn read(folder: &'a Path) -> Tree<'a> {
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
            .filter(|folder| {
                BUILD_NAMES.iter().any(|name| folder.ends_with(name)) && !is_in_test_folder(folder)
            });
        let by_file = named(&BUILD_FILES).filter(|folder| !folder.as_os_str().is_empty());
        let build_folders = outermost(by_name.chain(by_file));
        files.retain(|file| !build_folders.iter().any(|build| file.starts_with(build)));

        let mut outputs: HashMap<OsString, Vec<PathBuf>> = HashMap::new();
        for file in files
            .iter()
            .filter(|file| GOLDEN_ENDINGS.contains(&extension(file)))
        {
            if let Some(name) = file
                .file_name()
                .filter(|_| !is_executable(&folder.join(file)))
            {
                outputs
                    .entry(name.to_owned())
                    .or_default()
                    .push(file.clone());
            }
        }
        Tree {
            folder,
            files,
            build_folders,
            lit_folders,
            outputs,
        }
    }

    /// The format whose expectations a file has.
    pub fn format_of(&self, file: &Path) -> Option<Format> {
        let path = self.folder.join(file);
        let source = Source::read(&path, "")
            .ok()
            .filter(|it| !it.text.contains(&0))?;
        let has_directives = || {
            let is_expectation =
                |kind| matches!(kind, Kind::Expect | Kind::ExpectError | Kind::Exit);
            let states_status =
                extension(file).starts_with("smt") && source.text.contains_str(":status");
            (Directives::read(&source, false).all.iter()).any(|&(kind, _)| is_expectation(kind))
                || states_status
                || directives::sibling_of(&path).exists()
        };
        if has_run_line(&source) {
            Some(Format::Lit)
        } else if has_tags(&source) {
            Some(Format::Expects)
        } else if has_directives() {
            Some(Format::Directives)
        } else {
            self.golden_of(file).map(|_| Format::Golden)
        }
    }

    /// The template for a golden file that lies beside this one, or in a neighbouring folder.
    pub fn golden_of(&self, file: &Path) -> Option<String> {
        let (name, folder) = (Path::new(file.file_name()?), parent(file));
        // `a.c.out` belongs to `a.c`, and not to `a.c.notes`.
        let stem = self.folder.join(file.with_extension(""));
        let owns_stem = stem.extension().is_none() || !stem.is_file();
        let namings = GOLDEN_ENDINGS.iter().flat_map(|ending| {
            [
                (suffixed(name, &format!(".{ending}")), "%{name}", ending),
                (name.with_extension(ending), "%{stem}", ending),
            ]
        });
        let namings = namings.filter(|(_, placeholder, _)| owns_stem || *placeholder == "%{name}");
        let found = namings.flat_map(|(golden, placeholder, ending)| {
            let goldens = self.outputs.get(golden.as_os_str()).into_iter().flatten();
            goldens.map(move |golden| (parent(golden), placeholder, ending))
        });
        let is_near = |home: &Path| {
            home.parent()
                .is_some_and(|it| it == folder || Some(it) == folder.parent())
        };
        let (home, placeholder, ending) = found
            .filter(|(home, ..)| *home == folder || is_near(home))
            .min_by_key(|(home, ..)| *home != folder)?;
        Some(match placeholder {
            "%{name}" if home == folder => format!("%s.{ending}"),
            _ if home == folder => format!("{placeholder}.{ending}"),
            _ => format!(
                "{}/{placeholder}.{ending}",
                name_of(&relative(folder, home))
            ),
        })
    }
}
