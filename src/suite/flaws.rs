//! Mistakes in the settings that show without reading a test.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::config::Config;
use super::discover::{Test, is_included};
use super::key_error::KeyError;
use super::planner::Planner;
use crate::keys::KeyGroup;
use crate::paths::{parent, relative};

/// Looks at each distinct set of settings among some tests of one suite.
pub fn flaws(planner: &Planner, tests: &[&Test]) -> Vec<KeyError> {
    let (config, mut errors) = (planner.config, Vec::new());
    let by_settings = tests
        .iter()
        .into_group_map_by(|test| Arc::as_ptr(&planner.settings(test)));
    for tests in by_settings
        .into_values()
        .sorted_by_key(|tests| &tests[0].name)
    {
        let (suite, settings) = (&config.suites[tests[0].suite], planner.settings(tests[0]));
        for flaw in suite
            .format
            .flaws(&settings)
            .into_iter()
            .filter(|_| settings.skip().is_none())
        {
            if flaw.unless_alone && tests.iter().all(|test| is_alone(config, test)) {
                continue;
            }
            let layers = suite
                .scope(Some(&tests[0].relative))
                .0
                .into_iter()
                .map(|at| &suite.layers[at]);
            let giving =
                layers.filter(|layer| layer.keys.given().iter().any(|key| key == flaw.key));
            let mut path = giving
                .filter_map(|layer| layer.path.clone())
                .next_back()
                .unwrap_or_else(|| vec!["suites".to_owned(), suite.name.clone()]);
            path.push(flaw.key.to_owned());
            errors.push(KeyError {
                path,
                message: flaw.message,
            });
        }
    }
    errors
}

/// Whether no other test lies in the same folder.
fn is_alone(config: &Config, test: &Test) -> bool {
    let (suite, path) = (&config.suites[test.suite], test.path(config));
    let is_other_test = |file: PathBuf| {
        let is_test = match config.takes_any_named_file {
            true => file.extension() == path.extension(),
            false => is_included(suite, &relative(&suite.root, &file)),
        };
        is_test
            && file != path
            && file.is_file()
            && !file
                .file_name()
                .unwrap_or_default()
                .as_bytes()
                .starts_with(b".")
    };
    !fs::read_dir(parent(&path))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .any(is_other_test)
}
