//! What `init` has found out about a suite, and the keys that its format makes of that.

use crate::text::yaml_text;

/// Programs and paths are as `levels.yaml` would name them.
pub struct Guesses<'a> {
    pub has_preset: bool,
    /// From `--binary` and `--run`.
    pub given_program: Option<String>,
    pub given_command: Option<&'a str>,
    /// A program that the preset or the tests' extension names.
    pub named_program: Option<String>,
    /// The project's program, if it has just one.
    pub only_program: Option<String>,
    /// Where the project keeps its programs.
    pub program_folders: Vec<String>,
    /// The commonest pattern of the tests' golden files.
    pub golden: Option<String>,
    /// Globs for the inputs whose names say that they must be rejected.
    pub rejected: Vec<String>,
}

pub struct StarterKey {
    pub name: &'static str,
    pub value: Value,
    pub comment: &'static str,
    /// What the user should be told about this guess.
    pub note: Option<String>,
}

/// Each holds YAML.
pub enum Value {
    Known(String),
    /// The user must replace it before the first run.
    Placeholder(String),
    /// The key is written as a comment.
    Example(&'static str),
}

impl Value {
    pub fn text(text: &str) -> Value {
        Value::Known(yaml_text(text))
    }

    pub fn text_or(known: Option<String>, placeholder: &str) -> Value {
        known.map_or_else(
            || Value::Placeholder(yaml_text(placeholder)),
            |text| Value::text(&text),
        )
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
