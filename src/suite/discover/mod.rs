//! Finding the tests, and choosing among them.

mod non_tests;
mod search;
mod selection;
mod shard;
mod test;
mod walk;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail};
pub use search::list_of;
pub use selection::{Found, Wanted};
pub use shard::Shard;
pub use test::{Test, level_of_folder};
pub use walk::{folder_filter, is_included, visible_files};

use crate::paths::shortened;
use crate::suite::Config;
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

/// Every test of one suite, whatever is selected.
pub fn whole_suite(config: &Config, index: usize) -> Result<Found> {
    let mut found = Found::default();
    search::add_suite(config, &[], index, &mut found)?;
    non_tests::remove(config, &mut found);
    Ok(found)
}

pub fn discover(config: &Config, wanted: &Wanted) -> Result<Found> {
    let mut found = Found::default();
    let mut claimed = HashSet::new();
    for index in 0..config.suites.len() {
        claimed.extend(search::add_suite(config, &config.paths, index, &mut found)?);
    }
    non_tests::remove(config, &mut found);
    if let Some(stray) = config.paths.iter().find(|path| !claimed.contains(path)) {
        let shown = shortened(&std::env::current_dir()?, stray);
        let problem = if stray.exists() {
            "is in no suite; check each suite's `root`, `include` and `exclude`"
        } else {
            "does not exist"
        };
        bail!("{} {problem}", visible_path(&shown));
    }

    let all = found.tests.len();
    found.tests.retain(|test| wanted.passes_filters(test));
    found.higher = found
        .tests
        .iter()
        .filter(|test| test.level > *wanted.levels.end())
        .count();
    let lowest = found.tests.iter().map(|test| test.level).min();
    found
        .tests
        .retain(|test| wanted.levels.contains(&test.level));
    found
        .unlisted
        .retain(|test| wanted.levels.contains(&test.level) && wanted.passes_filters(test));
    for tests in [&mut found.tests, &mut found.unlisted] {
        tests
            .sort_unstable_by(|a, b| (a.level, a.suite, &a.name).cmp(&(b.level, b.suite, &b.name)));
    }
    found.why_empty = match lowest {
        Some(lowest) => {
            format!(
                "no test is in the chosen levels; the lowest level with a test is {lowest}, so choose that or a higher one"
            )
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
