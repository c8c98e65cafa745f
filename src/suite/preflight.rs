//! Stopping before the first test when a suite could test nothing.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::config::Config;
use super::discover::Test;
use super::layers::Suite;
use super::planner::{Planner, one_per_suite};
use crate::run::Group;

pub fn check_programs(planner: &Planner, tests: &[Test]) -> Result<()> {
    let firsts = one_per_suite(tests)
        .sorted_by_key(|test| test.suite)
        .collect_vec();
    if planner.config.options.binary.is_some() && firsts.len() > 1 {
        bail!(
            "--binary applies to one suite, but the selected tests are in {} suites; choose one with --suite",
            firsts.len()
        );
    }
    for test in firsts {
        let (settings, suite) = (planner.settings(test), &planner.config.suites[test.suite]);
        if settings.skip().is_some() {
            continue;
        }
        if let Some(setting) = suite.format.missing_setting(&settings) {
            bail!(
                "suite `{}` has nothing to run; give it {setting}",
                suite.name
            );
        }
        if let Some(problem) = planner
            .missing_program(test)
            .filter(|_| !settings.is_optional())
        {
            bail!(
                "suite `{}`: {problem}\nbuild or install it, name it with --binary, or mark the suite `optional: true`",
                suite.name
            );
        }
    }
    Ok(())
}

/// The `parallel` group of each test, for the scheduler. Empty when no suite has the key.
pub fn groups<'t>(
    planner: &Planner,
    tests: impl IntoIterator<Item = &'t Test>,
) -> Vec<Option<Group>> {
    let Config { suites, levels, .. } = planner.config;
    let mut layers = suites
        .iter()
        .flat_map(Suite::all_keys)
        .chain(levels.values().map(|level| &level.keys));
    if layers.all(|keys| keys.common.parallel.is_none()) {
        return Vec::new();
    }
    let group = |test| Some(planner.settings(test).keys.common.parallel.clone()?.value);
    tests.into_iter().map(group).collect()
}
