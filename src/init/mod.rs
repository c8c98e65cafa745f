//! `regress init`: a first `levels.yaml` for the tests that a folder already has.

mod from_lit;
mod programs;
mod section;
mod suites;
mod survey;

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::config::{self, Choices, FILE_NAME, Origin};
use crate::discover::{Test, Wanted, discover};
use crate::run::{Engine, in_parallel};
use crate::text::{counted, visible_path};
use crate::workspace::Workspace;
use survey::Tree;

pub struct Hints<'a> {
    pub run: Option<&'a str>,
    pub choices: &'a Choices,
    pub jobs: usize,
}

#[derive(Default)]
pub struct Draft {
    /// The keys above `suites`, and the suites, as YAML.
    top: String,
    suites: String,
    names: Vec<String>,
    /// What was recognised, one line each.
    pub found: Vec<String>,
    /// The keys that the user must fill in before the first run.
    pub to_do: Vec<String>,
    pub lowest_level: u32,
}

/// Writes the folder's `levels.yaml`, unless it has one.
pub fn init(folder: &Path, hints: &Hints) -> Result<Draft> {
    let path = folder.join(FILE_NAME);
    let name = visible_path(&path);
    if path.symlink_metadata().is_ok() {
        bail!("{name} exists already, and is left as it is; remove it to write a new one");
    } else if !folder.is_dir() {
        bail!("{} is no folder", visible_path(folder));
    }
    let (mut tree, mut draft) = (Tree::read(folder), Draft::default());
    let taken = from_lit::add_suites(&mut draft, &tree, hints.choices)?;
    tree.files
        .retain(|file| !taken.iter().any(|root| folder.join(file).starts_with(root)));
    let wants_inputs = hints.run.is_some() || taken.is_empty();
    let signs = config::signs()?;
    for group in suites::find(&tree, &signs, hints, wants_inputs) {
        section::add(&mut draft, &tree, &group, hints);
    }
    if draft.names.is_empty() {
        bail!(
            "this folder holds nothing that looks like a test; run `regress init` where the tests are"
        );
    }

    let unwritten = || format!("cannot write {name}");
    let mut file = File::create_new(&path).with_context(unwritten)?;
    let heading = "# `regress config` shows every setting, those of the presets too.";
    write!(file, "{heading}\n{}suites:\n{}", draft.top, draft.suites).with_context(unwritten)?;
    let with_typos = try_out(&path, &mut draft, hints.jobs)?;
    if with_typos > 0 {
        let advice = "`regress lint` lists the misspelt directives";
        writeln!(
            file,
            "typos: warn  # {advice}; remove this once they are mended"
        )
        .with_context(unwritten)?;
        let tests = counted(with_typos, "test");
        draft.found.push(format!(
            "`typos: warn` is set for the sake of {tests}; {advice}"
        ));
    }
    Ok(draft)
}

/// Reads the tests as a run would, and returns the number that have a typo.
fn try_out(file: &Path, draft: &mut Draft, jobs: usize) -> Result<usize> {
    let config = config::load(&Origin::File(file.to_owned()), &[], &Choices::default())?;
    let tests = discover(&config, &Wanted::ALL)?.tests;
    draft.lowest_level = tests.first().map_or(0, |test| test.level);
    let workspace = Workspace::planned(&config.home);
    let engine = Engine::new(&config, &workspace);
    if let Some(problem) = engine
        .check_programs(&tests)
        .err()
        .filter(|_| draft.to_do.is_empty())
    {
        draft
            .found
            .extend(problem.to_string().lines().map(str::to_owned));
    }
    let has_typo = |test: &Test| engine.plan(test).is_ok_and(|plan| !plan.typos.is_empty());
    Ok(in_parallel(&tests, jobs, has_typo)
        .into_iter()
        .filter(|&has| has)
        .count())
}
