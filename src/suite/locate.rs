//! Finding the configuration by walking upward.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::command::quote;
use crate::formats::lit::bridge::{Bridge, LIT_FILES};
use crate::formats::lit::installed::BUILD_LAUNCHERS;

pub const FILE_NAME: &str = "levels.yaml";

pub fn is_lit_file(file: &Path) -> bool {
    LIT_FILES.iter().any(|name| file.ends_with(name))
}

pub fn is_in_lit_suite(folder: &Path) -> bool {
    !matches!(nearest(LIT_FILES, folder, folder), Ok(None))
}

/// The nearest file with one of `names`, at or above `start`.
///
/// A configuration runs commands, and anybody may put one in a folder such as `/tmp`. So it must
/// be ours or root's, unless it lies in a folder that the user chose and belongs to that folder's
/// owner, as in a checkout that is mounted into a container.
pub fn nearest(names: &[&str], start: &Path, cwd: &Path) -> Result<Option<PathBuf>> {
    let mut candidates = start
        .ancestors()
        .flat_map(|folder| names.iter().map(|name| folder.join(name)));
    let Some(file) = candidates.find(|file| file.exists()) else {
        return Ok(None);
    };
    let folder = file.parent().unwrap_or(start);
    let chosen_owner = fs::metadata(folder)
        .ok()
        .filter(|_| folder == start || folder == cwd);
    let trusted = [
        Some(0),
        Some(rustix::process::geteuid().as_raw()),
        chosen_owner.map(|m| m.uid()),
    ];
    for metadata in [fs::symlink_metadata(&file)?, fs::metadata(&file)?] {
        if !trusted.contains(&Some(metadata.uid())) {
            let file = quote(&file);
            bail!(
                "{file} belongs to another user, so it is not used\nif you trust it, pass --config {file}"
            );
        }
    }
    Ok(Some(file))
}

/// lit would run the nearest configuration of each path, whoever owns it.
pub fn refuse_foreign_lit_files(paths: &[PathBuf], cwd: &Path) -> Result<()> {
    paths
        .iter()
        .try_for_each(|path| nearest(LIT_FILES, path, cwd).map(drop))
}

/// The installed lit. A build's own comes first, since it knows where each source folder is built.
pub fn lit_for(paths: &[PathBuf]) -> Result<Bridge> {
    let cwd = std::env::current_dir()?;
    let starts = paths.iter().take(1).chain([&cwd]);
    let find = |name, start| nearest(&[name], start, &cwd).ok()?;
    let launcher = BUILD_LAUNCHERS
        .iter()
        .find_map(|name| starts.clone().find_map(|start| find(name, start)));
    Bridge::new(launcher)
}

/// The folder whose `.regress/` belongs to the current folder, without reading any configuration.
pub fn home_of(file: Option<&Path>) -> Result<PathBuf> {
    let cwd = std::env::current_dir()?;
    let file = match file {
        Some(file) => Some(crate::paths::anchored(&cwd, file)),
        None if cwd.join(".regress").is_dir() => None,
        None => nearest(&[FILE_NAME], &cwd, &cwd)?.or(nearest(LIT_FILES, &cwd, &cwd)?),
    };
    Ok(file
        .and_then(|file| Some(file.parent()?.to_owned()))
        .unwrap_or(cwd))
}
