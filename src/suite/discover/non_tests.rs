//! Files that `include` matches and that are no tests: the companions of other tests, and files that
//! a rule ignores.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;

use super::selection::Found;
use super::test::Test;
use crate::exec::Workspace;
use crate::suite::config::Config;
use crate::suite::planner::Planner;

pub fn remove(config: &Config, found: &mut Found) {
    let workspace = std::cell::LazyCell::new(|| Workspace::planned(&config.home));
    for (index, suite) in config.suites.iter().enumerate() {
        let endings = suite
            .all_keys()
            .flat_map(|keys| suite.format.companion_endings(keys))
            .unique()
            .collect_vec();
        let may_ignore = suite.all_keys().any(|keys| suite.format.may_ignore(keys));
        let own = || {
            found
                .tests
                .iter()
                .chain(&found.unlisted)
                .filter(|test| test.suite == index)
        };
        let may_be_companion =
            own().any(|test| endings.iter().any(|ending| test.name.ends_with(ending)));
        if !may_ignore && !may_be_companion {
            continue;
        }
        let planner = Planner::new(config, &workspace);
        let companions_of = |test| {
            let files = planner.files_of(test);
            files[1..]
                .iter()
                .filter(|file| **file != files[0])
                .cloned()
                .collect_vec()
        };
        let companions: HashSet<PathBuf> = own()
            .filter(|_| may_be_companion)
            .flat_map(companions_of)
            .collect();
        let is_ignored = |test: &Test| {
            may_ignore
                && planner
                    .read(test)
                    .is_ok_and(|file| suite.format.ignores(&file))
        };
        for tests in [&mut found.tests, &mut found.unlisted] {
            tests.retain(|test| {
                test.suite != index || !companions.contains(&test.path(config)) && !is_ignored(test)
            });
        }
    }
}
