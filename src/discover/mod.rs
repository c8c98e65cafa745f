//! Finding the tests, and choosing among them.

mod search;
mod shard;
mod test;
mod walk;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use regex::Regex;

pub use search::list_of;
pub use shard::Shard;
pub use test::{Test, level_of_folder};
pub use walk::{is_included, visible_files};

use crate::config::Config;
use crate::paths::{name_of, shortened};
use crate::text::{counted, visible_path};

/// Whether some suite's globs call this file a test.
pub fn is_test(config: &Config, file: &Path) -> bool {
    let is_hidden = |path: &Path| {
        path.iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."))
    };
    config.suites.iter().any(|suite| {
        file.strip_prefix(&suite.root)
            .is_ok_and(|path| !is_hidden(path) && is_included(suite, path))
    })
}

/// Which of the tests under the configuration's paths are wanted.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub levels: std::ops::RangeInclusive<u32>,
    pub filter: Option<Regex>,
    pub filter_out: Option<Regex>,
    /// lit matches its filters against `suite :: test`.
    pub qualified_names: bool,
}

impl Wanted {
    pub const ALL: Wanted = Wanted {
        levels: 0..=u32::MAX,
        filter: None,
        filter_out: None,
        qualified_names: false,
    };

    fn passes_filters(&self, config: &Config, test: &Test) -> bool {
        let is_match = |regex: &Regex| match self.qualified_names {
            true => regex.is_match(&format!(
                "{} :: {}",
                config.suites[test.suite].name,
                name_of(&test.relative)
            )),
            false => regex.is_match(&test.name),
        };
        self.filter.as_ref().is_none_or(is_match) && !self.filter_out.as_ref().is_some_and(is_match)
    }
}

#[derive(Default)]
pub struct Found {
    /// By level, suite and name.
    pub tests: Vec<Test>,
    /// Files of the wanted levels that look like tests and are in no list.
    pub unlisted: Vec<Test>,
    /// Why there are no tests, when there are none.
    pub why_empty: String,
}

pub fn discover(config: &Config, wanted: &Wanted) -> Result<Found> {
    let mut found = Found::default();
    let mut claimed = HashSet::new();
    for index in 0..config.suites.len() {
        claimed.extend(search::add_suite(config, index, &mut found)?);
    }
    let is_handed = |path: &PathBuf| {
        config
            .handed_to_lit
            .iter()
            .any(|h| path.starts_with(h) || h.starts_with(path))
    };
    if let Some(stray) = config
        .paths
        .iter()
        .find(|path| !claimed.contains(path) && !is_handed(path))
    {
        let shown = shortened(&std::env::current_dir()?, stray);
        let problem = if stray.exists() {
            "is in no suite; check each suite's `root`, `include` and `exclude`"
        } else {
            "does not exist"
        };
        bail!("{} {problem}", visible_path(&shown));
    }

    let all = found.tests.len();
    found
        .tests
        .retain(|test| wanted.passes_filters(config, test));
    let lowest = found.tests.iter().map(|test| test.level).min();
    found
        .tests
        .retain(|test| wanted.levels.contains(&test.level));
    found
        .unlisted
        .retain(|test| wanted.levels.contains(&test.level) && wanted.passes_filters(config, test));
    for tests in [&mut found.tests, &mut found.unlisted] {
        tests
            .sort_unstable_by(|a, b| (a.level, a.suite, &a.name).cmp(&(b.level, b.suite, &b.name)));
    }
    found.why_empty = match lowest {
        Some(lowest) => {
            format!("no test is in the chosen levels; the lowest level with a test is {lowest}")
        }
        None if all > 0 => format!(
            "the filter matches none of {}; change --filter or TEST_REGEX",
            counted(all, "test")
        ),
        None if !found.unlisted.is_empty() => {
            "no file here is in the suite's list; name a file to run it anyway".into()
        }
        None => "no test was found; check each suite's `root` and `include` with `regress config`"
            .into(),
    };
    Ok(found)
}
