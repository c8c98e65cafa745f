//! Running the chosen tests on this machine. Each is planned when its turn comes, so memory follows
//! the number of jobs and not the number of tests.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;

use crate::events::{Event, Report, Summary};
use crate::failure::Cause;
use crate::history::Latest;
use crate::outcome::{Outcome, Selection, Status};
use crate::plan::Plan;
use crate::report::outcome_of;
use crate::run::{Policy, Progress, Runner, Scheduler};
use crate::suite::{Planner, Test, groups};
use crate::verdict::Verdict;

pub struct Batch<'a> {
    pub planner: &'a Planner<'a>,
    pub runner: &'a Runner<'a>,
    /// In the order in which they are to start.
    pub tests: &'a [Test],
    /// What the history last recorded for each test. It may be empty.
    pub latest: &'a [Option<Latest>],
    pub selection: Option<Selection>,
    pub policy: Policy,
    pub fail_fast: bool,
}

impl Batch<'_> {
    /// Emits `Tick` and `Finished`. A report that fails stops the tests.
    pub fn run(
        &self,
        scheduler: &mut Scheduler,
        report: &mut dyn Report,
        summary: &mut Summary,
    ) -> Result<()> {
        self.runner.launcher.expect_tests(self.tests.len());
        let listen = |progress| match progress {
            Progress::Done(index, Some(outcome)) => {
                summary.record(&self.completed(index, outcome), report)
            }
            Progress::Done(_, None) => Ok(()),
            Progress::Tick(running) => report.event(Event::Tick {
                running: &Vec::from_iter(
                    running
                        .into_iter()
                        .map(|(index, time)| (&*self.tests[index].name, time)),
                ),
            }),
        };
        scheduler.with_groups(groups(self.planner, self.tests)).run(
            self.tests,
            &self.runner.stop,
            |test| self.outcome(test),
            listen,
        )
    }

    /// Adds what only we know of the test at this index.
    pub fn completed(&self, index: usize, outcome: Outcome) -> Outcome {
        let (suite, test) = self.tests[index].identity(self.planner.config);
        Outcome {
            suite: suite.to_owned(),
            test: test.to_owned(),
            level: self.tests[index].level,
            previous: self
                .latest
                .get(index)
                .copied()
                .flatten()
                .map(|latest| latest.status),
            selection: self.selection,
            ..outcome
        }
    }

    /// `None` when the runner was stopped meanwhile.
    fn outcome(&self, test: &Test) -> Option<Outcome> {
        let base = &self.planner.config.base;
        let judge = AssertUnwindSafe(|| {
            let plan = self.planner.plan(test);
            Some(outcome_of(
                &plan,
                &self.runner.verdict(&plan, self.policy)?,
                base,
            ))
        });
        // A bug of ours costs one test its verdict, and not a night's results.
        let outcome = catch_unwind(judge).unwrap_or_else(|_| {
            let verdict = Verdict {
                status: Status::Error,
                failures: vec![Cause::Panic.at(None)],
                ..Verdict::default()
            };
            Some(outcome_of(&Plan::default(), &verdict, base))
        })?;
        if self.fail_fast && outcome.is_bad() {
            self.runner.stop.cancel();
        }
        Some(outcome)
    }
}
