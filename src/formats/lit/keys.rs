//! The keys that only the lit format reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::keys::key_group;

key_group! {
  LitKeys {
    /// Under `lit`, a RUN line means what it means to lit's own shell, where `$` is plain text.
    shell: Option<ShellKind>,
    /// How many more times the substitutions are applied to their own result.
    expansion_limit: Option<u32>,
    /// Commands that run before the RUN lines of every test.
    preamble: Option<Vec<String>>,
  }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ShellKind {
    Bash,
    Lit,
}
