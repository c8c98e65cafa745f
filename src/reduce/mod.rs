//! Shrinking a failing test to the least that still fails in the same way.

mod copy;
mod cuts;
mod expectations;
mod failing;
mod installed;
mod outside;

use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use copy::{Original, Start, WorkingCopy};
use expectations::{Expectations, without_lines};
use failing::{Failing, NEEDS_AGAINST};
use itertools::Itertools;
pub use outside::ask_judge;

use crate::edit::replace_file;
use crate::exec::Workspace;
use crate::plan::Run;
use crate::report::Diagnosis;
use crate::run::{Progress, Runner, Scheduler};
use crate::suite::{Planner, Test};

pub struct Request<'a> {
    pub planner: &'a Planner<'a>,
    /// Plans the test without `--against`.
    pub plain_planner: &'a Planner<'a>,
    /// One file, in each of its suites.
    pub tests: &'a [Test],
    pub jobs: usize,
    pub output: &'a Path,
    pub built_in: bool,
}

pub struct Reduction<'a> {
    pub diagnosis: Diagnosis,
    pub size_before: usize,
    pub drops_expectations: bool,
    /// The command of the outside reducer, if there is one.
    pub reducer: Option<Vec<OsString>>,
    /// Its text is the first result.
    original: Original<'a>,
    runner: &'a Runner<'a>,
    /// One for each candidate that may be tried at once.
    copies: Vec<WorkingCopy>,
    /// The lines that make the file a test with the failing commands.
    directives: Vec<Vec<u8>>,
    best: Mutex<Vec<u8>>,
    output: PathBuf,
    /// Whether each candidate still failed, by its hash. Reducers propose many of them twice.
    tried: Mutex<HashMap<(u64, Start), bool>>,
}

impl<'a> Reduction<'a> {
    /// Runs the test, and saves it as the first result.
    pub fn prepare(
        request: &Request<'a>,
        runner: &'a Runner,
        workspace: &Workspace,
    ) -> Result<Self> {
        let planner = request.planner;
        let failing = Failing::find(planner, runner, request.tests)?;
        let mut original = Original::new(planner, &failing, workspace.scratch().join("reduce"))?;
        let size_before = original.text.len();
        let diagnosis = (original.copy(0)?)
            .try_text(runner, &original.text, Start::Normal)?
            .filter(|it| it.kind == failing.kind)
            .context(
                "a copy of this test in another folder does not fail in the same way; \
                      see whether it fails only sometimes, or reads files from a folder above",
            )?;
        ensure!(
            diagnosis.cause.is_some() || planner.settings(failing.test).against.is_some(),
            "the program prints nothing that tells this failure from another; {NEEDS_AGAINST}"
        );
        let keeps_failure = |original: &Original, text: &[u8]| {
            let found = original.copy(0)?.try_text(runner, text, Start::Normal)?;
            anyhow::Ok(found.as_ref() == Some(&diagnosis))
        };
        if let Some(narrow) = failing.line().and_then(|it| original.with_only_line(it))
            && keeps_failure(&narrow, &narrow.text)?
        {
            original = narrow;
        }

        let expectations = Expectations::of(request.plain_planner, failing.test);
        let stale = expectations.lines_in(&original.path);
        let mut directives = original.directives();
        directives.retain(|line| !stale.contains(line));
        let bare = without_lines(&original.text, &stale);
        let is_bare = !stale.is_empty() && keeps_failure(&original, &bare)?;
        let copies = (0..original.most_at_once(request.jobs)).map(|it| original.copy(it));
        let copies = copies.try_collect()?;
        if is_bare {
            original.text = bare;
        }
        expectations.create_test_without(planner, failing.test, request.output, &original.text)?;
        Ok(Reduction {
            diagnosis,
            size_before,
            drops_expectations: expectations.exist(),
            reducer: installed::reducer(&original).filter(|_| !request.built_in),
            directives,
            best: original.text.clone().into(),
            output: request.output.to_owned(),
            tried: Mutex::default(),
            original,
            runner,
            copies,
        })
    }

    pub fn failing_run(&self) -> &Run {
        &self.original.run
    }

    pub fn size(&self) -> usize {
        self.best.lock().unwrap().len()
    }

    pub fn candidates(&self) -> usize {
        self.tried.lock().unwrap().len()
    }

    /// The output holds the best result at every moment, so a signal loses nothing.
    pub fn run(&self, scheduler: &mut Scheduler, mut on_tick: impl FnMut()) -> Result<()> {
        let work = |(): &()| {
            // Quick starts can mislead. If they did, the search begins again without them.
            ensure!(
                self.search(Start::Quick)? || self.search(Start::Normal)?,
                "the test fails only sometimes, so it cannot be reduced; --repeat shows how often"
            );
            Ok(())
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

    /// Returns whether a normal start confirms the result. If not, the result is taken back.
    fn search(&self, start: Start) -> Result<bool> {
        let (copy, first) = (&self.copies[0], &self.original.text);
        if !self.fails_alike(copy, first, start)? {
            return Ok(false);
        }
        match &self.reducer {
            Some(words) => outside::drive(self, words, start)?,
            None => self.cut(start)?,
        }
        let best = self.best.lock().unwrap().clone();
        let is_confirmed = self.fails_alike(copy, &best, Start::Normal)?;
        if !is_confirmed {
            replace_file(&self.output, first)?;
            self.best.lock().unwrap().clone_from(first);
        }
        Ok(is_confirmed)
    }

    fn cut(&self, start: Start) -> io::Result<()> {
        let keeps_directives = |text: &[u8]| self.missing_directives(text).next().is_none();
        let judge = |texts: &[Vec<u8>]| {
            std::thread::scope(|scope| {
                let pairs = self.copies.iter().zip(texts);
                let trials = pairs
                    .map(|(copy, text)| scope.spawn(move || self.still_fails(copy, text, start)))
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

    fn fails_alike(&self, copy: &WorkingCopy, text: &[u8], start: Start) -> io::Result<bool> {
        Ok(copy.try_text(self.runner, text, start)?.as_ref() == Some(&self.diagnosis))
    }

    /// Saves the candidate if it is the best so far.
    fn still_fails(&self, copy: &WorkingCopy, text: &[u8], start: Start) -> io::Result<bool> {
        let key = (self.tried.lock().unwrap().hasher().hash_one(text), start);
        if let Some(&is_the_same) = self.tried.lock().unwrap().get(&key) {
            return Ok(is_the_same);
        }
        let is_the_same = self.fails_alike(copy, text, start)?;
        self.tried.lock().unwrap().insert(key, is_the_same);
        let mut best = self.best.lock().unwrap();
        // Layout costs nothing, so a reducer's tidy last version wins over its packed candidates.
        let size = |text: &[u8]| text.iter().filter(|it| !it.is_ascii_whitespace()).count();
        if is_the_same && size(text) <= size(&best) {
            replace_file(&self.output, text)?;
            *best = text.to_vec();
        }
        Ok(is_the_same)
    }
}
