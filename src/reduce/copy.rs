//! Copies of a test to try candidates in. Each is planned once, from the original text, so that a
//! cut can never change a command.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use itertools::Itertools;

use super::cuts;
use super::expectations::without_lines;
use super::failing::Failing;
use crate::command::Inversion;
use crate::formats::TestFile;
use crate::paths::parent;
use crate::plan::{Input, Plan, Run};
use crate::report::{Diagnosis, diagnose};
use crate::run::{Policy, Runner};
use crate::suite::{Planner, Test};
use crate::text::{Source, read_text};

#[derive(Clone)]
pub struct Original<'a> {
    pub planner: &'a Planner<'a>,
    pub test: &'a Test,
    pub path: PathBuf,
    pub text: Vec<u8>,
    /// The run that fails, and how long it takes.
    pub run: Run,
    time: Duration,
    wrong_answer: Option<String>,
    /// Holds the copies.
    folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Start {
    /// Through the fork server, with a short time limit, and without LLVM's slow crash report.
    Quick,
    /// As the user would start it.
    Normal,
}

pub struct WorkingCopy {
    path: PathBuf,
    quick: Plan,
    normal: Plan,
}

impl<'a> Original<'a> {
    pub fn new(planner: &'a Planner, failing: &Failing<'a>, folder: PathBuf) -> io::Result<Self> {
        let path = failing.test.path(planner.config);
        Ok(Original {
            text: read_text(&path)?,
            planner,
            test: failing.test,
            path,
            run: failing.run.clone(),
            time: Duration::from_secs_f64(failing.result.seconds),
            wrong_answer: failing.wrong_answer(),
            folder,
        })
    }

    /// The test without the directives that only its other commands need, if it has any. The checks
    /// of those commands would stop holding as the file shrinks.
    pub fn with_only_line(&self, line: usize) -> Option<Self> {
        let run = self.run_of(&self.path, self.text.clone(), 0)?;
        let kept = [vec![commands(&run).get(line)?.clone()], settings(&run)].concat();
        let (needed, mut unneeded) = (self.lines_that_give(&kept), self.directives());
        unneeded.retain(|line| !needed.contains(line));
        let text = without_lines(&self.text, &unneeded);
        (!unneeded.is_empty()).then(|| Original {
            text,
            ..self.clone()
        })
    }

    /// Copies would share an output folder, and whatever `parallel` guards.
    pub fn most_at_once(&self, jobs: usize) -> usize {
        let writes_there = |folder: &PathBuf| {
            commands(&self.run)
                .iter()
                .any(|line| line.contains_str(folder.as_os_str().as_bytes()))
        };
        let is_guarded = self
            .planner
            .settings(self.test)
            .keys
            .common
            .parallel
            .is_some();
        if is_guarded || self.run.output_folder.iter().any(writes_there) {
            1
        } else {
            jobs
        }
    }

    /// The test's neighbours are linked beside it. Those named after it may be written to, so they
    /// are copied.
    pub fn copy(&self, number: usize) -> Result<WorkingCopy> {
        let (folder, name) = (
            self.folder.join(number.to_string()),
            self.path.file_name().unwrap_or_default(),
        );
        _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder)?;
        for entry in fs::read_dir(parent(&self.path))? {
            let entry = entry?;
            let (neighbour, copy) = (entry.path(), folder.join(entry.file_name()));
            if entry.file_name() == name {
                continue;
            } else if neighbour.file_prefix() == self.path.file_prefix() && neighbour.is_file() {
                fs::copy(&neighbour, &copy)?;
            } else {
                symlink(&neighbour, &copy)?;
            }
        }
        let path = folder.join(name);
        fs::write(&path, &self.text)?;
        // A test may be a script that runs itself.
        fs::set_permissions(&path, fs::Permissions::from_mode(0o700))?;
        let mut run = self
            .run_of(&path, self.text.clone(), number)
            .context("this test cannot be reduced, because its commands depend on its folder")?;
        for against in run.steps.iter_mut().filter_map(|it| it.against.as_mut()) {
            against.only_after = self.wrong_answer.clone();
        }
        // A cut may well make a loop endless, or a problem hard.
        let plan = |mut run: Run, limit: Duration| {
            run.timeout = Some(run.timeout.map_or(limit, |own| own.min(limit)));
            Plan {
                runs: vec![run],
                ..Plan::default()
            }
        };
        let variables = Inversion::CRASH_VARIABLES.map(|name| (name.into(), "1".into()));
        let quick = Run {
            environment: run.environment.with_late(&variables),
            ..run.clone()
        };
        Ok(WorkingCopy {
            path,
            quick: plan(quick, self.time * 3 + Duration::from_millis(250)),
            normal: plan(run, self.time * 5 + Duration::from_secs(2)),
        })
    }

    /// The fewest lines that still give the failing run its commands and settings.
    pub fn directives(&self) -> Vec<Vec<u8>> {
        self.lines_that_give(&self.given_by(&self.text).unwrap_or_default())
    }

    /// Nothing is run to find them.
    fn lines_that_give(&self, wanted: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let is_enough = |text: &[u8]| {
            self.given_by(text)
                .is_some_and(|given| wanted.iter().all(|it| given.contains(it)))
        };
        let fewest = cuts::fewest_lines(self.text.clone(), &is_enough);
        fewest.lines().map(<[u8]>::to_vec).collect()
    }

    fn given_by(&self, text: &[u8]) -> Option<Vec<Vec<u8>>> {
        let run = self.run_of(&self.path, text.to_vec(), 0)?;
        Some([commands(&run), settings(&run)].concat())
    }

    fn run_of(&self, path: &Path, text: Vec<u8>, number: usize) -> Option<Run> {
        let file = TestFile {
            scratch: self.folder.join(format!("scratch-{number}")),
            ..self
                .planner
                .with_source(self.test, Source::new(path, &self.test.name, text))
        };
        let plan = self.planner.format(self.test).plan_of(&file);
        let is_sound = plan.errors().is_empty();
        let mut runs = plan.runs.into_iter().filter(|_| is_sound);
        runs.find(|run| (&run.tester, &run.args) == (&self.run.tester, &self.run.args))
    }
}

impl WorkingCopy {
    pub fn try_text(
        &self,
        runner: &Runner,
        text: &[u8],
        start: Start,
    ) -> io::Result<Option<Diagnosis>> {
        fs::write(&self.path, text)?;
        let plan = match start {
            Start::Quick => &self.quick,
            Start::Normal => &self.normal,
        };
        let policy = Policy {
            trusts_forks: true,
            starts_normally: start == Start::Normal,
            ..Policy::default()
        };
        let verdict = runner
            .verdict(plan, policy)
            .ok_or(io::ErrorKind::Interrupted)?;
        runner.discard_scratch(&plan.runs[0]);
        Ok(diagnose(&verdict.runs[0], &plan.runs[0].options))
    }
}

/// What a failure depends on besides the commands: the time limit, the input and the scrubber.
fn settings(run: &Run) -> Vec<Vec<u8>> {
    let mut all = vec![format!("{:?}", run.timeout).into_bytes()];
    for step in &run.steps {
        if let Some(Input::Text(text)) = &step.stdin {
            all.push(text.clone());
        }
        let scrubber = step.against.iter().flat_map(|it| &it.scrubber);
        all.extend(
            scrubber
                .flat_map(|it| &it.lines)
                .map(|line| line.text.clone()),
        );
    }
    all
}

fn commands(run: &Run) -> Vec<Vec<u8>> {
    let lines = run.steps.iter().flat_map(|step| &step.script.lines);
    lines.map(|line| line.text.clone()).collect_vec()
}
