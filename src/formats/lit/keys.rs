//! The keys that only the lit format reads.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::keys::{CommonKeys, RegexSubstitution, key_group};

key_group! {
  LitKeys {
    /// The shell that reads RUN lines. `lit` is lit's internal shell, in which `$` is plain text.
    shell: Option<ShellKind>,
    /// How many more times the substitutions are applied to their own result.
    expansion_limit: Option<u32>,
    /// Commands that run before the RUN lines of every test.
    preamble: Option<Vec<String>>,
    /// Under lit's shell, `\$` inside double quotes is `$`, as in newer releases of lit.
    escapes_dollar: Option<bool>,
    /// Whether `%T` is replaced. Newer releases of lit leave it as it is.
    folder_placeholder: Option<bool>,
    /// lit's `test_exec_root`: tests start in their own folders below it, and `%t` lies in `Output` there.
    exec_root: Option<String>,
    /// Variables that differ from test to test, and that no program reads before `main`.
    test_env: IndexMap<String, String>,
    /// How often a test that fails is tried again, unless it has an `ALLOW_RETRIES:` line.
    retries: Option<u32>,
    /// Runs only the tests that require one of these features.
    limit_to_features: Option<Vec<String>>,
    /// Features to add to the inherited ones.
    add_features: Option<Vec<String>>,
    /// Inherited features to remove.
    remove_features: Option<Vec<String>>,
    /// Substitutions to apply before the inherited `regex-substitutions`.
    prepend_substitutions: Option<Vec<RegexSubstitution>>,
    /// Substitutions to apply after the inherited `regex-substitutions`.
    append_substitutions: Option<Vec<RegexSubstitution>>,
    /// The patterns of inherited `regex-substitutions` to remove.
    remove_substitutions: Option<Vec<String>>,
  }
}

impl LitKeys {
    pub fn has_lit_shell(&self) -> bool {
        self.shell == Some(ShellKind::Lit)
    }

    /// Uses up the keys that change a list. It is called after each layer, so the changes add up.
    pub fn change_lists(&mut self, common: &mut CommonKeys) {
        if let Some(removed) = self.remove_features.take() {
            common
                .features
                .get_or_insert_default()
                .retain(|name| !removed.contains(name));
        }
        if let Some(added) = self.add_features.take() {
            common.features.get_or_insert_default().extend(added);
        }
        let removed = self.remove_substitutions.take().unwrap_or_default();
        let first = self.prepend_substitutions.take().unwrap_or_default();
        let last = self.append_substitutions.take().unwrap_or_default();
        if !(removed.is_empty() && first.is_empty() && last.is_empty()) {
            let old = common.regex_substitutions.take().unwrap_or_default();
            let kept = old
                .iter()
                .filter(|(pattern, _)| !removed.contains(&pattern.text));
            common.regex_substitutions =
                Some(first.into_iter().chain(kept.cloned()).chain(last).collect());
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ShellKind {
    Bash,
    Lit,
}
