//! The shape of `levels.yaml`.

use std::collections::BTreeMap;
use std::time::Duration;

use indexmap::IndexMap;

use super::keys::{layered, with_shared_keys};
use super::values::Written;
use super::{Format, Globs, Keys};

/// Defines a struct with keys of its own, followed by the shared ones.
macro_rules! section {
    ($(#[$doc:meta])* $name:ident { $($own:tt)* } { $($(#[$about:meta])* $key:ident: $kind:ty,)* }) => {
        layered! { $(#[$doc])* $name { $($own)* $($(#[$about])* $key: $kind,)* } }

        impl $name {
            pub fn keys(&self) -> Keys {
                Keys { $($key: self.$key.clone(),)* }
            }
        }
    };
}

with_shared_keys!(section! {
    /// The configuration of regress.
    Document {
        /// The highest level that runs when the command line names no level and no path.
        default_level: Option<u32>,
        /// Settings by level. Levels 0 to 4 exist without it.
        levels: Option<BTreeMap<u32, LevelSection>>,
        /// The suites, by name.
        suites: IndexMap<String, SuiteSection>,
        /// Folders that are run by the installed lit, whose results join ours.
        hand_to_lit: Option<Vec<String>>,
    }
});

with_shared_keys!(section! {
    LevelSection {
        /// How long a test of this level should take.
        budget: Option<Written<Duration>>,
        /// The tests of this level, as globs from each suite's root.
        r#match: Option<Globs>,
    }
});

with_shared_keys!(section! {
    SuiteSection {
        /// The settings to start from: smtlib, cvc4, cvc5, lit, llvm or csharp.
        preset: Option<String>,
        /// How tests say what they expect.
        format: Option<Format>,
        /// The suite's folder, from this file.
        root: Option<String>,
        /// The file that enables tests and gives their levels, from the root.
        list: Option<String>,
        /// File names to try in the root when `list` is not given.
        find_list: Option<Vec<String>>,
        /// Other keys for some of the tests. Later ones win.
        overrides: Option<Vec<OverrideSection>>,
    }
});

with_shared_keys!(section! {
    OverrideSection {
        /// The tests that it applies to, as globs from the suite's root.
        r#match: Option<Globs>,
    }
});
