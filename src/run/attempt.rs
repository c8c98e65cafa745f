//! Running the steps of one run, once.

use super::second_opinion;
use crate::exec::pause::now;
use std::cell::Cell;

use bstr::ByteSlice;

use super::commands::{Commands, Stop, rerun};
use super::judge::{Evidence, unexpected_crash_sign};
use crate::exec::{Captured, Execution, Executor, Exit, Workspace};
use crate::failure::{Cause, Excerpt, Failure, Printed};
use crate::outcome::Status;
use crate::plan::{ExitRule, Expectation, Run, Skip, Step, Stream, TextExpectation};
use crate::text::excerpt;
use crate::verdict::{Observed, RunVerdict, SkipReason};

/// Enough to hold the top of a stack trace.
const KEPT_ERROR_LINES: usize = 100;

pub struct Attempt<'a> {
    commands: Commands<'a>,
    observes: bool,
    result: RunVerdict,
}

impl<'a> Attempt<'a> {
    pub fn new(run: &'a Run, executor: Executor<'a>, observes: bool) -> Attempt<'a> {
        Attempt {
            commands: Commands { run, executor },
            observes,
            result: RunVerdict::default(),
        }
    }

    /// `None` when it was stopped from outside. The scratch folder is left for the caller.
    pub fn make(mut self, workspace: &Workspace) -> Option<RunVerdict> {
        let started = now();
        let ended = self.steps(workspace);
        let (mut result, executor) = (self.result, self.commands.executor);
        match ended {
            Ok(()) if result.failures.is_empty() => result.status = Status::Pass,
            Ok(()) => result.status = Status::Fail,
            Err(Stop::Skip(reason)) => (result.skip, result.failures) = (Some(reason), Vec::new()),
            Err(Stop::Failed(status, failure)) => {
                (result.status, result.failures) = (status, vec![*failure])
            }
            Err(Stop::Interrupted) => return None,
        }
        let log = executor.log.into_iter().flatten();
        Some(RunVerdict {
            log: log
                .map(|(command, output)| Excerpt::new(Printed::ByCommand(command), &output))
                .collect(),
            seconds: (now() - started).as_secs_f64(),
            expectations: result.expectations + executor.usage.checks,
            usage: executor.usage,
            ..result
        })
    }

    fn steps(&mut self, workspace: &Workspace) -> Result<(), Stop> {
        let run = self.commands.run;
        if let Some(scratch) = &run.scratch {
            workspace.make_scratch(scratch)?;
        }
        run.output_folder
            .iter()
            .try_for_each(std::fs::create_dir_all)?;
        for step in &run.steps {
            self.step(step)?;
            let is_about_text = |failure: &Failure| {
                matches!(
                    failure.cause,
                    Cause::Text(_)
                        | Cause::MissingGolden { .. }
                        | Cause::MissingMessage(_)
                        | Cause::UnexpectedMessage(_)
                )
            };
            if !self
                .result
                .failures
                .iter()
                .all(|failure| self.observes && is_about_text(failure))
            {
                break;
            }
        }
        Ok(())
    }

    fn step(&mut self, step: &Step) -> Result<(), Stop> {
        let run = self.commands.run;
        let (exit, mut execution) = self.commands.run_step(step)?;
        let reads_streams = self.observes
            || step.against.is_some()
            || step
                .expectations
                .iter()
                .any(|it| !matches!(it, Expectation::File(_)))
            || run.skips.iter().any(|skip| skip.output.is_some());
        // A flood that nothing judges is never loaded.
        let load = |captured: &mut Captured| match reads_streams {
            true => std::mem::take(captured).into_bytes(),
            false => captured.ends(),
        };
        let mut streams = [load(&mut execution.stdout)?, load(&mut execution.stderr)?];
        if let Some(reason) = run
            .skips
            .iter()
            .find_map(|skip| skip_reason(skip, exit, &streams))
        {
            return Err(Stop::Skip(reason));
        }
        if let Some(&(_, status)) = run
            .reported
            .iter()
            .find(|(code, _)| exit == Exit::Code(*code))
        {
            return Err(reported(status, run, step, &execution, &streams));
        }
        let may_have_crashed =
            self.observes || exit != Exit::SUCCESS || step.exit.rule != ExitRule::SUCCESS;
        let crash_sign = may_have_crashed
            .then(|| unexpected_crash_sign(&run.options, step, &streams))
            .flatten();

        let has_crashed = exit.is_crash() || crash_sign.is_some();
        let against = step.against.as_ref().filter(|_| !has_crashed);
        let completed = against.map(|against| {
            second_opinion::ask(&mut self.commands, step, against, exit, &mut streams)
        });
        let completed = completed.transpose()?;
        let step = completed.as_ref().unwrap_or(step);

        let mut unscrubbed = [None, None];
        for TextExpectation {
            stream, scrubber, ..
        } in step.texts()
        {
            if let Some(scrubber) = scrubber {
                let bytes = &mut streams[*stream as usize];
                let scrubbed = self.commands.scrub(scrubber, &step.cwd, bytes)?;
                unscrubbed[*stream as usize] = Some(std::mem::replace(bytes, scrubbed));
            }
        }
        self.commands.executor.limits.restart_clock(run.timeout);
        let observed = Observed {
            exit,
            streams,
            crash_sign,
        };
        let executor = &self.commands.executor;
        let evidence = Evidence {
            run,
            step,
            execution: &execution,
            observed: &observed,
            unscrubbed,
            executor,
            checks_made: Cell::new(0),
        };
        let failures = evidence.failures()?;
        self.result.expectations += evidence.expectations();
        // Checks that were cut short have not failed.
        if failures
            .iter()
            .any(|failure| matches!(failure.cause, Cause::Checks { .. }))
            && let Some(halt) = executor.limits.expired()
        {
            let (status, cause) = self.commands.cause_of(halt)?;
            return Err(Stop::Failed(status, Box::new(cause.at(None))));
        }
        if !failures.is_empty() {
            self.result.crash_sign = observed.crash_sign.clone();
            self.result.errors = excerpt(evidence.as_printed(Stream::Stderr), KEPT_ERROR_LINES);
        }
        self.result.failures.extend(failures);
        if self.observes {
            self.result.observed.push(observed);
        }
        Ok(())
    }
}

/// What another harness has made of the test.
fn reported(
    status: Status,
    run: &Run,
    step: &Step,
    execution: &Execution,
    streams: &[Vec<u8>; 2],
) -> Stop {
    if status == Status::Skip {
        return Stop::Skip(SkipReason::Printed(excerpt(streams[0].trim_ascii(), 1)));
    }
    let output = Stream::BOTH.into_iter().zip(streams);
    let failure = Failure {
        output: output
            .filter_map(|(stream, bytes)| Excerpt::of_stream(stream, bytes))
            .collect(),
        rerun: Some(rerun(run, step, execution, None)),
        ..Cause::Reported(status).at(None)
    };
    Stop::Failed(status, Box::new(failure))
}

fn skip_reason(skip: &Skip, exit: Exit, streams: &[Vec<u8>; 2]) -> Option<SkipReason> {
    let is_printed = |text: &String| streams.iter().any(|stream| stream.contains_str(text));
    let holds = skip.exit.is_none_or(|number| number == exit.number())
        && skip.output.as_ref().is_none_or(is_printed);
    holds.then(|| {
        skip.output
            .clone()
            .map_or(SkipReason::Exit(exit), SkipReason::Printed)
    })
}
