//! The keys of a tester: a named way to run each test.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Globs;
use super::exits::Exits;
use super::group::key_group;
use super::values::{Words, Written};
use super::version::VersionRange;
use crate::text::Pattern;

key_group! {
    /// Another run of each test.
    TesterKeys {
        /// Whether it runs when no --tester is given. It does unless this is false.
        default: Option<bool>,
        /// It applies only to tests for which every key here holds.
        when: Option<Condition>,
        /// It applies to no test for which any key here holds.
        unless: Option<Condition>,
        /// The arguments that it adds.
        args: Words,
        /// More arguments, for some builds only.
more_args: Option<Vec<MoreArgs>>,
/// Arguments in place of `args` and `more-args`, also those of a preset.
replace_args: Option<Words>,
/// The variables that it sets.
        env: IndexMap<String, Option<String>>,
        /// Commands that take the place of the usual one and of the test's expectations.
        commands: Option<Vec<TesterCommand>>,
        /// Testers that DISABLE-TESTER turns off along with this one. They need not be defined.
        also_disables: Option<Vec<String>>,
        /// Skips its runs by what they did.
        skip_when: Option<Vec<SkipKeys>>,
    }
}

key_group! {
    /// Facts about a test. A key holds when any of its values does.
    Condition {
        /// The test's path matches.
        files: Option<Globs>,
        /// A word of the expected output.
        says: Option<Vec<String>>,
        /// The whole of the expected output.
        expects: Option<Vec<String>>,
        /// An argument that the test already passes.
        args: Option<Vec<String>>,
        /// Text in the test.
        contains: Option<Vec<String>>,
        /// A feature of the build.
        features: Option<Vec<String>>,
        /// The version of the binary, such as `>=1.3` or `>=1.1, <1.3`.
        version: Option<Written<VersionRange>>,
    }
}

impl Condition {
    pub fn is_about_build(&self) -> bool {
        self.features.is_some() || self.version.is_some()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MoreArgs {
    /// The build has one of these features.
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<Vec<String>>,
    /// The version of the binary, such as `<1.3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<Written<VersionRange>>,
    pub args: Words,
}

impl MoreArgs {
    pub fn condition(&self) -> Condition {
        Condition {
            features: self.features.clone(),
            version: self.version.clone(),
            ..Condition::default()
        }
    }
}

key_group! {
    /// Every key that is given must hold.
    SkipKeys {
        /// The exit status.
        exit: Option<i32>,
        /// Text in either stream.
        output: Option<String>,
        /// A feature of the build.
        feature: Option<String>,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TesterCommand {
    /// The command. `%{command}` is the wrapper, the binary and the arguments.
    pub run: String,
    /// How it must exit: a number (0 by default), `nonzero` or `any`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<Exits>,
    /// A regular expression that a line of its output must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prints: Option<Written<Arc<Pattern>>>,
}
