//! What a format is given when it is asked to update a test.

use std::ffi::OsString;

use itertools::Itertools;

use super::refusal::Refusal;
use super::test_file::TestFile;
use crate::failure::{Cause, Failure};
use crate::outcome::Status;
use crate::plan::Plan;
use crate::run::{Policy, Runner};
use crate::text::{Edit, Snapshot};
use crate::verdict::Verdict;

#[derive(Clone, Copy, Default)]
pub struct BlessOptions {
    /// Takes passing tests too, and replaces hand-written checks.
    pub regenerate: bool,
    pub force: bool,
}

pub struct Blessing<'a> {
    pub test: TestFile<'a>,
    /// The test and then its companions, as they were when it was planned.
    pub files: Vec<Snapshot>,
    pub plan: Plan,
    pub runner: &'a Runner<'a>,
    pub options: BlessOptions,
}

/// What `add` was told about a new test.
pub struct NewTest<'a> {
    pub args: &'a [OsString],
    /// Its directives go into a sibling file.
    pub sibling: bool,
    /// Why it is known to fail.
    pub xfail: Option<&'a str>,
    /// What it should print, if it has no expectations of its own.
    pub output: Option<&'a [u8]>,
}

#[derive(Default)]
pub struct Prepared {
    /// Blanks for `bless` to fill in.
    pub edits: Vec<Edit>,
    /// The test came with expectations, which must then hold as they are.
    pub has_expectations: bool,
    /// It may pass as it is, and still asks for generated expectations.
    pub regenerate: bool,
}

/// Runs a plan and keeps what each step did. It refuses a test whose runs did not end by themselves.
pub fn observe(runner: &Runner, plan: &Plan, starts_normally: bool) -> Result<Verdict, Refusal> {
    let policy = Policy {
        observe: true,
        starts_normally,
        ..Policy::default()
    };
    let verdict = runner.verdict(plan, policy).ok_or("it was interrupted")?;
    let is_at_limit =
        |failure: &Failure| matches!(failure.cause, Cause::MemoryLimit(_) | Cause::OutputLimit(_));
    let statuses = verdict.runs.iter().map(|run| run.status).collect_vec();
    let reason = match verdict.status {
        Status::Error if !plan.typos.is_empty() && !plan.ignores_typos => {
            "it has a misspelt directive"
        }
        Status::Error => "it cannot be run",
        _ if statuses.contains(&Status::Timeout) => "it timed out",
        _ if statuses.contains(&Status::Flaky) => "it sometimes passes and sometimes fails",
        _ if verdict.all_failures().any(is_at_limit) => "it went over the memory or output limit",
        _ => return Ok(verdict),
    };
    Err(Refusal::because_of(reason, verdict.first_failure()))
}
