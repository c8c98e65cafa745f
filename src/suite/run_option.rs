//! The suite that `--run` makes of some files, when there is no configuration.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::discover::visible_files;
use crate::formats::{GOLDEN_ENDINGS, GoldenSearch, Keys};
use crate::keys::Globs;
use crate::paths::{extension, parent};

/// Every file is a test, but for the golden files, which are found as `init` finds them.
pub fn keys_for_inputs(cwd: &Path, paths: &[PathBuf]) -> Keys {
    let (folders, files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| path.is_dir());
    let inputs = folders
        .iter()
        .flat_map(|folder| visible_files(folder))
        .chain(files)
        .collect_vec();
    let homes = inputs
        .iter()
        .map(|input| parent(input))
        .unique()
        .collect_vec();
    let entries = |folder: &Path| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
    };
    // Golden files may also lie in a folder below or beside the inputs, within the current one.
    let above = homes
        .iter()
        .map(|home| parent(home))
        .filter(|above| above.starts_with(cwd));
    let near = homes
        .iter()
        .copied()
        .chain(above)
        .unique()
        .flat_map(entries)
        .filter(|path| path.is_dir());
    let searched = homes.iter().map(PathBuf::from).chain(near).unique();
    let search = GoldenSearch::new(
        "/".as_ref(),
        &searched.flat_map(|folder| entries(&folder)).collect_vec(),
    );

    let is_input = |file: &&PathBuf| !GOLDEN_ENDINGS.contains(&extension(file));
    let counts = inputs
        .iter()
        .filter(is_input)
        .filter_map(|input| search.template_for(input))
        .counts();
    let golden = counts
        .into_iter()
        .map(|(template, count)| (count, template))
        .max()
        .map(|(_, template)| template);
    let ending = golden
        .as_deref()
        .map_or("expected", |template| extension(template.as_ref()));
    let mut keys = Keys::default();
    keys.common.include = Globs::new(["**/*"]).ok();
    keys.common.exclude = Globs::new([format!("**/*.{ending}")]).ok();
    keys.recipe.golden = golden;
    keys
}
