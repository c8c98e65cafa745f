//! Suites that a lit configuration describes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::Draft;
use super::survey::Tree;
use crate::config::{Choices, Document, lit};
use crate::paths::{name_of, relative};
use crate::text::counted;

/// Returns the folders whose tests are thereby taken care of.
pub fn add_suites(draft: &mut Draft, tree: &Tree, choices: &Choices) -> Result<Vec<PathBuf>> {
    let folders = tree
        .lit_folders
        .iter()
        .map(|it| tree.folder.join(it))
        .collect_vec();
    if folders.is_empty() {
        return Ok(Vec::new());
    }
    match lit::ask(&folders, choices) {
        Ok(answer) => add_document(draft, tree.folder, answer.document),
        Err(error) if folders == [tree.folder] => Err(error),
        // It may be waiting for a build, and the RUN lines speak for themselves.
        Err(_) => {
            let shown = name_of(&tree.lit_folders[0]);
            let note = format!("lit cannot read the configuration in {shown}, so it is not used");
            draft.found.push(note);
            Ok(Vec::new())
        }
    }
}

fn add_document(draft: &mut Draft, folder: &Path, mut document: Document) -> Result<Vec<PathBuf>> {
    let mut taken = Vec::new();
    let roots = document
        .suites
        .values_mut()
        .filter_map(|suite| suite.root.as_mut());
    for path in roots.chain(document.hand_to_lit.iter_mut().flatten()) {
        taken.push(PathBuf::from(&path));
        *path = name_of(&relative(folder, Path::new(path)));
    }
    let suites = std::mem::take(&mut document.suites);
    draft.names.extend(suites.keys().cloned());
    draft.suites += "  # From the lit configuration, which is no longer read.\n  \
                     # The features, substitutions and paths are those of this build.\n";
    let (suites_text, top) = (
        serde_yaml::to_string(&suites)?,
        serde_yaml::to_string(&document)?,
    );
    draft
        .suites
        .extend(suites_text.lines().map(|line| format!("  {line}\n")));
    let top = top
        .lines()
        .filter(|line| !["{}", "suites: {}"].contains(line));
    draft.top.extend(top.map(|line| format!("{line}\n")));

    draft.found.push(format!(
        "a lit configuration with {}",
        counted(suites.len(), "suite")
    ));
    let note =
        "its features are those of this build; after a change to the build, write the file anew";
    draft.found.push(note.to_owned());
    for handed in document.hand_to_lit.iter().flatten() {
        draft.found.push(format!(
            "{handed} has a format that only lit runs, and still needs Python"
        ));
    }
    Ok(taken)
}
