//! The keys with which a suite describes its program: testers, inference, features and checks.

use std::sync::Arc;

use indexmap::IndexMap;
use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Globs;
use super::keys::layered;
use super::values::{Words, Written};
use crate::plan::{ExitRule, Skip};
use crate::text::Pattern;

pub type RegexSubstitution = (Written<Arc<Pattern>>, String);

layered! {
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

layered! {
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
    }
}

layered! {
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

impl From<SkipKeys> for Skip {
    fn from(keys: SkipKeys) -> Skip {
        Skip {
            exit: keys.exit,
            output: keys.output,
            feature: keys.feature,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TesterCommand {
    /// The command. `%{command}` is the wrapper, the binary and the arguments.
    pub run: String,
    /// How it must exit: a number (0 by default), `nonzero` or `any`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<Written<ExitRule>>,
    /// A regular expression that a line of its output must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prints: Option<Written<Arc<Pattern>>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Inference {
    /// The tests that the rule applies to.
    pub files: Globs,
    /// Each match in the test gives one line of expected output.
    pub pattern: Written<Regex>,
    /// That line, with `$1` for the first group, and placeholders.
    pub output: String,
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
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ArtifactCheck {
    /// The command, which must exit 0.
    pub run: String,
    /// Holds the output against the test's checks with this prefix, if it has any. CHECK by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
    /// Holds the output against this file instead, if it exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub golden: Option<String>,
}
