//! Suites that a lit configuration describes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::new_config::NewConfig;
use super::survey::Tree;
use crate::formats::lit::bridge::{Described, Question};
use crate::paths::{name_of, relative};
use crate::suite::{Document, Options, SuiteSection, lit_for};
use crate::text::counted;

/// Returns the folders whose tests are thereby taken care of.
pub fn add_suites(new: &mut NewConfig, tree: &Tree, options: &Options) -> Result<Vec<PathBuf>> {
    let folders = tree
        .lit_folders
        .iter()
        .map(|it| tree.folder.join(it))
        .collect_vec();
    if folders.is_empty() {
        return Ok(Vec::new());
    }
    let question = Question {
        paths: &folders,
        params: &options.lit_params,
        ..Question::default()
    };
    match lit_for(&folders)?.ask(&question) {
        Ok(answer) => add_document(new, tree.folder, document_of(answer.suites)),
        Err(error) if folders == [tree.folder] => Err(error),
        // It may be waiting for a build, and the RUN lines speak for themselves.
        Err(_) => {
            let shown = name_of(&tree.lit_folders[0]);
            let note = format!("lit cannot read the configuration in {shown}, so it is not used");
            new.found.push(note);
            Ok(Vec::new())
        }
    }
}

fn document_of(suites: Vec<Described<SuiteSection>>) -> Document {
    let mut document = Document::default();
    for mut suite in suites {
        for folder in &suite.handed_folders {
            document
                .own
                .hand_to_lit
                .get_or_insert_default()
                .push(name_of(folder));
        }
        while document.own.suites.contains_key(&suite.name) {
            suite.name.push('+');
        }
        if !suite.is_all_handed {
            document.own.suites.insert(suite.name, suite.section);
        }
    }
    document
}

fn add_document(
    new: &mut NewConfig,
    folder: &Path,
    mut document: Document,
) -> Result<Vec<PathBuf>> {
    let mut taken = Vec::new();
    let roots = document.own.suites.values_mut().flat_map(|suite| {
        suite
            .own
            .root
            .iter_mut()
            .chain(&mut suite.keys.lit.exec_root)
    });
    for path in roots.chain(document.own.hand_to_lit.iter_mut().flatten()) {
        taken.push(PathBuf::from(&path));
        *path = name_of(&relative(folder, Path::new(path)));
    }
    let suites = std::mem::take(&mut document.own.suites);
    new.names.extend(suites.keys().cloned());
    new.suites += "  # From the lit configuration, which is no longer read.\n  \
                     # The features, substitutions and paths are those of this build.\n";
    let (suites_text, top) = (
        serde_yaml::to_string(&suites)?,
        serde_yaml::to_string(&document)?,
    );
    new.suites
        .extend(suites_text.lines().map(|line| format!("  {line}\n")));
    let top = top
        .lines()
        .filter(|line| !["{}", "suites: {}"].contains(line));
    new.top.extend(top.map(|line| format!("{line}\n")));

    new.found.push(format!(
        "a lit configuration with {}",
        counted(suites.len(), "suite")
    ));
    let note = "its features are those of this build; if the build changes, delete levels.yaml and run `regress init` again";
    new.found.push(note.to_owned());
    for handed in document.own.hand_to_lit.iter().flatten() {
        new.found.push(format!(
            "{handed} has a format that only lit runs, and still needs Python"
        ));
    }
    Ok(taken)
}
