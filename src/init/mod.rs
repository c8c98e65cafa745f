//! `regress init`: a first `levels.yaml` for the tests that a folder already has.

mod from_lit;
mod new_config;
mod programs;
mod section;
mod suites;
mod survey;

use std::path::Path;

use anyhow::{Context, Result, bail};
pub use new_config::Hints;
use new_config::NewConfig;
use survey::Tree;

use crate::edit::{create_file, replace_file};
use crate::exec::Workspace;
use crate::run::Scheduler;
use crate::suite::{
    FILE_NAME, Options, Origin, Planner, Test, Wanted, check_programs, discover, load, signs,
};
use crate::text::{counted, visible_path};

/// Writes the folder's `levels.yaml`, unless it has one.
pub fn init(folder: &Path, hints: &Hints) -> Result<NewConfig> {
    let path = folder.join(FILE_NAME);
    let name = visible_path(&path);
    if path.symlink_metadata().is_ok() {
        bail!("{name} exists already, and is left as it is; remove it to write a new one");
    } else if !folder.is_dir() {
        bail!("{} is no folder", visible_path(folder));
    }
    let (mut tree, mut new) = (Tree::read(folder), NewConfig::default());
    let taken = from_lit::add_suites(&mut new, &tree, hints.options)?;
    tree.files
        .retain(|file| !taken.iter().any(|root| folder.join(file).starts_with(root)));
    let wants_inputs = hints.run.is_some() || taken.is_empty();
    let (signs, mut scheduler) = (signs()?, Scheduler::new(hints.jobs)?);
    for group in suites::find(&tree, &signs, hints, wants_inputs, &mut scheduler)? {
        section::add(&mut new, &tree, &group, hints);
    }
    if new.names.is_empty() {
        bail!(
            "this folder holds nothing that looks like a test; run `regress init` where the tests are"
        );
    }

    let unwritten = || format!("cannot write {name}");
    let heading = "# `regress config` shows every setting, those of the presets too.";
    let text = format!("{heading}\n{}suites:\n{}", new.top, new.suites);
    create_file(&path, text.as_bytes()).with_context(unwritten)?;
    let with_typos = try_out(&path, &mut new, &mut scheduler)?;
    if with_typos > 0 {
        let advice = "`regress lint` lists the misspelt directives";
        let text = format!("{text}typos: warn  # {advice}; remove this once they are mended\n");
        replace_file(&path, text.as_bytes()).with_context(unwritten)?;
        let tests = counted(with_typos, "test");
        new.found.push(format!(
            "`typos: warn` is set for the sake of {tests}; {advice}"
        ));
    }
    Ok(new)
}

/// Reads the tests as a run would, and returns the number that have a typo.
fn try_out(file: &Path, new: &mut NewConfig, scheduler: &mut Scheduler) -> Result<usize> {
    let config = load(&Origin::File(file.to_owned()), &[], &Options::default())?;
    let tests = discover(&config, &Wanted::ALL)?.tests;
    new.lowest_level = tests.first().map_or(0, |test| test.level);
    let workspace = Workspace::planned(&config.home);
    let planner = Planner::new(&config, &workspace);
    if let Some(problem) = check_programs(&planner, &tests)
        .err()
        .filter(|_| new.to_do.is_empty())
    {
        new.found
            .extend(problem.to_string().lines().map(str::to_owned));
    }
    let has_typo = |test: &Test| {
        let plan = planner.plan(test);
        plan.error.is_none() && !plan.typos.is_empty()
    };
    Ok(scheduler
        .map(&tests, has_typo)?
        .into_iter()
        .filter(|&has| has)
        .count())
}
