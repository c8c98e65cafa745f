//! Shrinking a failing test to the least that still fails in the same way.

mod copy;
mod cuts;
mod outside;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use copy::{Original, WorkingCopy};
use itertools::Itertools;
pub use outside::ask_judge;

use crate::edit::{create_file, replace_file};
use crate::exec::Workspace;
use crate::outcome::Kind;
use crate::paths::suffixed;
use crate::plan::Plan;
use crate::report::{Diagnosis, diagnose};
use crate::run::{Policy, Progress, Runner, Scheduler};
use crate::suite::{Planner, Test};
use crate::text::visible_path;

pub struct Reduction<'a> {
    pub diagnosis: Diagnosis,
    original: Original<'a>,
    runner: &'a Runner<'a>,
    /// One for each candidate that may be tried at once.
    copies: Vec<WorkingCopy>,
    /// The lines that make the file a test with the failing commands.
    directives: Vec<Vec<u8>>,
    best: Mutex<Vec<u8>>,
    output: PathBuf,
    candidates: AtomicUsize,
}

impl<'a> Reduction<'a> {
    /// Runs the test, and saves it as the first result. `tests` are one file, in each of its suites.
    pub fn prepare(
        planner: &'a Planner,
        runner: &'a Runner,
        workspace: &Workspace,
        tests: &'a [Test],
        jobs: usize,
        output: &Path,
    ) -> Result<Reduction<'a>> {
        let mut failing = Vec::new();
        for test in tests {
            let plan = planner.plan(test);
            if let Some(problem) = plan.errors().first() {
                bail!("{}: {}", test.name, problem.message);
            }
            if let (Some(reason), [_]) = (&plan.skip, tests) {
                bail!("{} is skipped: {reason}", test.name);
            }
            let plan = Plan {
                known_failure: None,
                ..plan
            };
            let verdict = runner
                .verdict(&plan, Policy::default())
                .context("interrupted")?;
            for (run, result) in plan.runs.into_iter().zip(&verdict.runs) {
                failing.extend(
                    diagnose(result, &run.options).map(|it| (it.kind, test, run, result.seconds)),
                );
            }
        }
        let worst = failing.into_iter().min_by_key(|(kind, ..)| *kind);
        let (kind, test, run, seconds) =
            worst.context("this test does not fail, so there is nothing to keep")?;
        let has_second_opinion = planner.settings(test).against.is_some();
        match kind {
            Kind::Crash | Kind::Limit | Kind::Exit => {}
            Kind::WrongAnswer | Kind::GaveUp | Kind::Output => ensure!(
                has_second_opinion,
                "the right output changes as the file shrinks, so a failure of the kind {kind} needs --against"
            ),
            _ => bail!("a failure of the kind {kind} cannot be reduced; run the test to see it"),
        }

        let original = Original::new(planner, test, run, workspace.scratch().join("reduce"))?;
        let copies = (0..original.most_at_once(jobs)).map(|number| original.copy(number, seconds));
        let copies: Vec<_> = copies.try_collect()?;
        let diagnosis = copies[0]
            .try_text(runner, &original.text)?
            .filter(|it| it.kind == kind)
            .context("a copy of this test in another folder does not fail in the same way")?;
        ensure!(
            diagnosis.cause.is_some() || has_second_opinion,
            "it prints nothing by which to tell this failure from another, so it needs --against"
        );
        let reduction = Reduction {
            diagnosis,
            directives: original.directives(),
            best: original.text.clone().into(),
            output: output.to_owned(),
            candidates: 0.into(),
            original,
            runner,
            copies,
        };
        let cannot_write = || format!("cannot write {}", visible_path(output));
        create_file(output, &reduction.original.text).with_context(cannot_write)?;
        let files = planner.files_of(test);
        for file in files[1..].iter().filter(|file| file.is_file()) {
            if let Some(ending) = file
                .to_string_lossy()
                .strip_prefix(&*files[0].to_string_lossy())
            {
                create_file(&suffixed(output, ending), &fs::read(file)?)
                    .with_context(cannot_write)?;
            }
        }
        Ok(reduction)
    }

    pub fn size(&self) -> usize {
        self.best.lock().unwrap().len()
    }

    pub fn candidates(&self) -> usize {
        self.candidates.load(Relaxed)
    }

    /// The output holds the best result at every moment, so a signal loses nothing.
    pub fn run(
        &self,
        scheduler: &mut Scheduler,
        built_in: bool,
        mut on_tick: impl FnMut(),
    ) -> Result<()> {
        let reducer = outside::installed(self).filter(|_| !built_in);
        let work = |(): &()| match &reducer {
            Some(words) => outside::drive(self, words),
            None => Ok(self.cut()?),
        };
        let mut ended = Ok(());
        scheduler.run(&[()], &self.runner.stop, work, |progress| {
            match progress {
                Progress::Done(_, result) => ended = result,
                Progress::Tick(_) => on_tick(),
            }
            Ok(())
        })?;
        ended
    }

    fn cut(&self) -> io::Result<()> {
        let keeps_directives = |text: &[u8]| self.missing_directives(text).next().is_none();
        let judge = |texts: &[Vec<u8>]| {
            std::thread::scope(|scope| {
                let pairs = self.copies.iter().zip(texts);
                let trials = pairs
                    .map(|(copy, text)| scope.spawn(|| self.still_fails(copy, text)))
                    .collect_vec();
                trials
                    .into_iter()
                    .map(|trial| trial.join().expect("a trial does not panic"))
                    .collect()
            })
        };
        cuts::minimal(
            self.original.text.clone(),
            self.copies.len(),
            &keeps_directives,
            &judge,
        )
        .map(drop)
    }

    fn missing_directives(&self, text: &[u8]) -> impl Iterator<Item = &Vec<u8>> {
        self.directives
            .iter()
            .filter(move |wanted| !text.lines().contains(&&wanted[..]))
    }

    fn still_fails(&self, copy: &WorkingCopy, text: &[u8]) -> io::Result<bool> {
        self.candidates.fetch_add(1, Relaxed);
        let is_the_same = copy.try_text(self.runner, text)?.as_ref() == Some(&self.diagnosis);
        let mut best = self.best.lock().unwrap();
        if is_the_same && text.len() < best.len() {
            replace_file(&self.output, text)?;
            *best = text.to_vec();
        }
        Ok(is_the_same)
    }
}
