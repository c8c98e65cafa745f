//! `levels.yaml` and the presets, resolved into plain settings.

mod document;
mod keys;
pub mod lit;
mod load;
mod locate;
mod presets;
mod resolve;
mod rules;
mod settings;
mod substitutions;
mod suite;
mod values;
mod yaml;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

pub use document::{Document, SuiteSection};
pub use keys::{Format, Keys, ShellKind, Typos};
pub use load::{Origin, load};
pub use locate::{FILE_NAME, LIT_FILES, home_of};
pub use presets::{NAMES as PRESETS, Sign, signs};
pub use resolve::Resolver;
pub use rules::{ArtifactCheck, Condition, FeatureProbe, Inference, TesterCommand};
pub use settings::{Settings, Substitution, Tester};
pub use suite::Suite;
pub use values::{Globs, parse_duration};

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
    pub choices: Choices,
}

impl Config {
    /// Whether it came from a lit configuration, which is asked about the given paths alone.
    pub fn is_lit(&self) -> bool {
        self.file.as_deref().is_some_and(locate::is_lit_file)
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
pub struct Choices {
    pub suites: Vec<String>,
    pub binary: Option<PathBuf>,
    pub timeout: Option<Duration>,
    pub wrapper: Option<Vec<OsString>>,
    pub typos: Option<Typos>,
    pub no_fork: bool,
    pub testers: Vec<String>,
    pub skipped_testers: Vec<String>,
    /// `NAME=VALUE`, for a lit configuration.
    pub lit_params: Vec<String>,
}
