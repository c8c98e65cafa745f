//! The signs that a file is a test, and of which format.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bstr::ByteSlice;
use itertools::Itertools;

use super::new_config::Hints;
use super::suites::Group;
use super::survey::{Tree, is_in_test_folder, may_be_test};
use crate::formats::{Comments, Convention, Format, Keys, Preset, Role, SELDOM_TESTS};
use crate::paths::{extension, name_of, parent};
use crate::run::Scheduler;
use crate::suite::{Options, PRESETS, Sign, load_text};
use crate::text::{Source, counted};

/// Beside a folder of tests, what looks like a test in one of these is a tool or a sample.
const NOT_TEST_FOLDERS: [&str; 6] = ["doc", "docs", "examples", "scripts", "src", "utils"];

pub type Formats<'a> = HashMap<&'a Path, Format>;

pub struct Marks<'a> {
    pub tree: &'a Tree<'a>,
    pub presets: Vec<Preset>,
    /// Those that may be tests.
    files: Vec<&'a Path>,
    formats: Formats<'a>,
    /// Of the files that are in the plain format, or in none.
    comments: HashMap<&'a Path, Comments>,
}

impl<'a> Marks<'a> {
    pub fn read(tree: &'a Tree, signs: &[Sign], scheduler: &mut Scheduler) -> Result<Marks<'a>> {
        let could_be_test = |file: &&Path| {
            let is_output =
                Role::of_file(file).is_some_and(Role::is_expectation) && tree.extensions.is_empty();
            may_be_test(file, tree.extensions) && !is_output && !tree.goldens.is_companion(file)
        };
        let files = tree
            .files
            .iter()
            .map(PathBuf::as_path)
            .filter(could_be_test)
            .collect_vec();
        let presets: Vec<Preset> = PRESETS.iter().copied().map(preset).try_collect()?;
        let read = scheduler.map(&files, |file| {
            let source = Source::read(&tree.folder.join(file), "")
                .ok()
                .filter(|it| !it.text.contains(&0));
            let has_golden = tree.goldens.expectations(file).next().is_some();
            let by_golden = has_golden.then_some(Format::PLAIN);
            let Some(source) = source else {
                return (by_golden, None);
            };
            let is_marked = |sign: &&Sign| {
                sign.files.is_match(file)
                    && sign
                        .marked_by
                        .as_ref()
                        .is_some_and(|text| source.text.contains_str(text))
            };
            let own = Format::of(&source).filter(|&format| format != Format::STRICT || !has_golden);
            let format = own
                .or(by_golden)
                .or_else(|| Some(signs.iter().find(is_marked)?.format));
            (
                format,
                format
                    .is_none_or(|it| it == Format::PLAIN)
                    .then(|| Comments::read(&source, &presets)),
            )
        })?;
        let (mut formats, mut comments) = (Formats::new(), HashMap::new());
        for (&file, (format, of_file)) in files.iter().zip(read) {
            formats.extend(format.map(|format| (file, format)));
            comments.extend(of_file.map(|of_file| (file, of_file)));
        }
        Ok(Marks {
            tree,
            presets,
            files,
            formats,
            comments,
        })
    }

    /// `wants_inputs` lets a plain folder of inputs be a suite when nothing better is found.
    pub fn formats(&self, hints: &Hints, wants_inputs: bool) -> Result<Formats<'a>> {
        let mut formats = self.formats.clone();
        for (file, format) in self
            .marked_by_comments()
            .into_iter()
            .map(|file| (file, Format::PLAIN))
        {
            formats.entry(file).or_insert(format);
        }
        if formats.keys().any(|file| is_in_test_folder(file)) {
            formats.retain(|file, _| !is_tool(file));
        }
        if !hints.extensions.is_empty() {
            let marked: HashSet<&str> = formats.keys().map(|file| extension(file)).collect();
            let unmarked = self
                .files
                .iter()
                .copied()
                .filter(|file| !marked.contains(extension(file)));
            formats.extend(
                likeliest(unmarked.collect())
                    .into_iter()
                    .map(|file| (file, Format::PLAIN)),
            );
            if formats.is_empty() {
                bail!("no file here has the extension `{}`", hints.extensions[0]);
            }
            return Ok(formats);
        }
        self.refuse_shared_goldens(&formats)?;
        let count = |format| formats.values().filter(|it| **it == format).count();
        if wants_inputs
            && count(Format::PLAIN) == 0
            && (formats.is_empty() || !hints.commands.is_empty())
        {
            // The command may as well be meant for the tests that have directives.
            let inputs = self.plain_inputs(&formats, hints, count(Format::STRICT))?;
            formats.extend(inputs.into_iter().map(|file| (file, Format::PLAIN)));
        }
        Ok(formats)
    }

    pub fn convention(&self, group: &Group) -> Convention<'_> {
        let commented = |test: &&'_ Path| {
            let (test, comments) = self
                .comments
                .get_key_value(*test)
                .filter(|_| group.format == Format::PLAIN)?;
            Some((
                *test,
                comments,
                self.tree.goldens.expectations(test).next().is_some(),
            ))
        };
        Convention::of(
            &group.tests.iter().filter_map(commented).collect_vec(),
            &self.presets,
        )
    }

    /// A few such comments turn up in any program's source, so many files of the kind must have them.
    fn marked_by_comments(&self) -> Vec<&'a Path> {
        let has_any_tests = self.files.iter().any(|file| is_below_tests(file));
        let files = self
            .comments
            .keys()
            .copied()
            .filter(|file| !has_any_tests || !is_tool(file));
        let of_kind = |alike: Vec<&'a Path>| {
            let alike = likeliest(alike);
            let marked = alike
                .iter()
                .copied()
                .filter(|file| self.comments[file].mark(file, &self.presets))
                .collect_vec();
            (5 * marked.len() > alike.len()).then_some(marked)
        };
        files
            .into_group_map_by(|file| extension(file))
            .into_values()
            .filter_map(of_kind)
            .flatten()
            .collect()
    }

    /// With `a.x`, `a.y` and `a.out`, either may be the test.
    fn refuse_shared_goldens(&self, formats: &Formats) -> Result<()> {
        let plain = self
            .files
            .iter()
            .filter(|file| formats.get(*file) == Some(&Format::PLAIN));
        let owners = plain.flat_map(|file| {
            self.tree
                .goldens
                .expectations(file)
                .map(|golden| (&golden.file, extension(file)))
        });
        let kinds = owners
            .into_group_map()
            .into_values()
            .map(|kinds| kinds.into_iter().sorted().dedup().collect_vec());
        let counts = kinds
            .counts()
            .into_iter()
            .map(|(kinds, count)| (count, kinds));
        match counts.max().filter(|(_, kinds)| kinds.len() > 1) {
            Some((_, kinds)) => bail!(which_kind(
                kinds.into_iter().map(|kind| format!("the .{kind} files"))
            )),
            None => Ok(()),
        }
    }

    /// The commonest kind of file, if it outnumbers the `rivals`.
    fn plain_inputs(
        &self,
        formats: &Formats,
        hints: &Hints,
        rivals: usize,
    ) -> Result<Vec<&'a Path>> {
        let taken: HashSet<_> = formats
            .keys()
            .map(|file| (parent(file), extension(file)))
            .collect();
        let all: HashSet<&Path> = self.files.iter().copied().collect();
        let mut inputs = self.files.clone();
        inputs.retain(|file| {
            let kind = extension(file);
            let is_golden = hints
                .golden
                .is_some_and(|pattern| extension(pattern.as_ref()) == kind);
            let extends_a_name = all.contains(&*file.with_extension(""));
            !SELDOM_TESTS.contains(&kind)
                && !taken.contains(&(parent(file), kind))
                && !is_golden
                && !extends_a_name
                && !is_tool(file)
        });
        let inputs = likeliest(inputs);
        let waits_for_tests = self.tree.folder.join(self.tree.folder_for_tests()).is_dir()
            && !inputs.iter().any(|file| is_in_test_folder(file));
        if waits_for_tests {
            return Ok(Vec::new());
        }
        let kinds = inputs.into_iter().into_group_map_by(|file| extension(file));
        let most = kinds.values().map(Vec::len).max().unwrap_or(0);
        let mut rivals = kinds
            .into_iter()
            .filter(|(_, files)| most > rivals && 4 * files.len() > 3 * most)
            .sorted()
            .collect_vec();
        if rivals.len() > 1 {
            bail!(which_kind(rivals.iter().map(|(kind, files)| counted(
                files.len(),
                &format!(".{kind} file")
            ))));
        }
        Ok(rivals.pop().map(|(_, files)| files).unwrap_or_default())
    }
}

fn preset(name: &'static str) -> Result<Preset> {
    let config = load_text(
        &format!("suites: {{ it: {{ preset: {name} }} }}"),
        "/".as_ref(),
        &Options::default(),
    )?;
    let suite = &config.suites[0];
    Ok(Preset {
        name,
        keys: suite.keys(&suite.scope(None), None, &Keys::default()),
    })
}

fn which_kind(kinds: impl Iterator<Item = String>) -> String {
    format!(
        "the tests may be {}; choose with --extension EXT",
        kinds.format(" or ")
    )
}

fn is_tool(file: &Path) -> bool {
    !is_in_test_folder(file) && NOT_TEST_FOLDERS.iter().any(|name| file.starts_with(name))
}

/// A folder named `regression` may be one topic among others. One named `tests` holds them all.
fn is_below_tests(file: &Path) -> bool {
    name_of(parent(file)).to_lowercase().contains("test")
}

/// Those of the files that lie where tests usually do, if any lies there.
fn likeliest(mut files: Vec<&Path>) -> Vec<&Path> {
    if files.iter().any(|file| is_below_tests(file)) {
        files.retain(|file| is_in_test_folder(file));
    } else if files.iter().any(|file| is_in_test_folder(file)) {
        let kinds: HashSet<&str> = files
            .iter()
            .filter(|file| is_in_test_folder(file))
            .map(|file| extension(file))
            .collect();
        files.retain(|file| kinds.contains(extension(file)) && !is_tool(file));
    }
    files
}
