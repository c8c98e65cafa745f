//! The keys `rules` and `messages`, with which a suite declares its own spellings.

use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::keys::{Written, key_group};

/// A pattern, and what a line that matches it means. The values may use the groups of the pattern, as `$1` or `${name}`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rule {
    /// A regular expression to search for in each line. Only the first rule that matches a line applies to it.
    pub pattern: Written<Regex>,
    /// Searches only the first line of the test.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub first_line: bool,
    /// Applies the rule once for each match of this inside the first group of `pattern`. `$1` then refers to this match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub each: Option<Written<Regex>>,
    /// One more line of standard output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdout: Option<String>,
    /// One more line of standard error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// One more line of standard input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdin: Option<String>,
    /// More arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<String>,
    /// The test gets neither the suite's `default-args` nor the `args` of earlier lines.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub replaces_default_args: bool,
    /// How the program must exit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<Written<String>>,
    /// Skips the test, for this reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip: Option<String>,
    /// Marks the test as a known failure, for this reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub xfail: Option<String>,
    /// Makes the test an error, with this message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refuse: Option<String>,
    /// The file is not a test.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignore: bool,
    /// Takes the place of the suite's `compile`. It may not use groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compile: Option<String>,
    /// Takes the place of the suite's `run`. It may not use groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// A diagnostic that the program must print.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<RuleMessage>,
    /// In the groups, a backslash escapes the next character, as in a string in double quotes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unescape: bool,
}

key_group! {
    RuleMessage {
        /// A number, an offset such as `.-1`, one `^` for each line up, one `v` for each line down, `|` for the line of the message before, or 0 for any. By default, the comment's own.
        line: Option<Written<String>>,
        /// Such as `error`. Letter case is ignored, and the start of the word is enough.
        kind: Option<String>,
        /// The whole text.
        text: Option<String>,
        /// A part of the text.
        contains: Option<String>,
        /// A regular expression that is found in the text.
        regex: Option<String>,
        /// The program must not print such a message, unless an earlier line of the test expects it.
        forbidden: Option<bool>,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MessageKeys {
    /// The stream that holds the diagnostics.
    #[serde(default)]
    pub from: MessageSource,
    /// Which command prints them, in a suite that has both `compile` and `run`.
    #[serde(default)]
    pub of: Stage,
    /// Lines that match one of these are dropped first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<Written<Regex>>,
    /// Regular expressions that each match one message. They are applied in order, to the text that earlier ones left. The groups are `file`, `line`, `kind` and `text`.
    pub patterns: Vec<Written<Regex>>,
    /// Kinds of message that a test may expect, but need not, such as `note`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub optional: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MessageSource {
    #[default]
    Stderr,
    Stdout,
    Both,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Compile,
    Run,
}
