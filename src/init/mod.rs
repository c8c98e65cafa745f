//! `regress init`: a first `levels.yaml` for the tests that a folder already has.

mod from_lit;
mod left_out;
mod marks;
mod mirror;
mod new_config;
mod programs;
mod proof;
mod section;
mod suites;
mod survey;
mod trial;

use std::path::Path;

use anyhow::{Context, Result, bail};
use marks::Marks;
pub use new_config::Hints;
use new_config::NewConfig;
use suites::Group;
use survey::Tree;

use crate::edit::{create_file, replace_file};
use crate::exec::Workspace;
use crate::formats::Format;
use crate::run::Scheduler;
use crate::suite::{
    FILE_NAME, Options, Origin, Planner, Purpose, Test, Wanted, check_programs, discover,
    idle_keys, load, load_text, signs,
};
use crate::text::{counted, visible_path};

/// Writes the folder's `levels.yaml`, unless it has one.
pub fn init(folder: &Path, hints: &Hints) -> Result<NewConfig> {
    let path = folder.join(FILE_NAME);
    let name = visible_path(&path);
    if path.symlink_metadata().is_ok() {
        bail!("{name} already exists; remove it first if you want a new one");
    } else if !folder.is_dir() {
        bail!("{} is not a folder", visible_path(folder));
    }
    let (mut tree, mut new) = (Tree::read(folder, hints.extensions), NewConfig::default());
    let taken = from_lit::add_suites(&mut new, &tree, hints.options)?;
    tree.files
        .retain(|file| !taken.iter().any(|root| folder.join(file).starts_with(root)));
    let wants_inputs = !hints.commands.is_empty() || taken.is_empty();
    let (signs, mut scheduler) = (signs()?, Scheduler::new(hints.jobs)?);
    let marks = Marks::read(&tree, &signs, &mut scheduler)?;
    let binary = hints.options.binary.as_deref();
    let mut groups = suites::groups(&tree, &marks.formats(hints, wants_inputs)?, &signs, binary);
    if groups.is_empty() && new.names.is_empty() {
        groups.push(Group::empty(&signs, binary));
    }
    for group in &groups {
        // Beside plain inputs, the commands are for those and for tests in their language.
        let mut plain = groups
            .iter()
            .filter(|it| it.format == Format::PLAIN)
            .peekable();
        let takes_commands =
            plain.peek().is_none() || plain.any(|it| it.extensions == group.extensions);
        let commands = if takes_commands { hints.commands } else { &[] };
        section::add(
            &mut new,
            &marks,
            group,
            &Hints { commands, ..*hints },
            &mut scheduler,
        )?;
    }
    review(&tree, &mut new)?;

    let unwritten = || format!("cannot write {name}");
    let heading = "# `regress config` shows every setting, those of the presets too.";
    let text = format!("{heading}\n{}suites:\n{}", new.top, new.suites);
    create_file(&path, text.as_bytes()).with_context(unwritten)?;
    let with_typos = try_out(&path, &mut new, &mut scheduler)?;
    if with_typos > 0 {
        let advice = "`regress lint` lists the misspelt directives";
        let text = format!("{text}typos: warn  # {advice}; remove this once they are fixed\n");
        replace_file(&path, text.as_bytes()).with_context(unwritten)?;
        let tests = counted(with_typos, "test");
        new.found.push(format!(
            "`typos: warn` is set because of typos in {tests}; {advice}"
        ));
    }
    Ok(new)
}

/// Notes what the suites leave out. What a run would refuse is an error.
fn review(tree: &Tree, new: &mut NewConfig) -> Result<()> {
    let text = format!("{}suites:\n{}", new.top, new.suites);
    let config = load_text(&text, tree.folder, &Options::default())?;
    let (found, workspace) = (
        discover(&config, &Wanted::ALL)?,
        Workspace::planned(tree.folder),
    );
    let planner = Planner::new(&config, &workspace);
    if !found.tests.is_empty()
        && let Some(error) = idle_keys(&planner, &found.tests, Purpose::WholeSuite)?.first()
    {
        let advice = match error.path.last().is_some_and(|key| key == "golden") {
            true => {
                "\nFor new golden files, run `regress init` without --golden, and then set `golden` in levels.yaml."
            }
            false => "",
        };
        bail!(
            "no levels.yaml was written, because its `{}` would be an error: {}{advice}",
            error.path.join("."),
            error.message
        );
    }
    new.found
        .extend(left_out::notes(tree, &planner, &found.tests));
    Ok(())
}

/// Reads the tests as a run would, and returns the number that have a typo.
fn try_out(file: &Path, new: &mut NewConfig, scheduler: &mut Scheduler) -> Result<usize> {
    let config = load(&Origin::File(file.to_owned()), &[], &Options::default())?;
    let tests = discover(&config, &Wanted::ALL)?.tests;
    new.lowest_level = tests.first().map(|test| test.level);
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
