//! What is known of the scripts that write checks, and where a project keeps them.

use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;
use serde::Deserialize;

use crate::keys::Written;

static KNOWN: LazyLock<Known> =
    LazyLock::new(|| serde_yaml::from_str(include_str!("generators.yaml")).expect("it is valid"));

#[derive(Deserialize)]
struct Known {
    notes: Vec<String>,
    folders: Vec<PathBuf>,
    scripts: Vec<Generator>,
    other: Generator,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Generator {
    /// A file name, or a path as a NOTE line gives it.
    pub name: String,
    serves: Option<Written<Regex>>,
    #[serde(default)]
    pub first_args: Vec<String>,
    pub writes: Vec<String>,
    pub plain: Vec<PlainForm>,
}

/// One way in which a script writes a check that has no suffix. Every part that is set must hold.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlainForm {
    text: Option<Written<Regex>>,
    after: Option<Vec<String>>,
    before: Option<Vec<String>>,
    option: Option<String>,
}

impl PlainForm {
    /// `above` and `next` are the suffixes of the check on the line above, and of the next check.
    pub fn fits(&self, text: &[u8], above: Option<&[u8]>, next: Option<&[u8]>) -> bool {
        let allows = |suffixes: &Option<Vec<String>>, suffix: Option<&[u8]>| {
            let is_it = |it: &String| it.as_bytes() == suffix.unwrap_or(b"gap");
            suffixes.as_ref().is_none_or(|all| all.iter().any(is_it))
        };
        self.text.as_ref().is_none_or(|it| it.value.is_match(text))
            && allows(&self.after, above)
            && allows(&self.before, next)
    }
}

pub struct Location {
    pub script: PathBuf,
    /// The folder that holds both the script and the test.
    pub project: PathBuf,
}

impl Generator {
    pub fn named(name: &str) -> Generator {
        let mut known = KNOWN.scripts.iter();
        let unknown = || Generator {
            name: name.to_owned(),
            ..KNOWN.other.clone()
        };
        let known = known.find(|it| Path::new(name).ends_with(&it.name));
        known.cloned().unwrap_or_else(unknown)
    }

    /// The one that the test's NOTE line names.
    pub fn of_note(test: &[u8]) -> Option<Generator> {
        let mut notes = KNOWN.notes.iter();
        let note = notes.find_map(|opening| comment_after(test, opening))?;
        let mut generator = Generator::named(&note.split_whitespace().next()?.replace('\\', "/"));
        let applies = |form: &PlainForm| form.option.as_ref().is_none_or(|it| note.contains(it));
        generator.plain.retain(applies);
        Some(generator)
    }

    /// The one for a new test with this command.
    pub fn serving(command: &str) -> Option<Generator> {
        let command = command.split_once("RUN:").map_or(command, |it| it.1).trim();
        let fits = |pattern: &Written<Regex>| pattern.value.is_match(command.as_bytes());
        let mut known = KNOWN.scripts.iter();
        known
            .find(|it| it.serves.as_ref().is_some_and(fits))
            .cloned()
    }

    /// Anybody may put a file in a folder such as `/tmp`, so the script must be ours, root's or
    /// that of the test's owner.
    pub fn locate(&self, test: &Path) -> Option<Location> {
        let name = Path::new(&self.name);
        name.components()
            .all(|it| matches!(it, Component::Normal(_)))
            .then_some(())?;
        let user = rustix::process::geteuid().as_raw();
        let trusted = [0, user, test.metadata().ok()?.uid()];
        let is_script = |path: &PathBuf| {
            path.metadata()
                .is_ok_and(|it| it.is_file() && trusted.contains(&it.uid()))
        };
        let (places, file) = (KNOWN.folders.iter(), name.file_name()?);
        let places = places.map(|folder| folder.join(file)).chain([name.into()]);
        test.ancestors().skip(1).find_map(|project| {
            Some(Location {
                script: places.clone().map(|it| project.join(it)).find(is_script)?,
                project: project.to_owned(),
            })
        })
    }
}

/// The rest of the first comment that starts with `opening`. It need not be on the first line,
/// as people put `REQUIRES:` and the like above it.
pub fn comment_after(test: &[u8], opening: &str) -> Option<String> {
    test.find_iter(opening).find_map(|at| {
        let mut before = test[..at].iter().rev().take_while(|&&byte| byte != b'\n');
        let rest = &test[at + opening.len()..];
        before
            .all(|byte| b";#/ \t".contains(byte))
            .then(|| rest.lines().next().unwrap_or_default())
            .map(|line| line.to_str_lossy().into_owned())
    })
}
