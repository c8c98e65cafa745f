//! Running a test to see what it does.

use super::Refusal;
use super::file::Snapshot;
use crate::config::Typos;
use crate::discover::Test;
use crate::outcome::{Failure, Status};
use crate::plan::{Plan, Run};
use crate::run::{Attempt, Engine, Options};

pub struct Trial {
    /// The test, and then its sibling or golden files, as they were when it started.
    pub files: Vec<Snapshot>,
    pub plan: Plan,
    attempts: Vec<Attempt>,
}

impl Trial {
    /// Refuses a test that came to no verdict of its own.
    pub fn run(engine: &Engine, test: &Test, may_fork: bool) -> Result<Trial, Refusal> {
        let Trial { files, plan, .. } = Trial::planned(engine, test)?;
        let runs = plan.runs.iter().filter(|_| plan.skip.is_none());
        let attempts = runs.map(|run| observe(engine, test, run, may_fork));
        Ok(Trial {
            attempts: attempts.collect::<Result<_, _>>()?,
            files,
            plan,
        })
    }

    /// With no run made.
    pub fn planned(engine: &Engine, test: &Test) -> Result<Trial, Refusal> {
        let files = engine.files_of(test).into_iter();
        let files = files.map(|file| Snapshot::take(engine.config, &file));
        let files = files.collect::<Result<_, _>>()?;
        let plan = engine
            .plan(test)
            .map_err(|failure| Refusal::because_of("it cannot be run", Some(&failure)))?;
        if !plan.typos.is_empty() && engine.settings(test).typos == Typos::Error {
            return Err(Refusal::because_of(
                "it has a misspelt directive",
                plan.typos.first(),
            ));
        }
        Ok(Trial {
            files,
            plan,
            attempts: Vec::new(),
        })
    }

    pub fn runs(&self) -> impl Iterator<Item = (&Run, &Attempt)> {
        self.plan.runs.iter().zip(&self.attempts)
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.attempts
            .iter()
            .find_map(|attempt| attempt.failures.first())
    }

    /// Why the test does not apply here, if it does not.
    pub fn skip(&self) -> Option<&str> {
        let reasons = || {
            self.attempts
                .iter()
                .map(|attempt| attempt.reason.as_deref())
        };
        let of_runs = reasons()
            .flatten()
            .next()
            .filter(|_| reasons().all(|it| it.is_some()));
        self.plan.skip.as_deref().or(of_runs)
    }

    pub fn seconds(&self) -> f64 {
        self.attempts.iter().map(|attempt| attempt.seconds).sum()
    }
}

/// Makes one run and keeps its streams. Refuses one that was cut short.
pub fn observe(
    engine: &Engine,
    test: &Test,
    run: &Run,
    may_fork: bool,
) -> Result<Attempt, Refusal> {
    let attempt = engine.attempt(
        test,
        run,
        Options {
            may_fork,
            observe: true,
            ..Options::default()
        },
    );
    // A refusal shows the `rerun:` line of a failed run.
    if attempt.failures.is_empty() {
        engine.discard_scratch(run);
    }
    let reason = match attempt.status {
        _ if attempt.stopped => "it was interrupted",
        _ if may_fork && attempt.usage.lost_server => return observe(engine, test, run, false),
        Status::Timeout => "it timed out",
        Status::Error => "it cannot be run",
        Status::Fail if attempt.observed.is_empty() => "it was stopped at a limit",
        _ => return Ok(attempt),
    };
    Err(Refusal::because_of(reason, attempt.failures.first()))
}
