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
use crate::formats::TestFile;
use crate::paths::parent;
use crate::plan::{Plan, Run};
use crate::report::{Diagnosis, diagnose};
use crate::run::{Policy, Runner};
use crate::suite::{Planner, Test};
use crate::text::{Source, read_text};

pub struct Original<'a> {
    pub planner: &'a Planner<'a>,
    pub test: &'a Test,
    pub path: PathBuf,
    pub text: Vec<u8>,
    /// The run that fails.
    pub run: Run,
    /// Holds the copies.
    pub folder: PathBuf,
}

pub struct WorkingCopy {
    path: PathBuf,
    plan: Plan,
}

impl<'a> Original<'a> {
    pub fn new(
        planner: &'a Planner,
        test: &'a Test,
        run: Run,
        folder: PathBuf,
    ) -> io::Result<Original<'a>> {
        let path = test.path(planner.config);
        Ok(Original {
            text: read_text(&path)?,
            planner,
            test,
            path,
            run,
            folder,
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

    /// The test's neighbours are linked beside it. `seconds` is how long the original took.
    pub fn copy(&self, number: usize, seconds: f64) -> Result<WorkingCopy> {
        let (folder, name) = (
            self.folder.join(number.to_string()),
            self.path.file_name().unwrap_or_default(),
        );
        fs::create_dir_all(&folder)?;
        for entry in fs::read_dir(parent(&self.path))? {
            let entry = entry?;
            if entry.file_name() != name {
                symlink(entry.path(), folder.join(entry.file_name()))?;
            }
        }
        let path = folder.join(name);
        fs::write(&path, &self.text)?;
        // A test may be a script that runs itself.
        fs::set_permissions(&path, fs::Permissions::from_mode(0o700))?;
        let mut run = self
            .run_of(&path, self.text.clone(), number)
            .context("a copy of this test has other commands")?;
        // A cut may well make a loop endless.
        let ample = Duration::from_secs_f64(seconds * 5.0 + 2.0);
        run.timeout = Some(run.timeout.map_or(ample, |limit| limit.min(ample)));
        Ok(WorkingCopy {
            path,
            plan: Plan {
                runs: vec![run],
                ..Plan::default()
            },
        })
    }

    /// The fewest lines that still give the failing run its commands. Nothing is run to find them.
    pub fn directives(&self) -> Vec<Vec<u8>> {
        let commands_of = |text: &[u8]| {
            self.run_of(&self.path, text.to_vec(), 0)
                .map(|run| commands(&run))
        };
        let wanted = commands_of(&self.text);
        let fewest = cuts::fewest_lines(self.text.clone(), &|text| commands_of(text) == wanted);
        fewest.lines().map(<[u8]>::to_vec).collect()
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
    pub fn try_text(&self, runner: &Runner, text: &[u8]) -> io::Result<Option<Diagnosis>> {
        fs::write(&self.path, text)?;
        let policy = Policy {
            trusts_forks: true,
            ..Policy::default()
        };
        let verdict = runner
            .verdict(&self.plan, policy)
            .ok_or(io::ErrorKind::Interrupted)?;
        runner.discard_scratch(&self.plan.runs[0]);
        Ok(diagnose(&verdict.runs[0], &self.plan.runs[0].options))
    }
}

fn commands(run: &Run) -> Vec<Vec<u8>> {
    let lines = run.steps.iter().flat_map(|step| &step.script.lines);
    lines.map(|line| line.text.clone()).collect_vec()
}
