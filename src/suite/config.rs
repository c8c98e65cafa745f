//! The suites and levels of a project, and the options that go with them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::layers::Suite;
use crate::formats::Keys;
use crate::keys::{CommonKeys, Globs, Typos, Words, Written};
use crate::paths::{name_of, relative};

pub struct Config {
    /// The file that it was read from, if there is one.
    pub file: Option<PathBuf>,
    /// Relative paths in the settings start here, and `.regress/` is made here.
    pub home: PathBuf,
    /// The names of tests start here.
    pub base: PathBuf,
    pub default_level: u32,
    pub levels: BTreeMap<u32, Level>,
    pub suites: Vec<Suite>,
    /// Folders whose tests only lit can run.
    pub handed_to_lit: Vec<PathBuf>,
    /// The paths that the user gave, as they lie among the tests.
    pub paths: Vec<PathBuf>,
    /// With no file to say what is a test, any file that the user names is one.
    pub takes_any_named_file: bool,
    pub options: Options,
}

impl Config {
    /// What reports and messages call a file.
    pub fn name_of(&self, path: &Path) -> String {
        name_of(&relative(&self.base, path))
    }

    /// Whether it came from a lit configuration, which is asked about the given paths alone.
    pub fn is_lit(&self) -> bool {
        self.file.as_deref().is_some_and(super::locate::is_lit_file)
    }
}

#[derive(Default)]
pub struct Level {
    /// How long a test of this level should take.
    pub budget: Option<Duration>,
    pub matching: Option<Globs>,
    pub keys: Keys,
}

/// What the command line and the environment say. It outranks every file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub suites: Vec<String>,
    pub binary: Option<PathBuf>,
    pub timeout: Option<Duration>,
    pub wrapper: Option<Vec<OsString>>,
    /// More arguments for the program under test.
    pub args: Vec<OsString>,
    /// A command that supplies the expectations.
    pub against: Option<String>,
    pub typos: Option<Typos>,
    pub no_fork: bool,
    /// Programs to fork, besides those under `fork`.
    pub also_fork: Vec<String>,
    pub testers: Vec<String>,
    pub skipped_testers: Vec<String>,
    /// `NAME=VALUE`, for a lit configuration.
    pub lit_params: Vec<String>,
}

impl Options {
    /// Those that stand for a key.
    pub fn as_keys(&self) -> Keys {
        let written = |value| Written {
            text: humantime::format_duration(value).to_string(),
            value,
        };
        let common = CommonKeys {
            binary: self.binary.clone(),
            timeout: self.timeout.map(written),
            wrapper: self.wrapper.clone().map(Words),
            args: Words(self.args.clone()),
            typos: self.typos,
            fork: self.no_fork.then(Vec::new),
            ..CommonKeys::default()
        };
        Keys {
            common,
            ..Keys::default()
        }
    }
}
