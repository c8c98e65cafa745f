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
        /// Whether it runs when no --tester is given. True by default.
        default: Option<bool>,
        /// Runs it only on tests that meet all of these conditions.
        when: Option<Condition>,
        /// Does not run it on tests that meet any of these conditions.
        unless: Option<Condition>,
        /// Leaves out a run that meets all the conditions of any one entry.
        not_for: Option<Vec<LeftOut>>,
        /// The arguments that it adds.
        args: Words,
        /// More arguments, for some builds only. They come before `args`.
        more_args: Option<Vec<MoreArgs>>,
        /// Arguments in place of the `args` and `more-args` that it inherits, as from a preset.
        replace_args: Option<Words>,
        /// The variables that it sets.
        env: IndexMap<String, Option<String>>,
        /// Commands that take the place of the usual one and of the test's expectations.
        commands: Option<Vec<TesterCommand>>,
        /// Testers that DISABLE-TESTER turns off along with this one. They need not be defined.
        also_disables: Option<Vec<String>>,
        /// Skips a run that exits with a certain status or prints a certain text.
        skip_when: Option<Vec<SkipKeys>>,
    }
    before_update: TesterKeys::drop_replaced_args
}

impl TesterKeys {
    fn drop_replaced_args(&mut self, stronger: &TesterKeys) {
        if stronger.replace_args.is_some() {
            (self.args, self.more_args) = Default::default();
        }
    }
}

key_group! {
    /// Conditions on a test. A condition is met when any of its values matches.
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
        /// A feature of the build, or `no-NAME` for one that it is known to lack.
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

/// What a key asks of the build.
pub struct Build<'a> {
    pub features: &'a Option<Vec<String>>,
    pub version: &'a Option<Written<VersionRange>>,
}

macro_rules! asks_of_build {
    ($($keys:ty),*) => {$(
        impl $keys {
            pub fn build(&self) -> Build<'_> {
                Build { features: &self.features, version: &self.version }
            }
        }
    )*};
}

asks_of_build!(Condition, LeftOut, MoreArgs, TesterCommand);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LeftOut {
    /// The build has one of these features. `no-NAME` is one that it is known to lack.
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<Vec<String>>,
    /// The version of the binary, such as `<1.3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<Written<VersionRange>>,
    /// The run has one of these arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<String>>,
    /// The test has one of these texts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contains: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MoreArgs {
    /// The build has one of these features. `no-NAME` is one that it is known to lack.
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<Vec<String>>,
    /// The version of the binary, such as `<1.3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<Written<VersionRange>>,
    /// They come before the suite's and the test's own arguments, which can then override them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub first: bool,
    pub args: Words,
}

key_group! {
    /// All of the given conditions must be met.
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
    /// The build has one of these features. `no-NAME` is one that it is known to lack.
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<Vec<String>>,
    /// The version of the binary, such as `<1.3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<Written<VersionRange>>,
    /// How it must exit: a number (0 by default), `nonzero` or `any`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<Exits>,
    /// A regular expression that a line of its output must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prints: Option<Written<Arc<Pattern>>>,
}
