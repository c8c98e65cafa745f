//! The keys with which a suite says how its tests run, and what they must do.

use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::keys::{Globs, Written, key_group};
use crate::plan::ExitRule;

key_group! {
  RecipeKeys {
    /// Where the expected output comes from when a test has no EXPECT line.
    infer: Option<Vec<Inference>>,
    /// The comment leader with which `add` and `bless` write directives into a file that has none.
    comment: Option<String>,
    /// The command that compiles a test.
    compile: Option<String>,
    /// The file that `compile` makes.
    artifact: Option<String>,
    /// The command that runs a test, or the program made from it.
    run: Option<String>,
    /// How `run` must exit: a number or `nonzero`.
    exit: Option<Written<ExitRule>>,
    /// The file that holds the expected output of `run`.
    golden: Option<String>,
    /// A filter that standard output passes through before it is compared.
    scrubber: Option<String>,
    /// Further commands on what `compile` made.
    checks: Option<Vec<ArtifactCheck>>,
  }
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
