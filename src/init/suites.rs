//! Sorting a project's files into suites.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Hints;
use super::survey::{Tree, is_in_test_folder, outermost};
use crate::formats::{Format, GOLDEN_ENDINGS, Unmarked};
use crate::paths::{common_folder, extension, parent};
use crate::run::Scheduler;
use crate::suite::{Sign, find_list, level_of_folder};

const LIST_NAMES: [&str; 2] = ["CMakeLists.txt", "Makefile.tests"];
/// These may speak of tests, and are none.
const NEVER_TESTS: [&str; 6] = ["", "md", "rst", "html", "cfg", "expect"];
/// These are seldom inputs, so they count only when they carry expectations.
const SELDOM_TESTS: [&str; 10] = [
    "txt", "yaml", "yml", "json", "toml", "lock", "tsv", "o", "h", "sh",
];

/// Beside a folder of tests, what looks like a test in one of these is a tool or a sample.
const NOT_TEST_FOLDERS: [&str; 6] = ["doc", "docs", "examples", "scripts", "src", "utils"];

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

type Formats<'a> = HashMap<&'a Path, Format>;

/// `wants_inputs` lets a plain folder of inputs be a suite when nothing better is found.
pub fn find<'a>(
    tree: &'a Tree,
    signs: &'a [Sign],
    hints: &Hints,
    wants_inputs: bool,
    scheduler: &mut Scheduler,
) -> anyhow::Result<Vec<Group<'a>>> {
    let could_be_test = |file: &&Path| {
        let extension = extension(file);
        extension.chars().all(char::is_alphanumeric)
            && !NEVER_TESTS.contains(&extension)
            && !GOLDEN_ENDINGS.contains(&extension)
    };
    let files = tree
        .files
        .iter()
        .map(PathBuf::as_path)
        .filter(could_be_test)
        .collect_vec();
    let formats = scheduler.map(&files, |file| Some((*file, tree.format_of(file, signs)?)))?;
    let mut formats: Formats = formats.into_iter().flatten().collect();
    if formats.keys().any(|file| is_in_test_folder(file)) {
        let is_tool = |file: &Path| NOT_TEST_FOLDERS.iter().any(|name| file.starts_with(name));
        formats.retain(|file, _| is_in_test_folder(file) || !is_tool(file));
    }
    let has_goldens = formats.values().contains(&Format::PLAIN);
    if wants_inputs && !has_goldens && (formats.is_empty() || hints.run.is_some()) {
        let inputs = plain_inputs(&files, &formats);
        formats.extend(inputs.into_iter().map(|file| (file, Format::PLAIN)));
    }

    let mut groups = Vec::new();
    for format in Format::ALL {
        let marked = files
            .iter()
            .copied()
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
        for (_, marked) in by_language.into_iter().sorted() {
            let fits = |sign: &&Sign| marked.iter().any(|file| sign.files.is_match(file));
            let sign = signs.iter().copied().find(fits);
            groups.push(Group::around(tree, &formats, format, sign, &marked));
        }
    }
    Ok(groups)
}

/// The commonest kind of file. The sources of the compiler itself may outnumber its tests.
fn plain_inputs<'a>(files: &[&'a Path], formats: &Formats) -> Vec<&'a Path> {
    let taken: HashSet<_> = formats
        .keys()
        .map(|file| (parent(file), extension(file)))
        .collect();
    let mut inputs = files.to_vec();
    inputs.retain(|it| {
        !SELDOM_TESTS.contains(&extension(it)) && !taken.contains(&(parent(it), extension(it)))
    });
    if inputs.iter().any(|file| is_in_test_folder(file)) {
        inputs.retain(|file| is_in_test_folder(file));
    }
    let commonest = commonest(inputs.iter().map(|file| extension(file)));
    inputs.retain(|file| Some(extension(file)) == commonest);
    inputs
}

pub fn commonest<T: Ord + std::hash::Hash>(items: impl Iterator<Item = T>) -> Option<T> {
    let counts = items
        .counts()
        .into_iter()
        .map(|(item, count)| (count, item));
    counts.max().map(|(_, item)| item)
}

impl<'a> Group<'a> {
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
        let alike = alike.filter(|it| it.starts_with(&root) && extensions.contains(&extension(it)));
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
