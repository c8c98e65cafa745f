//! The shape of `levels.yaml`.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::yaml::CheckedKey;
use crate::formats::{Format, Keys};
use crate::keys::{Entry, Globs, KeyGroup, Written, key_group};

pub type Document = Section<TopKeys>;
pub type SuiteSection = Section<SuiteKeys>;

/// A mapping with keys of its own, besides those that every section takes.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "{Own}Section", deny_unknown_fields)]
pub struct Section<Own> {
    #[serde(flatten)]
    pub own: Own,
    #[serde(flatten)]
    pub keys: Keys,
}

key_group! {
    /// The configuration of regress.
    TopKeys {
        /// The highest level that runs when the command line names no level and no path.
        default_level: Option<u32>,
        /// Settings for each level. Levels 0 to 4 always exist.
        levels: Option<BTreeMap<u32, Section<LevelKeys>>>,
        /// The suites, by name.
        suites: IndexMap<String, SuiteSection>,
        /// Folders whose tests are run by the installed lit instead of by regress.
        hand_to_lit: Option<Vec<String>>,
    }
}

key_group! {
    LevelKeys {
        /// How long a test of this level should take.
        budget: Option<Written<Duration>>,
        /// The tests of this level, as globs from each suite's root.
        r#match: Option<Globs>,
    }
}

key_group! {
    SuiteKeys {
        /// The settings to start from, such as cvc5, llvm or csharp.
        preset: Option<String>,
        /// A folder with a lit configuration, relative to this file. It is read again on every run.
        lit: Option<String>,
        /// How tests say what they expect.
        format: Option<Format>,
        /// The suite's folder, relative to this file.
        root: Option<String>,
        /// The file that enables tests and gives their levels, relative to `root`.
        list: Option<String>,
        /// File names to try in the root when `list` is not given.
        find_list: Option<Vec<String>>,
        /// Different settings for some of the tests. Later entries win.
        overrides: Option<Vec<Section<OverrideKeys>>>,
    }
}

key_group! {
    OverrideKeys {
        /// The tests that it applies to, as globs from the suite's root.
        r#match: Option<Globs>,
    }
}

impl<Own: Entry> Entry for Section<Own> {
    fn update(&mut self, stronger: &Self) {
        self.own.update(&stronger.own);
        self.keys.update(&stronger.keys);
    }
}

impl<'de, Own: KeyGroup> Deserialize<'de> for Section<Own> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Section::default())
    }
}

impl<'de, Own: KeyGroup> Visitor<'de> for Section<Own> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("keys with their values")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let names = [Own::names(), Keys::names()].concat();
        let known = |name: &str| match names.iter().any(|known| known == name) {
            true => Ok(name.to_owned()),
            false => Err(format!(
                "unknown field `{name}`, expected one of `{}`",
                names.join("`, `")
            )),
        };
        while let Some(name) = map.next_key_seed(CheckedKey(known))? {
            self.own.read(&name, &mut map)?;
            self.keys.read(&name, &mut map)?;
        }
        Ok(self)
    }
}
