//! `--resume`: the results of an interrupted run count only if nothing has changed since.

use super::Target;
use std::collections::{BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::exec::with_libraries;
use crate::history::{History, PastInvocation};
use crate::outcome::Outcome;
use crate::report::merge::identity;
use crate::suite::{Planner, Test, Wanted, inputs_of, one_per_suite};
use crate::text::{visible, visible_path};

/// Stored with each pass.
#[derive(Serialize, Deserialize)]
pub struct Fingerprint {
    levels: (u32, u32),
    paths: Vec<String>,
    filter: Option<String>,
    settings: u64,
    tests: u64,
}

impl Fingerprint {
    pub fn new(planner: &Planner, wanted: &Wanted, target: &Target, tests: &[Test]) -> Fingerprint {
        let config = planner.config;
        let stamp = |path: &Path| {
            fs::metadata(path)
                .ok()
                .map(|file| (file.len(), file.mtime(), file.mtime_nsec()))
        };
        let mut files = DefaultHasher::new();
        for test in tests {
            (test.identity(config), test.level).hash(&mut files);
            planner
                .files_of(test)
                .iter()
                .for_each(|file| stamp(file).hash(&mut files));
        }

        let mut settings = DefaultHasher::new();
        (
            format!("{:?}", config.options),
            config.file.as_ref().and_then(|file| fs::read(file).ok()),
        )
            .hash(&mut settings);
        for test in one_per_suite(tests) {
            let own = planner.settings(test);
            (
                &own.args,
                &own.keys.recipe.run,
                binary_of(planner, test),
                std::env::var_os("PATH"),
                own.environment.get("LD_LIBRARY_PATH"),
            )
                .hash(&mut settings);
        }
        Fingerprint {
            levels: wanted.levels.clone().into_inner(),
            paths: target
                .paths
                .iter()
                .map(|path| path.to_string_lossy().into())
                .collect(),
            filter: wanted.filter.as_ref().map(ToString::to_string),
            settings: settings.finish(),
            tests: files.finish(),
        }
    }
}

pub struct Unfinished {
    pub pass: PastInvocation,
    fingerprint: Fingerprint,
}

/// The newest run that did not finish.
pub fn find(history: &History) -> Result<Unfinished> {
    let passes = history.passes()?;
    let pass = passes.into_iter().find(|pass| pass.done < pass.tests);
    let pass =
        pass.ok_or_else(|| anyhow!("there is no interrupted run to resume; leave out --resume"))?;
    let fingerprint = serde_json::from_str(&pass.resume)
        .context("that run cannot be resumed; leave out --resume")?;
    Ok(Unfinished { pass, fingerprint })
}

impl Unfinished {
    /// `given`, with the levels, paths and filter of the interrupted run.
    pub fn target(&self, given: &Target) -> Result<Target> {
        let Fingerprint {
            levels,
            paths,
            filter,
            ..
        } = &self.fingerprint;
        let filter = filter.as_deref().map(regex::Regex::new).transpose()?;
        let wanted = Wanted {
            levels: levels.0..=levels.1,
            filter,
            ..given.wanted.clone()
        };
        Ok(Target {
            paths: paths.iter().map(Into::into).collect(),
            wanted,
            at_default_level: false,
            ..given.clone()
        })
    }

    pub fn outcomes(
        &self,
        history: &History,
        now: &Fingerprint,
        planner: &Planner,
        tests: &[Test],
    ) -> Result<Vec<Outcome>> {
        let binaries = one_per_suite(tests).filter_map(|test| binary_of(planner, test));
        let programs: Vec<_> = self.pass.programs.iter().cloned().chain(binaries).collect();
        let binary = with_libraries(&programs, &library_path(planner, tests));
        let outcomes = history.outcomes(self.pass.id)?;
        let done: HashSet<_> = outcomes.iter().map(identity).collect();
        let inputs = inputs_of(
            planner,
            tests
                .iter()
                .filter(|test| done.contains(&test.identity(planner.config))),
        );
        let changed = |files: &BTreeSet<PathBuf>| {
            files
                .iter()
                .find(|file| has_changed(file, self.pass.started))
                .cloned()
        };
        let obstacle = if let Some(file) = &changed(&binary) {
            format!("{} has changed", visible_path(file))
        } else if now.settings != self.fingerprint.settings {
            "the settings or options differ".to_owned()
        } else if now.tests != self.fingerprint.tests {
            "the tests have changed, or different tests are selected".to_owned()
        } else if let Some(file) = &changed(&inputs) {
            format!("{} has changed", visible_path(file))
        } else {
            return Ok(outcomes);
        };
        bail!(
            "cannot resume `regress {}`: {obstacle}\nleave out --resume to start again",
            visible(&self.pass.command)
        )
    }
}

fn binary_of(planner: &Planner, test: &Test) -> Option<PathBuf> {
    let settings = planner.settings(test);
    settings
        .environment
        .find_program(&planner.format(test).program(&settings)?, &settings.home)
}

/// The folders in which the programs of these tests look for libraries.
pub fn library_path(planner: &Planner, tests: &[Test]) -> Vec<PathBuf> {
    let folders = |test| {
        Some(
            env::split_paths(planner.settings(test).environment.get("LD_LIBRARY_PATH")?)
                .collect_vec(),
        )
    };
    one_per_suite(tests).filter_map(folders).flatten().collect()
}

/// By the time of the last change to the file or its link, which no build tool can set back.
pub fn has_changed(file: &Path, since: SystemTime) -> bool {
    [fs::metadata(file), fs::symlink_metadata(file)]
        .into_iter()
        .any(|metadata| {
            let changed = |file: fs::Metadata| {
                SystemTime::UNIX_EPOCH
                    + Duration::new(file.ctime() as u64, file.ctime_nsec() as u32)
            };
            metadata.map_or(true, |file| changed(file) > since)
        })
}
