//! The keys with which a suite says how its tests run, and what they must do.

use std::sync::Arc;

use indexmap::IndexMap;
use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rule_keys::{MessageKeys, Rule};
use crate::keys::{Exits, Globs, Words, Written, key_group};
use crate::plan::Whitespace;

key_group! {
  RecipeKeys {
    /// Where the expected output comes from when a test has no EXPECT line.
    infer: Option<Vec<Inference>>,
    /// How a comment starts, such as `//`. `add` and `bless` use it in a file that has no directive yet.
    comment: Option<String>,
    /// The command that compiles a test.
    compile: Option<String>,
    /// The file that `compile` makes.
    artifact: Option<String>,
    /// The command that runs a test, or the program made from it.
    run: Option<String>,
    /// How `run` must exit: a number, a list of numbers, `nonzero` or `any`.
    exit: Option<Exits>,
    /// Patterns that turn the suite's own kinds of comment into expectations.
    rules: Option<Arc<[Rule]>>,
    /// How to read the program's diagnostics.
    messages: Option<Arc<MessageKeys>>,
    /// A file to use as the standard input of `run`, if it exists.
    stdin: Option<String>,
    /// A file with more arguments, if it exists.
    args_file: Option<String>,
    /// Arguments that each test gets, unless a rule with `replaces-default-args` matches in it.
    default_args: Option<Words>,
    /// The file that holds the expected standard error of `run`.
    golden_stderr: Option<String>,
    /// A filter that standard error passes through before it is compared.
    error_scrubber: Option<String>,
    /// How white space counts when output is compared.
    whitespace: Option<Whitespace>,
    /// The file that holds the expected output of `run`.
    golden: Option<String>,
    /// A filter that standard output passes through before it is compared.
    scrubber: Option<String>,
    /// More commands that check the output of `compile`.
    checks: Option<Vec<ArtifactCheck>>,
    /// Environment variables of another runner, each with advice on what to use instead. If one is set, regress stops and shows the advice.
    refuse_env: IndexMap<String, String>,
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
    /// What the program may print for a question whose answer the test does not state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<OpenAnswers>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenAnswers {
    /// Each match asks the program a question.
    pub question: Written<Regex>,
    /// If this matches before a question and no answer is stated there, any of the listed lines is accepted.
    pub pattern: Written<Regex>,
    /// The lines that may then be printed.
    pub answers: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ArtifactCheck {
    /// The command, which must exit 0.
    pub run: String,
    /// Matches the output against the test's checks with this prefix (CHECK by default), if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
    /// Compares the output with this file instead, if it exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub golden: Option<String>,
}
