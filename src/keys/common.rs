//! The keys that every format reads.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use indexmap::IndexMap;
use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::group::key_group;
use super::testers::{SkipKeys, TesterKeys};
use super::values::{Globs, Words, Written};
use crate::run::Group;
use crate::text::Pattern;

key_group! {
  CommonKeys {
    /// The files that are tests, as globs from the suite's root.
    include: Option<Globs>,
    /// Files that are not tests, even though `include` matches them.
    exclude: Option<Globs>,
    /// The level of a test, unless a list, a level's `match` or a `regressN` folder gives one.
    level: Option<u32>,
    /// Skips the tests, for this reason.
    skip: Option<String>,
    /// Marks the tests as known failures, for this reason.
xfail: Option<String>,
/// How many of these tests may run at once. Add a group name after the number to share the limit with other tests of that group.
parallel: Option<Written<Group>>,
/// The program under test: a name on PATH, or a path from this file.
    binary: Option<PathBuf>,
    /// Skips the tests when a program is missing, instead of stopping the run.
    optional: Option<bool>,
    /// More arguments for the program under test.
    args: Words,
    /// An environment variable that holds more arguments.
    args_from: Option<String>,
    /// A command to put before the program under test.
    wrapper: Option<Words>,
    /// Programs that are never under test, and so get no wrapper.
    utilities: Option<Vec<String>>,
    /// Variables to set. A null value removes one.
    env: IndexMap<String, Option<String>>,
    /// The only variables that tests inherit, besides PATH. Without this key they inherit all.
    pass_env: Option<Vec<String>>,
    /// Folders to put at the front of PATH.
    path: Option<Vec<String>>,
    /// The folder that commands start in.
    cwd: Option<String>,
    /// The time limit. 0 means none.
    timeout: Option<Written<Duration>>,
    /// The memory limit (resident size) for a command and all its child processes.
    memory: Option<Written<ByteSize>>,
    /// How much a command may print on each stream.
    output_limit: Option<Written<ByteSize>>,
    /// The programs that a fork server may start, by file name.
    fork: Option<Vec<String>>,
    /// Whether a misspelt directive is an error or only a warning.
    typos: Option<Typos>,
    /// Whether to use the built-in `FileCheck`, `not` and `count`.
    builtins: Option<bool>,
    /// Whether a pipeline fails when any of its commands does.
    pipefail: Option<bool>,
    /// The features that tests can require. `no-NAME` declares one that is absent.
    features: Option<Vec<String>>,
    /// How to ask the binary for its features.
    feature_probe: Option<FeatureProbe>,
    /// Text to replace in commands.
    substitutions: IndexMap<String, String>,
    /// Pairs of a regular expression and its replacement, applied in order after `substitutions`.
    regex_substitutions: Option<Arc<[RegexSubstitution]>>,
    /// The named ways in which each test is run.
    testers: IndexMap<String, TesterKeys>,
    /// Skips a run that exits with a certain status or prints a certain text.
    skip_when: Option<Vec<SkipKeys>>,
    /// Answers that contradict each other. `bless` replaces one with another only with --force.
    opposites: Option<Vec<[String; 2]>>,
    /// The lines that a solver prints when it gives up.
    gives_up: Option<Vec<String>>,
    /// The starts of the lines that a solver prints when it rejects its input.
    rejections: Option<Vec<String>>,
    /// External reducers. `reduce` uses the first one that is installed and matches the test.
    reducers: Option<Vec<Reducer>>,
    /// Regular expressions for the lines in which runtimes report a crash.
    crash_signs: Option<Vec<Written<Arc<Pattern>>>>,
  }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reducer {
    /// The tests that it can read.
    pub files: super::Globs,
    /// Its command, with `%{check}` or `%{inverted-check}`, `%{input}` or `%{name}`, `%{output}` and `%{jobs}`.
    pub run: Words,
}

pub type RegexSubstitution = (Written<Arc<Pattern>>, String);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Typos {
    Error,
    Warn,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FeatureProbe {
    /// The arguments that make the binary print its features.
    pub args: Words,
    /// Its first group is a feature that the build has.
    pub present: Written<Regex>,
    /// Its first group is a feature that the build lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absent: Option<Written<Regex>>,
    /// Its first group is the version of the binary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<Written<Regex>>,
}
