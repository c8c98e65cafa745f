//! Finding the tests whose text names a file. Only running them could tell whether they read it,
//! and a test that expects an error may pass without the file, so any mention counts.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::Regex;

use crate::paths::{anchored, parent};
use crate::suite::{Config, Test};
use crate::text::read_text;

/// Such a line may leave out the folder and the extension of a file.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m-u)^[ \t#.@(]*(?:import|include|from|require|use|using|load|mod|open)\b(.*)";
    Regex::new(pattern).expect("it is valid")
});

pub struct Mentions<'a> {
    /// By their paths, with and without the extension.
    by_place: HashMap<PathBuf, Vec<&'a Path>>,
    by_name: HashMap<&'a OsStr, Vec<&'a Path>>,
    names: Vec<&'a OsStr>,
    finder: AhoCorasick,
}

impl<'a> Mentions<'a> {
    pub fn of(files: &'a [PathBuf]) -> Mentions<'a> {
        let spellings = files.iter().flat_map(|file| {
            let names = file.file_name().into_iter().chain(file.file_stem());
            names
                .dedup()
                .map(|name| (file.with_file_name(name), &**file))
        });
        let named = files
            .iter()
            .filter_map(|file| Some((file.file_name()?, &**file)));
        let by_name = named.into_group_map();
        let names = by_name.keys().copied().collect_vec();
        Mentions {
            by_place: spellings.into_group_map(),
            by_name,
            finder: AhoCorasick::new(names.iter().map(|name| name.as_bytes()))
                .expect("file names are short"),
            names,
        }
    }

    pub fn in_test(&self, config: &Config, test: &Test) -> Vec<PathBuf> {
        if self.names.is_empty() {
            return Vec::new();
        }
        let own = test.path(config);
        let text = read_text(&own).unwrap_or_default();
        let starts = [parent(&own), &config.suites[test.suite].root, &config.home];
        let mut found: Vec<&Path> = Vec::new();
        for hit in self.finder.find_overlapping_iter(&text) {
            let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
            if before.last().is_some_and(is_in_name) || after.first().is_some_and(is_in_name) {
                continue;
            }
            let name = self.names[hit.pattern()];
            let written = written_folder(before).join(name);
            for place in starts.map(|start| anchored(start, &written)) {
                found.extend(self.at(&place).iter().filter(|file| **file == place));
            }
        }
        let imports = IMPORT.captures_iter(&text).filter_map(|it| it.get(1));
        let words = imports.flat_map(|it| it.as_bytes().split(|byte| !is_in_name(byte)));
        let parts = words.flat_map(|word| word.split_str(".").chain([word]));
        for part in parts.map(OsStr::from_bytes).unique() {
            let beside = starts[0].join(part);
            found.extend(self.at(&beside));
            let elsewhere = self.by_name.get(part);
            let elsewhere = elsewhere.filter(|_| !beside.exists());
            found.extend(elsewhere.into_iter().flatten());
        }
        found.into_iter().unique().map(Path::to_owned).collect()
    }

    fn at(&self, place: &Path) -> &[&'a Path] {
        self.by_place.get(place).map_or(&[], Vec::as_slice)
    }
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"._-+".contains(byte) || !byte.is_ascii()
}

/// The folders at the end of `text`, without a variable such as `%S/` or `$(dirname $0)/` before them.
fn written_folder(text: &[u8]) -> &Path {
    let start = text.iter().rposition(|it| !is_in_name(it) && *it != b'/');
    let (before, mut path) = text.split_at(start.map_or(0, |at| at + 1));
    if matches!(before.last(), Some(b'%' | b'$')) || path.starts_with(b"/") {
        path = path.split_once_str("/").map_or(path, |(_, rest)| rest);
    }
    OsStr::from_bytes(path).as_ref()
}
