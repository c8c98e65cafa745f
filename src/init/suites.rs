//! Sorting a project's files into suites.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::marks::Formats;
use super::survey::{Tree, is_in_test_folder, outermost};
use crate::formats::{Format, SELDOM_TESTS, Unmarked};
use crate::paths::{common_folder, extension, parent};
use crate::suite::{Sign, find_list, level_of_folder};

const LIST_NAMES: [&str; 2] = ["CMakeLists.txt", "Makefile.tests"];

/// The tests of one suite. Paths start at the project's folder.
pub struct Group<'a> {
    pub format: Format,
    pub sign: Option<&'a Sign>,
    pub root: PathBuf,
    pub list: Option<String>,
    pub extensions: Vec<&'a str>,
    /// What has those extensions below the root, and is no test of this suite.
    pub excluded: Vec<PathBuf>,
    pub tests: Vec<&'a Path>,
}

/// Within each format, the largest comes first.
pub fn groups<'a>(
    tree: &'a Tree,
    formats: &Formats,
    signs: &'a [Sign],
    binary: Option<&Path>,
) -> Vec<Group<'a>> {
    let mut groups = Vec::new();
    for format in Format::ALL {
        let marked = tree
            .files
            .iter()
            .map(PathBuf::as_path)
            .filter(|it| formats.get(it) == Some(&format))
            .collect_vec();
        let signs = signs
            .iter()
            .filter(|sign| sign.format == format)
            .collect_vec();
        let fits = |file: &&&Path| signs.iter().any(|sign| sign.files.is_match(file));
        let with_preset: HashSet<&str> =
            marked.iter().filter(fits).map(|it| extension(it)).collect();
        // Where no preset says otherwise, each language has a program of its own.
        let language =
            |file: &&'a Path| Some(extension(file)).filter(|it| !with_preset.contains(it));
        let by_language = marked.into_iter().into_group_map_by(language);
        for (_, marked) in by_language
            .into_iter()
            .sorted_by_key(|(language, marked)| (Reverse(marked.len()), *language))
        {
            let fits = |sign: &&Sign| marked.iter().any(|file| sign.files.is_match(file));
            let fitting = || signs.iter().copied().filter(fits);
            // An unknown solver would reject the options in a known solver's preset, so it gets the
            // most general preset. With a list of tests, it is probably a renamed build of a known one.
            let general = || {
                let is_stranger = binary.is_some() && root_and_list(tree, &marked).1.is_none();
                let fits_all = |sign: &&Sign| marked.iter().all(|file| sign.files.is_match(file));
                fitting().rfind(|sign| is_stranger && !sign.binaries.is_empty() && fits_all(sign))
            };
            let sign = fitting()
                .find(|sign| sign.knows(binary))
                .or_else(general)
                .or(fitting().next());
            groups.push(Group::around(tree, formats, format, sign, &marked));
        }
    }
    groups
}

impl<'a> Group<'a> {
    /// The suite of a project that has no test yet.
    pub fn empty(signs: &'a [Sign], binary: Option<&Path>) -> Group<'a> {
        // The last is the most general.
        let sign = signs
            .iter()
            .rfind(|sign| sign.format == Format::STRICT && sign.knows(binary));
        let (root, list, extensions, excluded, tests) = Default::default();
        Group {
            format: Format::STRICT,
            sign,
            root,
            list,
            extensions,
            excluded,
            tests,
        }
    }

    /// `marked` are the files that show the format. Others like them, beside them, are tests too.
    fn around(
        tree: &'a Tree,
        formats: &Formats,
        format: Format,
        sign: Option<&'a Sign>,
        marked: &[&'a Path],
    ) -> Group<'a> {
        let (root, list) = root_and_list(tree, marked);
        let extensions = marked
            .iter()
            .map(|file| extension(file))
            .sorted()
            .dedup()
            .collect_vec();
        let homes: HashSet<&Path> = marked
            .iter()
            .flat_map(|it| parent(it).ancestors())
            .collect();
        // The file itself, when there are tests in its folder.
        let outside_homes =
            |file: &'a Path| file.ancestors().take_while(|it| !homes.contains(it)).last();
        let unmarked = format.traits().unmarked;
        let is_foreign = |file: &'a Path| match formats.get(file) {
            Some(other) => *other != format,
            None if list.is_some() => false,
            None if unmarked == Unmarked::MayBeInput && SELDOM_TESTS.contains(&extension(file)) => {
                true
            }
            None if unmarked == Unmarked::IsTest && is_in_test_folder(file) => false,
            None => outside_homes(file) != Some(file),
        };
        let alike = tree.files.iter().map(PathBuf::as_path);
        let alike = alike.filter(|it| {
            it.starts_with(&root)
                && extensions.contains(&extension(it))
                && !tree.goldens.is_companion(it)
        });
        let (foreign, mut tests): (Vec<_>, Vec<_>) = alike.partition(|file| is_foreign(file));
        let builds = tree
            .build_folders
            .iter()
            .map(PathBuf::as_path)
            .filter(|it| it.starts_with(&root));
        let excluded = outermost(foreign.into_iter().filter_map(outside_homes).chain(builds));
        tests.retain(|test| !excluded.iter().any(|path| test.starts_with(path)));
        Group {
            format,
            sign,
            root,
            list,
            extensions,
            excluded,
            tests,
        }
    }
}

/// The root is where the list is, or else above the folders of the levels.
fn root_and_list(tree: &Tree, marked: &[&Path]) -> (PathBuf, Option<String>) {
    let (common, marked): (_, HashSet<_>) =
        (common_folder(marked), marked.iter().copied().collect());
    let names = LIST_NAMES.map(str::to_owned);
    let is_level = |folder: &&Path| folder.file_name().and_then(level_of_folder).is_some();
    let with_list = |above: &Path| {
        let list = find_list(&tree.folder.join(above), &names).ok()??;
        let mut listed = list.entries.iter().map(|entry| above.join(&entry.path));
        let is_ours = |file: PathBuf| marked.contains(&*file);
        listed
            .any(is_ours)
            .then(|| (above.to_owned(), Some(list.source.name.clone())))
    };
    let above_levels = common
        .ancestors()
        .filter(is_level)
        .last()
        .map_or(common, parent);
    common
        .ancestors()
        .find_map(with_list)
        .unwrap_or((above_levels.to_owned(), None))
}
