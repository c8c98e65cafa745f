//! Running a sample of a suite's tests under a draft of its keys.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use bstr::ByteSlice;
use itertools::Itertools;
use tempfile::TempDir;

use super::mirror::Mirror;
use super::survey::Tree;
use crate::exec::{Exit, Workspace};
use crate::failure::Cause;
use crate::formats::Draft;
use crate::outcome::{Outcome, Status};
use crate::plan::{Expectation, Plan};
use crate::report::outcome_of;
use crate::run::{Policy, Progress, Runner, Scheduler};
use crate::suite::{Config, Options, Planner, Test, Wanted, check_programs, discover, load_text};

const MOST_TESTS: usize = 500;
/// The time limits for a test, for one draft, and for a draft with its variations.
pub const TEST_TIME: Duration = Duration::from_secs(5);
const DRAFT_TIME: Duration = Duration::from_secs(20);
const ROUND_TIME: Duration = Duration::from_secs(40);

pub struct Tried {
    pub outcome: Outcome,
    /// A program that prints nothing cannot pass it.
    pub expects_output: bool,
    /// The status by which it failed, if that is an ordinary one.
    pub exit: Option<i32>,
    /// Something besides the exit status is wrong.
    pub has_other_failure: bool,
    pub differs_in_white_space: bool,
}

impl Tried {
    pub fn is_proof(&self) -> bool {
        self.expects_output && self.outcome.status == Status::Pass
    }
}

/// By the place of each test in the sample.
pub type Results = BTreeMap<usize, Tried>;

pub struct Trial<'a> {
    /// Any first part of it is spread over the whole suite.
    pub sample: Vec<Test>,
    home: PathBuf,
    deadline: Instant,
    scheduler: &'a mut Scheduler,
    workspace: Workspace,
    _temporary: TempDir,
}

pub fn config_of(draft: &Draft, home: &Path) -> Result<Config> {
    let options = Options {
        timeout: Some(TEST_TIME),
        no_fork: true,
        ..Options::default()
    };
    load_text(
        &format!("typos: warn\nsuites:\n{}", draft.yaml("sample")),
        home,
        &options,
    )
}

/// Whether the draft's program is there to be tried.
pub fn can_run(draft: &Draft, home: &Path) -> Result<bool> {
    let (config, workspace) = (config_of(draft, home)?, Workspace::planned(home));
    let tests = discover(&config, &Wanted::ALL)?.tests;
    Ok(!tests.is_empty() && check_programs(&Planner::new(&config, &workspace), &tests).is_ok())
}

impl<'a> Trial<'a> {
    pub fn new(tree: &Tree, draft: &Draft, scheduler: &'a mut Scheduler) -> Result<Trial<'a>> {
        let config = config_of(draft, tree.folder)?;
        let tests = discover(&config, &Wanted::ALL)?
            .tests
            .into_iter()
            .enumerate();
        let spread = tests.sorted_by_key(|(at, test)| (test.level, at.reverse_bits()));
        let sample = spread.map(|(_, test)| test).take(MOST_TESTS).collect_vec();
        let temporary = TempDir::with_prefix("regress-init")?;
        let paths = sample.iter().map(|test| test.path(&config)).collect_vec();
        Ok(Trial {
            home: Mirror::make(tree.folder, &paths, &temporary.path().join("tree"))?,
            workspace: Workspace::open(temporary.path(), None)?,
            deadline: Instant::now() + ROUND_TIME,
            sample,
            scheduler,
            _temporary: temporary,
        })
    }

    /// Each command gets the same time, and so does the rest of the sample.
    pub fn restart_clock(&mut self) {
        self.deadline = Instant::now() + ROUND_TIME;
    }

    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// `None` if the sample or the time does not cover every test.
    pub fn run_whole_suite(&mut self, draft: &Draft) -> Result<Option<Results>> {
        if self.sample.len() == MOST_TESTS {
            return Ok(None);
        }
        self.restart_clock();
        let results = self.run(draft, &(0..self.sample.len()).collect_vec())?;
        Ok((results.len() == self.sample.len()).then_some(results))
    }

    /// Runs as many of these tests of the sample as there is time for.
    pub fn run(&mut self, draft: &Draft, places: &[usize]) -> Result<Results> {
        let mut results = Results::new();
        let deadline = self.deadline.min(Instant::now() + DRAFT_TIME);
        if self.is_out_of_time() || places.is_empty() {
            return Ok(results);
        }
        let config = config_of(draft, &self.home)?;
        let planner = Planner::new(&config, &self.workspace);
        let runner = Runner::new(&self.workspace, &config.base);
        let try_one = |&place: &usize| {
            let test = &self.sample[place];
            let plan = planner.plan(test);
            let verdict = runner.verdict(&plan, Policy::default())?;
            plan.runs.iter().for_each(|run| runner.discard_scratch(run));
            let exit = verdict
                .all_failures()
                .find_map(|failure| match failure.cause {
                    Cause::Exit {
                        actual: exit @ Exit::Code(code),
                        ..
                    } if !exit.is_crash() && !exit.is_failure_to_start() => Some(code),
                    _ => None,
                });
            Some(Tried {
                outcome: Outcome {
                    test: test.name.clone(),
                    ..outcome_of(&plan, &verdict, &config.base)
                },
                expects_output: expects_output(&plan),
                exit,
                has_other_failure: verdict
                    .all_failures()
                    .any(|failure| !matches!(failure.cause, Cause::Exit { .. })),
                differs_in_white_space: verdict
                    .all_failures()
                    .any(|failure| differs_in_white_space(&failure.cause)),
            })
        };
        self.scheduler
            .run(places, &runner.stop, try_one, |progress| {
                if let Progress::Done(at, Some(tried)) = progress {
                    results.insert(places[at], tried);
                }
                if Instant::now() >= deadline {
                    runner.stop.cancel();
                }
                Ok(())
            })?;
        Ok(results)
    }
}

fn differs_in_white_space(cause: &Cause) -> bool {
    matches!(cause, Cause::Text(texts) if texts.expected.fields().flatten().eq(texts.actual.fields().flatten()))
}

fn expects_output(plan: &Plan) -> bool {
    plan.steps()
        .flat_map(|step| &step.expectations)
        .any(|expectation| match expectation {
            Expectation::Text(text) => !text.expected.text().trim_ascii().is_empty(),
            Expectation::Messages(messages) => !messages.wanted.is_empty(),
            _ => false,
        })
}
