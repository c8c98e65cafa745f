//! Running a project's own script for generated checks.
//!
//! Such a script rewrites its argument in place. It gets a copy of the test, under the same name
//! and among links to the test's neighbours, so the test itself changes only by an ordinary edit.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use bstr::ByteSlice;
use itertools::Itertools;

use super::generators::Location;
use crate::command::{Command, Line, Script};
use crate::exec::is_executable;
use crate::failure::Failure;
use crate::formats::blessing::{Blessing, observe};
use crate::formats::refusal::Refusal;
use crate::outcome::Status;
use crate::paths::{extension, parent, relative};
use crate::plan::{Plan, Run, Step};
use crate::text::{Source, read_text};

/// The text that the script makes of the test.
pub fn run_script(
    blessing: &Blessing,
    source: &Source,
    location: &Location,
    args: &[String],
) -> Result<Vec<u8>, Refusal> {
    let (Location { script, project }, own) = (location, &blessing.plan.runs[0]);
    let scratch = parent(&blessing.test.scratch);
    let trouble = |error: io::Error| format!("cannot make a temporary copy of the test: {error}");
    let folder = tempfile::tempdir_in(scratch).map_err(trouble)?;
    let mirror = folder.path().join(project.file_name().unwrap_or_default());
    let copy = copy_among_links(source, project, &mirror).map_err(trouble)?;

    let python = (extension(script) == "py").then_some("python3".into());
    let words = python.into_iter().chain([script.into()]);
    let words = words.chain(args.iter().map(OsString::from));
    let line = Line::of_words(&words.chain([(&copy).into()]).collect_vec(), None);
    let variables = [
        ("PATH".into(), search_path(own)),
        // Python would otherwise leave its cache in the project.
        (
            "PYTHONPYCACHEPREFIX".into(),
            Some(scratch.join("python").into()),
        ),
    ];
    let run = Run {
        environment: own.environment.with(&variables),
        steps: vec![Step {
            script: Script::new(vec![line]),
            cwd: parent(&copy).to_owned(),
            ..own.steps[0].clone()
        }],
        skips: Vec::new(),
        ..own.clone()
    };
    let plan = Plan {
        runs: vec![run],
        ..Plan::default()
    };
    let verdict = observe(blessing.runner, &plan, true)?;
    let name = script.file_name().unwrap_or_default().display();
    if verdict.status != Status::Pass {
        // The copy will be gone before anybody could run the command again.
        let failure = verdict.first_failure().map(|it| Failure {
            rerun: None,
            ..it.clone()
        });
        return Err(Refusal::because_of(
            format!("{name} fails on it"),
            failure.as_ref(),
        ));
    }
    let text = read_text(&copy).map_err(trouble)?;
    Ok(text.replace(
        mirror.as_os_str().as_bytes(),
        project.as_os_str().as_bytes(),
    ))
}

/// The script calls by their bare names the programs that the suite substitutes with whole paths,
/// also as the arguments of other programs. A folder that is on `PATH` keeps its place, since
/// `/usr/bin` must not come before the build.
fn search_path(run: &Run) -> Option<OsString> {
    let lines = run.steps.iter().flat_map(|step| &step.script.lines);
    let words = lines.flat_map(Line::commands).flat_map(Command::invocation);
    let programs = words
        .map(PathBuf::from)
        .filter(|it| it.is_absolute() && is_executable(it));
    let usual = env::split_paths(run.environment.get("PATH").unwrap_or_default()).collect_vec();
    let folders = programs.map(|program| parent(&program).to_owned());
    let more = folders.filter(|folder| !usual.contains(folder)).unique();
    env::join_paths(more.chain(usual.clone())).ok()
}

/// Other files with the test's extension are tests, and often thousands, so only those that it names
/// get a link.
fn copy_among_links(test: &Source, project: &Path, mirror: &Path) -> io::Result<PathBuf> {
    let copy = mirror.join(relative(project, &test.path));
    fs::create_dir_all(parent(&copy))?;
    fs::write(&copy, &test.text)?;
    let words = test.text.split(|byte| b" \t\n/\"'<>=,".contains(byte));
    let named = words.filter(|word| word.ends_with(extension(&test.path).as_bytes()));
    let named = named.counts();
    for (own, mirrored) in std::iter::zip(test.path.ancestors(), copy.ancestors()) {
        if own == project {
            break;
        }
        for entry in fs::read_dir(parent(own))? {
            let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
            let is_other_test = path
                .extension()
                .is_some_and(|it| Some(it) == test.path.extension())
                && !named.contains_key(name.as_bytes());
            if path != own && !is_other_test {
                symlink(path, mirrored.with_file_name(name))?;
            }
        }
    }
    Ok(copy)
}
