//! Choosing the failure that a reduction keeps.

use anyhow::{Context, Result, bail, ensure};

use crate::exec::{Culprit, Exit};
use crate::failure::Cause;
use crate::outcome::Kind;
use crate::plan::{Plan, Run};
use crate::report::diagnose;
use crate::run::{Policy, Runner};
use crate::suite::{Planner, Test};
use crate::verdict::RunVerdict;

pub struct Failing<'a> {
    pub test: &'a Test,
    pub run: Run,
    pub kind: Kind,
    pub result: RunVerdict,
}

pub const NEEDS_AGAINST: &str =
    "use --against with a program that gets it right, such as an older build";

impl<'a> Failing<'a> {
    /// Runs the tests, which are one file in each of its suites, and takes the worst failure.
    pub fn find(planner: &Planner, runner: &Runner, tests: &'a [Test]) -> Result<Failing<'a>> {
        let mut all = Vec::new();
        for test in tests {
            let plan = Plan {
                known_failure: None,
                ..planner.plan(test)
            };
            if let Some(problem) = plan.errors().first() {
                bail!("{}: {}", test.name, problem.message);
            }
            if let (Some(reason), [_]) = (&plan.skip, tests) {
                bail!(
                    "{} is skipped, so it cannot be reduced: {reason}",
                    test.name
                );
            }
            let policy = Policy {
                starts_normally: true,
                ..Policy::default()
            };
            let verdict = runner.verdict(&plan, policy).context("interrupted")?;
            for (run, result) in plan.runs.into_iter().zip(verdict.runs) {
                let kind = diagnose(&result, &run.options).map(|it| it.kind);
                all.extend(kind.map(|kind| Failing {
                    test,
                    run,
                    kind,
                    result,
                }));
            }
        }
        let worst = all.into_iter().min_by_key(|it| it.kind);
        let worst = worst.context("this test does not fail, so there is nothing to reduce")?;
        let has_second_opinion = planner.settings(worst.test).against.is_some();
        match worst.kind {
            Kind::Crash | Kind::Limit => {}
            Kind::Exit => ensure!(
                has_second_opinion || !worst.has_succeeded(),
                "the program accepts an input that it should reject, and only another program can \
                 tell whether a smaller input should be rejected too; {NEEDS_AGAINST}"
            ),
            Kind::WrongAnswer | Kind::Output => ensure!(
                has_second_opinion,
                "the test's expectations hold only for the whole file, so a smaller file could fail \
                 them without showing any bug; {NEEDS_AGAINST}"
            ),
            kind => {
                bail!("a failure of the kind `{kind}` cannot be reduced; run the test to see it")
            }
        }
        Ok(worst)
    }

    fn has_succeeded(&self) -> bool {
        self.result
            .failures
            .iter()
            .any(|failure| match &failure.cause {
                Cause::Exit {
                    culprit: Some(Culprit::Program { exit, .. }),
                    ..
                }
                | Cause::Exit { actual: exit, .. } => *exit == Exit::SUCCESS,
                _ => false,
            })
    }

    pub fn wrong_answer(&self) -> Option<String> {
        let answers = &self.run.options.answers;
        self.result.failures.iter().find_map(|failure| {
            let Cause::Text(texts) = &failure.cause else {
                return None;
            };
            let [right, given] = [&texts.expected, &texts.actual].map(|it| answers.given_in(it));
            Some(answers.contradiction(&right, &given)?.1.to_owned())
        })
    }

    /// Its place among all the lines of the run's scripts.
    pub fn line(&self) -> Option<usize> {
        let rerun = self
            .result
            .failures
            .iter()
            .find_map(|it| it.rerun.as_ref())?;
        let mut lines = self.run.steps.iter().flat_map(|step| &step.script.lines);
        lines.position(|line| line.text == rerun.script.lines[rerun.line].text)
    }
}
