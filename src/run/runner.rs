//! From a plan to its verdict. Every command that runs tests gets its verdicts here.

use std::path::Path;

use tokio_util::sync::CancellationToken;

use super::attempt::Attempt;
use super::retry;
use crate::exec::interrupt::SHUTDOWN;
use crate::exec::{Executor, Forking, Launcher, Limits, Usage, Workspace};
use crate::failure::{Cause, Failure};
use crate::outcome::Status;
use crate::plan::{Plan, Run, RunOptions};
use crate::verdict::{RunVerdict, Verdict};

pub struct Runner<'a> {
    /// Cancelling it ends the running commands, and starts no more.
    pub stop: CancellationToken,
    pub launcher: Launcher,
    workspace: &'a Workspace,
    /// Paths in FileCheck's messages start here.
    base: &'a Path,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    /// How often a failed run is tried again.
    pub retries: u32,
    /// How many more times every run is made, to see whether it always ends alike.
    pub repeats: u32,
    /// Keeps the commands and output of runs that pass.
    pub log: bool,
    /// Keeps what each step did, and goes on after a step whose output alone is wrong.
    pub observe: bool,
    /// Uses no fork server.
    pub starts_normally: bool,
    /// A failure of a forked program is not checked by a normal start.
    pub trusts_forks: bool,
}

impl<'a> Runner<'a> {
    pub fn new(workspace: &'a Workspace, base: &'a Path) -> Runner<'a> {
        Runner {
            stop: SHUTDOWN.child_token(),
            launcher: Launcher::new(workspace.scratch()),
            workspace,
            base,
        }
    }

    /// `None` when the runner was stopped meanwhile.
    pub fn verdict(&self, plan: &Plan, policy: Policy) -> Option<Verdict> {
        self.launcher.count_test();
        // A test that is known to fail is not tried until it passes.
        let retries = if plan.known_failure.is_some() {
            0
        } else {
            policy.retries.max(plan.retries)
        };
        let mut verdict = Verdict {
            // A harness that reports `flaky` has made retries of its own.
            retries_allowed: retries > 0 || plan.runs.iter().any(|run| !run.reported.is_empty()),
            ..Verdict::default()
        };
        if self.stop.is_cancelled() {
            return None;
        } else if !plan.errors().is_empty() {
            verdict.status = Status::Error;
            verdict.failures = plan.errors().iter().cloned().map(Failure::from).collect();
        } else if plan.skip.is_none() {
            for run in &plan.runs {
                verdict
                    .runs
                    .push(self.settle(plan, run, Policy { retries, ..policy })?);
            }
            verdict.status = verdict
                .runs
                .iter()
                .map(|run| run.status)
                .max()
                .unwrap_or_default();
        }
        if let (Some(known), Status::Pass) = (&plan.known_failure, verdict.status) {
            verdict.status = Status::Xpass;
            verdict
                .failures
                .push(Cause::UnexpectedPass.at(known.span.as_ref()));
        }
        Some(verdict)
    }

    /// The scratch folder of a failed run stays until this is called, so that its `rerun:` line works.
    pub fn discard_scratch(&self, run: &Run) {
        if let Some(scratch) = &run.scratch {
            self.workspace.discard_scratch(scratch);
        }
    }

    /// Makes as many attempts as it takes to decide on a run.
    fn settle(&self, plan: &Plan, run: &Run, policy: Policy) -> Option<RunVerdict> {
        let attempt = |may_fork| {
            Attempt::new(
                run,
                self.executor(run, may_fork, policy.log),
                policy.observe,
            )
            .make(self.workspace)
        };
        // Only a first attempt is forked. Any later one is there to check it.
        let normal = || attempt(false);
        let mut result = attempt(policy.repeats == 0 && !policy.starts_normally)?;
        if result.usage.lost_server {
            result = normal()?;
        } else if !policy.trusts_forks && retry::is_suspect_fork(&result, plan) {
            result = retry::confirmed(result, normal()?, policy.retries);
        }
        let result = retry::retried(result, policy.retries, normal)?;
        let mut result = retry::repeated(result, policy.repeats, normal)?;
        if result.status <= Status::Pass {
            self.discard_scratch(run);
        } else if result.status == Status::Fail && plan.known_failure.is_some() {
            result.status = Status::Xfail;
        }
        Some(result)
    }

    fn executor<'s>(&'s self, run: &'s Run, may_fork: bool, log: bool) -> Executor<'s> {
        let RunOptions {
            memory_limit,
            output_limit,
            ..
        } = *run.options;
        // A fork is smaller than a normal start, and might stay under a limit that the other exceeds.
        let may_fork = may_fork && memory_limit.is_none();
        Executor {
            launcher: &self.launcher,
            limits: Limits {
                deadline: None,
                memory_limit,
                output_limit,
                stop: &self.stop,
            },
            forking: Forking {
                programs: run.options.forkable.as_deref().filter(|_| may_fork),
                output_folder: run.output_folder.as_deref(),
                earlier_starts: Vec::new(),
            },
            display_root: self.base,
            usage: Usage::default(),
            log: log.then(Vec::new),
        }
    }
}
