//! What the files of a folder look like.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::config::Format;
use crate::discover::visible_files;
use crate::formats::directives::{self, Directives, Kind};
use crate::formats::{has_tags, lit};
use crate::paths::suffixed;
use crate::text::Source;

/// How many files of each extension are read.
const SAMPLE: usize = 200;
const GOLDEN_ENDINGS: [&str; 8] = [
    "expected", "golden", "out", "output", "stdout", "ref", "exp", "ans",
];
/// Extensions that are seldom inputs, so that they count only when their files say so.
const SUPPORT: [&str; 12] = [
    "md", "txt", "yaml", "yml", "json", "toml", "lock", "tsv", "o", "h", "expect", "sh",
];

/// The files of one extension.
pub struct Group {
    pub extension: String,
    /// From the folder.
    pub files: Vec<PathBuf>,
    /// `None` when they carry no expectations.
    pub format: Option<Format>,
    /// The template for their golden files, when they have some.
    pub golden: Option<String>,
}

impl Group {
    pub fn could_be_inputs(&self) -> bool {
        self.golden.is_some()
            || !SUPPORT
                .iter()
                .chain(&GOLDEN_ENDINGS)
                .any(|ending| *ending == self.extension)
    }
}

/// Largest first.
pub fn groups(folder: &Path) -> Vec<Group> {
    let all: Vec<PathBuf> = visible_files(folder)
        .filter_map(|file| Some(file.strip_prefix(folder).ok()?.to_owned()))
        .collect();
    let existing: HashSet<&PathBuf> = all.iter().collect();
    let mut by_extension: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for file in &all {
        let extension = file.extension().and_then(|extension| extension.to_str());
        let extension = extension.filter(|extension| {
            extension.chars().all(char::is_alphanumeric)
                && !["md", "rst", "expect"].contains(extension)
        });
        extension.into_iter().for_each(|extension| {
            by_extension
                .entry(extension.to_owned())
                .or_default()
                .push(file.clone())
        });
    }
    let mut groups: Vec<Group> = by_extension
        .into_iter()
        .map(|(extension, files)| {
            let sample = || files.iter().step_by(files.len().div_ceil(SAMPLE));
            let formats: Vec<Format> = sample()
                .filter_map(|file| format_of(&folder.join(file)))
                .collect();
            let commonest = formats
                .iter()
                .copied()
                .max_by_key(|format| formats.iter().filter(|other| *other == format).count());
            let golden = GOLDEN_ENDINGS
                .iter()
                .filter(|ending| **ending != extension)
                .find_map(|ending| {
                    let beside = |name: &dyn Fn(&Path) -> PathBuf| {
                        sample().any(|file| existing.contains(&name(file)))
                    };
                    let appended = beside(&|file| suffixed(file, &format!(".{ending}")))
                        .then(|| format!("%s.{ending}"));
                    appended.or_else(|| {
                        beside(&|file| file.with_extension(ending))
                            .then(|| format!("%{{stem}}.{ending}"))
                    })
                });
            // One stray match among many files is a document about tests, or a tool.
            let format = commonest.filter(|_| formats.len() * 5 >= sample().count());
            Group {
                golden: golden.filter(|_| !GOLDEN_ENDINGS.contains(&&*extension)),
                extension,
                files,
                format,
            }
        })
        .collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.files.len()));
    groups
}

fn format_of(file: &Path) -> Option<Format> {
    let source = Source::read(file, "")
        .ok()
        .filter(|source| !source.text.contains(&0))?;
    let has_directives = || {
        let expects = Directives::read(&source, false)
            .all
            .iter()
            .any(|(kind, _)| matches!(kind, Kind::Expect | Kind::ExpectError | Kind::Exit));
        expects || directives::sibling_of(file).exists() || source.text.contains_str(":status ")
    };
    let signs = [
        (lit::has_run_line(&source), Format::Lit),
        (has_tags(&source), Format::Expects),
        (has_directives(), Format::Directives),
    ];
    signs
        .into_iter()
        .find_map(|(fits, format)| fits.then_some(format))
}
