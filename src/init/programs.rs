//! Guessing the program under test. Paths start at the project's folder.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::survey::Tree;
use crate::exec::is_executable;
use crate::paths::{name_of, shortened};

/// Executable, and no product of the build.
const BUILD_SCRIPTS: [&str; 3] = ["configure", "gradlew", "libtool"];

/// A program as `levels.yaml` names it.
pub fn word(tree: &Tree, program: &Path) -> String {
    let short = shortened(tree.folder, program);
    let dot = if program.is_absolute() && short.is_relative() {
        "./"
    } else {
        ""
    };
    format!("{dot}{}", name_of(&short))
}

/// The folders in which the project keeps programs of its own.
pub fn folders(tree: &Tree) -> Vec<PathBuf> {
    let in_builds = tree.build_folders.iter().flat_map(|build| {
        [
            build.join("bin"),
            build.clone(),
            build.join("debug"),
            build.join("release"),
        ]
    });
    let folders = in_builds.chain(["bin".into()]);
    folders
        .filter(|folder| programs_in(&tree.folder.join(folder)).next().is_some())
        .collect()
}

/// One of these programs. The project's own build outranks an installed one.
pub fn named(tree: &Tree, names: &[String]) -> Option<String> {
    let built = built(tree).find(|program| names.iter().any(|name| program.ends_with(name)));
    let installed = || {
        names
            .iter()
            .find(|name| which::which(name).is_ok())
            .cloned()
    };
    built.map(|program| word(tree, &program)).or_else(installed)
}

/// The project's program, if it has just one.
pub fn only(tree: &Tree) -> Option<String> {
    Some(word(tree, &built(tree).exactly_one().ok()?))
}

fn built(tree: &Tree) -> impl Iterator<Item = PathBuf> {
    let folders = folders(tree).into_iter().chain([PathBuf::new()]);
    folders.flat_map(|folder| programs_in(&tree.folder.join(folder)))
}

fn programs_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let is_script = |file: &Path| BUILD_SCRIPTS.iter().any(|name| file.ends_with(name));
    files.filter(move |file| file.extension().is_none() && is_executable(file) && !is_script(file))
}
