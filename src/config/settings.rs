//! Everything that the configuration says about one test, with nothing left to look up.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{
    ArtifactCheck, Condition, FeatureProbe, Format, Inference, ShellKind, TesterCommand, Typos,
};
use crate::environment::{Change, Environment};
use crate::plan::{ExitRule, Rules};
use crate::text::Pattern;

#[derive(Clone, Debug)]
pub struct Settings {
    pub format: Format,
    /// The suite's folder, and that of `levels.yaml`.
    pub root: PathBuf,
    pub home: PathBuf,
    pub skip: Option<String>,
    pub typos: Typos,

    /// A bare name or an absolute path.
    pub binary: Option<OsString>,
    pub optional: bool,
    pub args: Vec<OsString>,
    pub wrapper: Vec<OsString>,
    pub utilities: Vec<String>,
    pub environment: Arc<Environment>,
    pub cwd: Option<String>,
    /// From the command line, where it outranks a test's own; and from the files.
    pub forced_timeout: Option<Duration>,
    pub timeout: Duration,

    pub builtins: bool,
    pub pipefail: bool,
    pub shell: ShellKind,
    pub substitutions: Vec<Substitution>,
    pub expansion_limit: Option<u32>,
    pub preamble: Vec<String>,

    pub features: Vec<String>,
    pub feature_probe: Option<FeatureProbe>,
    pub testers: Vec<Tester>,
    pub infer: Vec<Inference>,
    pub comment: Option<String>,
    pub opposites: Vec<[String; 2]>,

    pub compile: Option<String>,
    pub artifact: Option<String>,
    pub run: Option<String>,
    pub exit: ExitRule,
    pub golden: Option<String>,
    pub scrubber: Option<String>,
    pub checks: Vec<ArtifactCheck>,
}

#[derive(Clone, Debug)]
pub enum Substitution {
    Text {
        name: String,
        value: Vec<u8>,
    },
    Regex {
        pattern: Arc<Pattern>,
        template: String,
    },
}

impl Substitution {
    /// What it replaces, as written.
    pub fn pattern(&self) -> &str {
        match self {
            Substitution::Text { name, .. } => name,
            Substitution::Regex { pattern, .. } => pattern.as_str(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Tester {
    pub name: String,
    /// Whether this pass runs it.
    pub chosen: bool,
    pub when: Condition,
    pub unless: Condition,
    pub args: Vec<OsString>,
    pub environment: Arc<Environment>,
    /// Variables whose values hold placeholders, and so differ from test to test.
    pub variable_templates: Vec<Change>,
    pub commands: Option<Vec<TesterCommand>>,
    pub also_disables: Vec<String>,
    pub rules: Arc<Rules>,
}

impl Settings {
    /// The limit for a test that gives `own`. Zero means none.
    pub fn timeout_for(&self, own: Option<Duration>) -> Option<Duration> {
        Some(self.forced_timeout.or(own).unwrap_or(self.timeout)).filter(|limit| !limit.is_zero())
    }
}
