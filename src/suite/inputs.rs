//! The files that tests depend on, besides their own: the scripts and inputs that their commands
//! name, what those files and the tests mention in turn, and lit configurations.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use itertools::Itertools;

use super::discover::{Test, visible_files};
use super::planner::Planner;
use crate::command::outline;
use crate::formats::lit::bridge::{LIT_FILES, LOCAL_FILES};
use crate::paths::{anchored, parent};
use crate::text::read_text;

/// A larger file is data, and is not searched for the names of others.
const SEARCHED_BYTES: u64 = 256 << 10;

pub fn inputs_of<'t>(
    planner: &Planner,
    tests: impl IntoIterator<Item = &'t Test>,
) -> BTreeSet<PathBuf> {
    let config = planner.config;
    let mut search = Search::default();
    let mut folders = HashSet::new();
    for test in tests {
        let (path, plan) = (test.path(config), planner.plan(test));
        let is_own_folder = |folder: &Path| {
            path.starts_with(folder)
                || !folder.starts_with(&config.home)
                    && !folder.starts_with(&config.suites[test.suite].root)
        };
        for (run, step) in plan
            .runs
            .iter()
            .flat_map(|run| run.steps.iter().map(move |step| (run, step)))
        {
            let scrubbers = step.texts().filter_map(|text| text.scrubber.as_ref());
            for line in scrubbers
                .chain([&step.script])
                .flat_map(|script| &script.lines)
            {
                let named = read_words(&line.text)
                    .into_iter()
                    .map(|word| anchored(&step.cwd, word));
                for named in named.filter(|named| {
                    run.scratch
                        .as_ref()
                        .is_none_or(|scratch| !named.starts_with(scratch))
                }) {
                    // A wildcard stands for the files of its folder.
                    let named = if named.as_os_str().as_bytes().contains(&b'*') {
                        parent(&named).to_owned()
                    } else {
                        named
                    };
                    if !search.seen.insert(named.clone()) {
                        continue;
                    } else if named.is_file() {
                        search.add(named, &step.cwd);
                    } else if named.is_dir() && !is_own_folder(&named) {
                        search.found.extend(visible_files(&named));
                    }
                }
            }
        }
        search.add(path.clone(), parent(&path));
        folders.extend(
            path.ancestors()
                .skip(1)
                .take_while(|folder| config.is_lit() && folder.starts_with(&config.base))
                .map(Path::to_owned),
        );
    }
    let configurations = folders
        .iter()
        .cartesian_product(LIT_FILES.iter().chain(&LOCAL_FILES))
        .map(|(folder, name)| folder.join(name));
    for file in configurations
        .filter(|file| file.is_file())
        .chain(config.file.clone().filter(|_| config.is_lit()))
    {
        search.add(file.clone(), parent(&file));
    }
    search.found
}

/// The words of a command that may name something that it reads.
fn read_words(text: &[u8]) -> Vec<OsString> {
    let mut words = Vec::new();
    for command in outline(text) {
        let not_outputs = command
            .words
            .iter()
            .enumerate()
            .filter(|&(at, _)| at == 0 || command.words[at - 1] != "-o");
        // `--flags=FILE`, `@FILE` and `-IFOLDER` name files too.
        let value = |word: &[u8]| match word {
            [b'@', rest @ ..] | [b'-', b'I', rest @ ..] => rest.to_vec(),
            _ => word.rsplit_str("=").next().unwrap_or(word).to_vec(),
        };
        words.extend(
            not_outputs.map(|(_, word)| OsStr::from_bytes(&value(word.as_bytes())).to_owned()),
        );
        words.extend(command.input);
    }
    words.retain(|word| !word.is_empty());
    words
}

#[derive(Default)]
struct Search {
    found: BTreeSet<PathBuf>,
    seen: HashSet<PathBuf>,
    /// The names in each folder, which spare a system call for every word that names nothing.
    listings: HashMap<PathBuf, HashSet<OsString>>,
}

impl Search {
    /// Adds a file and all that it mentions, as seen from its own folder or from `cwd`.
    fn add(&mut self, file: PathBuf, cwd: &Path) {
        let mut waiting = vec![file];
        while let Some(file) = waiting.pop() {
            let is_small = || file.metadata().is_ok_and(|it| it.len() <= SEARCHED_BYTES);
            if !self.found.insert(file.clone()) || !is_small() {
                continue;
            }
            let text = read_text(&file)
                .ok()
                .filter(|text| !text.contains(&0))
                .unwrap_or_default();
            let folders = [parent(&file), cwd];
            for (name, folder) in mentions(&text)
                .unique()
                .cartesian_product(folders.iter().dedup())
            {
                // A script often builds the path from a variable, as in `$here/common.sh`.
                let tails = [name]
                    .into_iter()
                    .chain(name.find_iter("/").map(|slash| &name[slash + 1..]));
                waiting.extend(
                    tails
                        .filter_map(|tail| self.existing(folder, OsStr::from_bytes(tail).as_ref()))
                        .next(),
                );
            }
        }
    }

    /// An empty file is a marker that tests leave for one another, and no input.
    fn existing(&mut self, folder: &Path, name: &Path) -> Option<PathBuf> {
        if let Some(Component::Normal(first)) = name.components().next() {
            let list = || {
                fs::read_dir(folder)
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| entry.file_name())
                    .collect()
            };
            self.listings
                .entry(folder.to_owned())
                .or_insert_with(list)
                .get(first)?;
        }
        Some(anchored(folder, name))
            .filter(|path| path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0))
    }
}

/// What looks like the name of a file in a text, unless a `>` or `-o` writes to it.
fn mentions(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    static NAME: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        regex::bytes::Regex::new(
            r"(?-u)(?:>+|\s-o)[ \t]*[^\s;|&<]+|[\w./+\x80-\xff-]+\.[A-Za-z]\w*",
        )
        .expect("it is valid")
    });
    NAME.find_iter(text)
        .map(|found| found.as_bytes())
        .filter(|name| name[0] != b'>' && !name[0].is_ascii_whitespace())
}
