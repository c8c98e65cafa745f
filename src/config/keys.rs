//! The keys that the top of `levels.yaml`, a level, a suite, an override and a preset all take.

use std::hash::Hash;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::values::Words;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Directives,
    Lit,
    Expects,
    Golden,
}

impl Format {
    /// As `levels.yaml` writes it.
    pub fn name(self) -> &'static str {
        match self {
            Format::Directives => "directives",
            Format::Lit => "lit",
            Format::Expects => "expects",
            Format::Golden => "golden",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Typos {
    Error,
    Warn,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ShellKind {
    Bash,
    Lit,
}

/// How a key combines with the same key of a weaker layer: maps merge, `args` append, and
/// everything else replaces.
pub trait Layer: Default {
    fn lay(&mut self, stronger: &Self);
    fn is_unset(&self) -> bool;
}

impl<T: Clone> Layer for Option<T> {
    fn lay(&mut self, stronger: &Self) {
        if stronger.is_some() {
            self.clone_from(stronger);
        }
    }

    fn is_unset(&self) -> bool {
        self.is_none()
    }
}

impl Layer for Words {
    fn lay(&mut self, stronger: &Self) {
        self.0.extend_from_slice(&stronger.0);
    }

    fn is_unset(&self) -> bool {
        self.0.is_empty()
    }
}

/// An entry of a map, which a stronger layer's entry of the same name updates.
pub trait Entry: Clone {
    fn update(&mut self, stronger: &Self) {
        self.clone_from(stronger);
    }
}

impl Entry for String {}
impl Entry for Option<String> {}

impl<K: Clone + Eq + Hash, V: Entry> Layer for IndexMap<K, V> {
    fn lay(&mut self, stronger: &Self) {
        for (name, value) in stronger {
            self.entry(name.clone())
                .and_modify(|own| own.update(value))
                .or_insert_with(|| value.clone());
        }
    }

    fn is_unset(&self) -> bool {
        self.is_empty()
    }
}

/// Defines a struct of keys that can be laid over one another.
macro_rules! layered {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $key:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $name {$(
            $(#[$about])*
            #[serde(skip_serializing_if = "super::keys::Layer::is_unset")]
            pub $key: $kind,
        )*}

        impl super::keys::Entry for $name {
            fn update(&mut self, stronger: &Self) {
                $(super::keys::Layer::lay(&mut self.$key, &stronger.$key);)*
            }
        }
    };
}

/// Passes the shared keys to another macro. They are copied into each struct because serde's
/// `flatten` would let unknown keys through, and lose the line of every error.
macro_rules! with_shared_keys {
    ($define:ident! { $($head:tt)* }) => { $define! { $($head)* {
        /// The files that are tests, as globs from the suite's root.
        include: Option<super::Globs>,
        /// Files that are no tests, though `include` matches them.
        exclude: Option<super::Globs>,
        /// The level of a test that no list, `match` or `regressN` folder places.
        level: Option<u32>,
        /// Skips the tests, for this reason.
        skip: Option<String>,
        /// The program under test: a name on PATH, or a path from this file.
        binary: Option<String>,
        /// Skips the tests when a program is missing, instead of stopping the run.
        optional: Option<bool>,
        /// More arguments for the program under test.
        args: super::values::Words,
        /// An environment variable that holds still more arguments.
        args_from: Option<String>,
        /// A command to put before the program under test.
        wrapper: Option<super::values::Words>,
        /// Programs that are never under test, and so get no wrapper.
        utilities: Option<Vec<String>>,
        /// Variables to set. A null value removes one.
        env: indexmap::IndexMap<String, Option<String>>,
        /// The only variables that tests inherit, besides PATH. Without this key they inherit all.
        pass_env: Option<Vec<String>>,
        /// Folders to put at the front of PATH.
        path: Option<Vec<String>>,
        /// The folder that commands start in.
        cwd: Option<String>,
        /// The time limit. 0 means none.
        timeout: Option<super::values::Written<std::time::Duration>>,
        /// The limit on the resident size of a command's process tree.
        memory: Option<super::values::Written<bytesize::ByteSize>>,
        /// The limit on each stream of a command.
        output_limit: Option<super::values::Written<bytesize::ByteSize>>,
        /// The programs that a fork server may start, by file name.
        fork: Option<Vec<String>>,
        /// Whether a misspelt directive is an error or only a warning.
        typos: Option<super::Typos>,
        /// Whether FileCheck, not and count are the built-in ones.
        builtins: Option<bool>,
        /// Whether a pipeline fails when any of its commands does.
        pipefail: Option<bool>,
        /// Under `lit`, a RUN line means what it means to lit's own shell, where `$` is plain text.
        shell: Option<super::ShellKind>,
        /// The features that tests can require. `no-NAME` declares one that is absent.
        features: Option<Vec<String>>,
        /// How to ask the binary for its features.
        feature_probe: Option<super::FeatureProbe>,
        /// Text to replace in commands.
        substitutions: indexmap::IndexMap<String, String>,
        /// Pairs of a regular expression and its replacement, applied in order after `substitutions`.
        regex_substitutions: Option<std::sync::Arc<[super::rules::RegexSubstitution]>>,
        /// How many more times the substitutions are applied to their own result.
        expansion_limit: Option<u32>,
        /// Commands that run before the RUN lines of every test.
        preamble: Option<Vec<String>>,
        /// The named ways in which each test is run.
        testers: indexmap::IndexMap<String, super::rules::TesterKeys>,
        /// Where the expected output comes from when a test has no EXPECT line.
        infer: Option<Vec<super::Inference>>,
        /// Skips a run by what it did.
        skip_when: Option<Vec<super::rules::SkipKeys>>,
        /// Answers that contradict each other, so that bless swaps them only with --force.
        opposites: Option<Vec<[String; 2]>>,
        /// The comment leader with which `add` and `bless` write directives into a file that has none.
        comment: Option<String>,
        /// The command that compiles a test.
        compile: Option<String>,
        /// The file that `compile` makes.
        artifact: Option<String>,
        /// The command that runs a test, or the program made from it.
        run: Option<String>,
        /// How `run` must exit: a number or `nonzero`.
        exit: Option<super::values::Written<crate::plan::ExitRule>>,
        /// The file that holds the expected output of `run`.
        golden: Option<String>,
        /// A filter that standard output passes through before it is compared.
        scrubber: Option<String>,
        /// Further commands on what `compile` made.
        checks: Option<Vec<super::ArtifactCheck>>,
    } } };
}

pub(super) use {layered, with_shared_keys};

with_shared_keys!(layered! { Keys });
