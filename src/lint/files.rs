//! Siblings and golden files whose test has gone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;

use super::Finding;
use crate::config::{Format, Suite};
use crate::discover::{Found, Test, visible_files};
use crate::formats::directives::sibling_of;
use crate::paths::{name_of, relative};
use crate::run::Engine;

pub fn orphans(engine: &Engine, found: &Found) -> Result<Vec<Finding>> {
    let config = engine.config;
    let mut findings = Vec::new();
    let suites: HashSet<usize> = found.tests.iter().map(|test| test.suite).collect();
    let files = |suite: &Suite| visible_files(&suite.root).collect::<Vec<_>>();
    for index in suites {
        let (suite, endings) = (&config.suites[index], endings(&config.suites[index]));
        let is_candidate = |file: &PathBuf| {
            endings
                .iter()
                .any(|ending| file.as_os_str().as_encoded_bytes().ends_with_str(ending))
                && (config.paths.is_empty()
                    || config.paths.iter().any(|path| file.starts_with(path)))
                && !crate::discover::is_test(config, file)
        };
        let candidates: Vec<PathBuf> = if endings.is_empty() {
            Vec::new()
        } else {
            files(suite).into_iter().filter(is_candidate).collect()
        };
        if candidates.is_empty() {
            continue;
        }
        // A disabled or excluded test, or one of another suite, still owns its files.
        let mut owned = HashSet::new();
        for (index, suite) in config.suites.iter().enumerate() {
            for file in files(suite) {
                let path = file.strip_prefix(&suite.root)?;
                let would_be_test = suite
                    .get(&suite.scope(Some(path)), |keys| &keys.include)
                    .is_some_and(|globs| globs.is_match(path));
                if would_be_test || suite.format == Format::Directives {
                    owned.extend(engine.companions(&Test::new(
                        config,
                        index,
                        path.to_owned(),
                        None,
                    )));
                }
            }
        }
        let orphans = candidates.iter().filter(|file| !owned.contains(*file));
        findings.extend(orphans.map(|file| {
            Finding::about_file(
                &name_of(&relative(&config.base, file)),
                "no test has this file for its expectations",
            )
        }));
    }
    Ok(findings)
}

/// How the names of a suite's sibling or golden files end.
fn endings(suite: &Suite) -> Vec<String> {
    if suite.format == Format::Directives {
        return vec![name_of(&sibling_of(Path::new("")))];
    }
    let whole = suite.keys(&suite.scope(None), None);
    let layers = [&whole]
        .into_iter()
        .chain(suite.overrides().map(|(_, keys)| keys));
    let templates = layers.flat_map(|keys| {
        keys.golden.iter().chain(
            keys.checks
                .iter()
                .flatten()
                .filter_map(|check| check.golden.as_ref()),
        )
    });
    let ending = |template: &String| {
        let after = template.rsplit_once('%')?.1;
        let fixed = after
            .strip_prefix('{')
            .map_or(after.get(1..), |rest| Some(rest.split_once('}')?.1))?;
        (!fixed.is_empty()).then(|| fixed.to_owned())
    };
    templates.filter_map(ending).collect()
}
