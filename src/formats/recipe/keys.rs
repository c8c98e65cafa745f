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
    /// The comment leader with which `add` and `bless` write directives into a file that has none.
    comment: Option<String>,
    /// The command that compiles a test.
    compile: Option<String>,
    /// The file that `compile` makes.
    artifact: Option<String>,
    /// The command that runs a test, or the program made from it.
    run: Option<String>,
    /// How `run` must exit: a number, a list of numbers, `nonzero` or `any`.
    exit: Option<Exits>,
    /// The suite's own spellings of directives.
    rules: Option<Arc<[Rule]>>,
    /// How to read the program's diagnostics.
    messages: Option<Arc<MessageKeys>>,
    /// A file that is the standard input of `run`, where it exists.
    stdin: Option<String>,
    /// A file whose words are more arguments, where it exists.
    args_file: Option<String>,
    /// Arguments for the tests in which no rule replaces them.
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
    /// Further commands on what `compile` made.
    checks: Option<Vec<ArtifactCheck>>,
    /// Variables that another runner obeys, each with what to do instead. If one is set, the run stops.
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
    /// For the questions of a test whose answer it leaves open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<OpenAnswers>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenAnswers {
    /// Each match asks the program a question.
    pub question: Written<Regex>,
    /// A match before a question, with no answer stated there, leaves its answer open.
    pub pattern: Written<Regex>,
    /// The lines that may then be printed.
    pub answers: Vec<String>,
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
