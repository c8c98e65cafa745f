//! Siblings and golden files whose test has gone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Finding;
use crate::config::{Format, Suite};
use crate::discover::{Test, is_test, visible_files};
use crate::formats::directives::sibling_of;
use crate::paths::{name_of, relative};
use crate::run::Engine;

/// Files of the project that may well end like a golden file.
const NOT_GOLDEN: [&str; 4] = ["README", "LICENSE", "CMakeLists", "requirements"];

pub fn orphans(engine: &Engine) -> Vec<Finding> {
    let config = engine.config;
    let is_wanted = |file: &Path| {
        let is_selected =
            config.paths.is_empty() || config.paths.iter().any(|it| file.starts_with(it));
        let is_known = NOT_GOLDEN
            .iter()
            .any(|name| file.file_stem() == Some(name.as_ref()));
        let is_list = config
            .suites
            .iter()
            .any(|suite| suite.list.as_deref() == Some(file));
        is_selected && !is_known && !is_list && !is_test(config, file)
    };
    let (mut candidates, mut owned) = (Vec::new(), HashSet::new());
    for (index, suite) in config.suites.iter().enumerate() {
        let endings = endings(suite);
        if endings.is_empty() {
            continue;
        }
        for file in visible_files(&suite.root) {
            owned.extend(companions(engine, index, &file));
            let name = file.as_os_str().as_encoded_bytes();
            if endings.iter().any(|ending| name.ends_with_str(ending)) && is_wanted(&file) {
                candidates.push(file);
            }
        }
    }
    let finding = |file: &PathBuf| {
        let name = name_of(&relative(&config.base, file));
        Finding::about_file(&name, "no test has this file for its expectations")
    };
    candidates
        .iter()
        .filter(|file| !owned.contains(*file))
        .map(finding)
        .collect()
}

/// A test that is disabled or excluded still owns its files.
fn companions(engine: &Engine, index: usize, file: &Path) -> Vec<PathBuf> {
    let suite = &engine.config.suites[index];
    let path = relative(&suite.root, file);
    let include = suite.get(&suite.scope(Some(&path)), |keys| &keys.include);
    if suite.format == Format::Directives {
        vec![sibling_of(file)]
    } else if include.is_none_or(|globs| globs.is_match(&path)) {
        let mut files = engine.companions(&Test::new(engine.config, index, path, None));
        files.retain(|companion| companion != file);
        files
    } else {
        Vec::new()
    }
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
