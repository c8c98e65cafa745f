//! What `init` has found out about a suite, and the keys that its format makes of that.

use std::path::Path;

use itertools::Itertools;
use serde::de::DeserializeOwned;

use super::keys::Keys;
use super::recipe::{Convention, GoldenSearch};
use crate::paths::name_of;
use crate::text::{counted, yaml_quoted, yaml_text};

pub struct Preset {
    pub name: &'static str,
    /// With those of the presets that it builds on.
    pub keys: Keys,
}

impl Preset {
    pub fn includes(&self, file: &Path) -> bool {
        self.keys
            .common
            .include
            .as_ref()
            .is_some_and(|globs| globs.is_match(file))
    }

    /// Whether it describes these tests by their golden files alone.
    pub fn has_layout_of(&self, tests: &[&Path], search: &GoldenSearch) -> bool {
        let keys = &self.keys.recipe;
        let has_golden = |test: &&Path| {
            self.includes(test)
                && search
                    .expectations(test)
                    .any(|it| Some(&it.pattern) == keys.golden.as_ref())
        };
        keys.rules.is_none() && tests.iter().any(has_golden)
    }
}

/// Programs are as `levels.yaml` would name them. Paths start at `folder`.
#[derive(Clone)]
pub struct Guesses<'a> {
    pub folder: &'a Path,
    pub root: &'a Path,
    pub tests: &'a [&'a Path],
    pub preset: Option<&'a Preset>,
    pub search: &'a GoldenSearch,
    pub convention: &'a Convention<'a>,
    /// From `--binary`, `--run` and `--golden`.
    pub given_program: Option<String>,
    pub given_command: Option<&'a str>,
    pub given_golden: Option<&'a str>,
    /// A program that the preset or the tests' extension names.
    pub named_program: Option<String>,
    /// The project's program, if it has just one.
    pub only_program: Option<String>,
    /// Where the project keeps its programs.
    pub program_folders: Vec<String>,
    /// Globs for the inputs whose names say that they must be rejected.
    pub rejected: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub struct StarterKey {
    pub name: &'static str,
    pub value: Value,
    pub comment: &'static str,
    /// What the user should be told about this guess.
    pub note: Option<String>,
}

impl StarterKey {
    /// No key, but something to tell the user.
    pub fn note(note: String) -> StarterKey {
        Value::Nothing.named("", "").noting(note)
    }

    pub fn noting(self, note: String) -> StarterKey {
        StarterKey {
            note: Some(note),
            ..self
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Value {
    /// YAML, as the next four are.
    Known(String),
    List(Vec<String>),
    /// A program that nobody has named, and that `init` must therefore not start.
    Guessed(String),
    /// The user must replace it before the first run.
    Placeholder(String),
    /// The key is written as a comment.
    Example(&'static str),
    /// No file is written until the user has answered this.
    Unsure(String),
    Nothing,
}

impl Value {
    pub fn text(text: &str) -> Value {
        Value::Known(yaml_text(text))
    }

    pub fn quoted(text: &str) -> Value {
        Value::Known(yaml_quoted(text))
    }

    pub fn named(self, name: &'static str, comment: &'static str) -> StarterKey {
        StarterKey {
            name,
            value: self,
            comment,
            note: None,
        }
    }
}

/// The keys of one suite, in the order in which they are written.
#[derive(Clone, PartialEq)]
pub struct Draft(pub Vec<StarterKey>);

impl Draft {
    fn value(&self, name: &str) -> Option<&Value> {
        self.0
            .iter()
            .find(|key| key.name == name)
            .map(|key| &key.value)
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        match self.value(name)? {
            Value::Known(yaml) => serde_yaml::from_str(yaml).ok(),
            _ => None,
        }
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name)
    }

    pub fn items(&self, name: &str) -> &[String] {
        match self.value(name) {
            Some(Value::List(items)) => items,
            _ => &[],
        }
    }

    pub fn with(&self, new: StarterKey) -> Draft {
        let mut keys = self.0.clone();
        match keys.iter_mut().find(|key| key.name == new.name) {
            Some(key) => *key = new,
            None => keys.push(new),
        }
        Draft(keys)
    }

    pub fn without(mut self, name: &str) -> Draft {
        self.0.retain(|key| key.name != name);
        self
    }

    /// The suite's part of `levels.yaml`.
    pub fn yaml(&self, suite: &str) -> String {
        let line = |StarterKey {
                        name,
                        value,
                        comment,
                        ..
                    }: &StarterKey| {
            let gap = if comment.is_empty() { "" } else { "  # " };
            Some(match value {
                Value::Known(yaml) | Value::Guessed(yaml) | Value::Placeholder(yaml) => {
                    format!("    {name}: {yaml}{gap}{comment}\n")
                }
                Value::List(items) => {
                    format!("    {name}:\n      - {}\n", items.join("\n      - "))
                }
                Value::Example(yaml) => format!("    # {name}: {yaml}{gap}{comment}\n"),
                Value::Unsure(_) | Value::Nothing => return None,
            })
        };
        format!(
            "  {}:\n{}",
            yaml_text(suite),
            self.0.iter().filter_map(line).join("")
        )
    }
}

/// What the failures under a draft suggest.
#[derive(Default)]
pub struct Symptoms {
    /// The statuses by which tests have failed.
    pub exits: Vec<i32>,
    /// Some output is right but for its white space.
    pub white_space: bool,
}

/// A draft with one change, which is kept if it makes more tests pass.
pub struct Variation {
    pub draft: Draft,
    pub change: String,
    /// How many more must pass.
    pub least_gain: usize,
}

impl Variation {
    pub fn new(draft: Draft, change: impl Into<String>) -> Variation {
        Variation {
            draft,
            change: change.into(),
            least_gain: 1,
        }
    }

    /// One test that needs a looser check may have found a bug. It takes more to show a convention.
    pub fn checking_less(self, is_first_time: bool) -> Variation {
        Variation {
            least_gain: 1 + usize::from(is_first_time),
            ..self
        }
    }
}

/// As in "7 files (a.c, b.c, c.c, ...)".
pub fn such_as(noun: &str, files: &[&Path]) -> String {
    let names = files
        .iter()
        .take(3)
        .map(|file| name_of(file))
        .chain((files.len() > 3).then(|| "...".to_owned()));
    format!("{} ({})", counted(files.len(), noun), names.format(", "))
}
