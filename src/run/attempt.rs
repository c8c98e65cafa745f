//! Running the steps of one run, once.

use super::second_opinion;
use crate::exec::pause::now;
use std::cell::Cell;
use std::io;

use super::commands::{Commands, Stop, rerun};
use super::judge::{Evidence, unexpected_crash_sign};
use super::output::{Need, Output};
use crate::exec::{Execution, Executor, Exit, Workspace};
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
        let mut undecided = None;
        for step in &run.steps {
            match self.step(step) {
                // A later step may still crash, or contradict the other program.
                Err(Stop::Skip(reason @ (SkipReason::NoAnswer { .. } | SkipReason::NoOutput))) => {
                    undecided.get_or_insert(reason);
                }
                ended => ended?,
            }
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
        let undecided = undecided.filter(|_| self.result.failures.is_empty());
        undecided.map_or(Ok(()), |reason| Err(Stop::Skip(reason)))
    }

    fn step(&mut self, step: &Step) -> Result<(), Stop> {
        let run = self.commands.run;
        let (exit, mut execution) = self.commands.run_step(step)?;
        let need = self.need(step);
        let take = |captured| Output::new(std::mem::take(captured), need);
        let mut streams = [take(&mut execution.stdout)?, take(&mut execution.stderr)?];
        for skip in &run.skips {
            if let Some(reason) = skip_reason(skip, exit, &streams)? {
                return Err(Stop::Skip(reason));
            }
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
            .transpose()?
            .flatten();

        let has_crashed = exit.is_crash() || crash_sign.is_some();
        let against = step.against.as_ref().filter(|_| !has_crashed);
        let completed = against.map(|against| {
            second_opinion::ask(
                &mut self.commands,
                step,
                against,
                exit,
                &mut streams[0].held,
            )
        });
        let completed = completed.transpose()?;
        let step = completed.as_ref().unwrap_or(step);

        let mut scrubbed = [None, None];
        for TextExpectation {
            stream, scrubber, ..
        } in step.texts()
        {
            if let Some(scrubber) = scrubber {
                let input = streams[*stream as usize].take_as_input()?;
                let output = self.commands.scrub_captured(scrubber, &step.cwd, input)?;
                scrubbed[*stream as usize] = Some(Output::new(output, need)?);
            }
        }
        self.commands.executor.limits.restart_clock(run.timeout);
        let executor = &self.commands.executor;
        let evidence = Evidence {
            run,
            step,
            execution: &execution,
            exit,
            crash_sign: crash_sign.as_deref(),
            printed: &streams,
            scrubbed: &scrubbed,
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
            self.result.crash_sign = crash_sign.clone();
            let errors = streams[Stream::Stderr as usize].abridged(KEPT_ERROR_LINES);
            self.result.errors = excerpt(&errors, KEPT_ERROR_LINES);
        }
        self.result.failures.extend(failures);
        if self.observes {
            let streams = [0, 1].map(|at| {
                std::mem::take(&mut scrubbed[at].as_mut().unwrap_or(&mut streams[at]).held)
            });
            self.result.observed.push(Observed {
                exit,
                streams,
                crash_sign,
            });
        }
        Ok(())
    }

    fn need(&self, step: &Step) -> Need {
        let is_read_in_pieces = |it: &Expectation| {
            matches!(
                it,
                Expectation::Text(_) | Expectation::File(_) | Expectation::NoFile { .. }
            )
        };
        let ignores_output = |it: &Expectation| matches!(it, Expectation::File(_));
        let skips = &self.commands.run.skips;
        if self.observes
            || step.against.is_some()
            || !step.expectations.iter().all(is_read_in_pieces)
        {
            Need::Whole
        } else if step.expectations.iter().all(ignores_output)
            && skips.iter().all(|skip| skip.output.is_none())
        {
            Need::Ends
        } else {
            Need::Pieces
        }
    }
}

/// What another harness has made of the test.
fn reported(
    status: Status,
    run: &Run,
    step: &Step,
    execution: &Execution,
    streams: &[Output; 2],
) -> Stop {
    if status == Status::Skip {
        return Stop::Skip(SkipReason::Printed(excerpt(
            streams[0].held.trim_ascii(),
            1,
        )));
    }
    let output = Stream::BOTH.into_iter().zip(streams);
    let failure = Failure {
        output: output
            .filter_map(|(stream, output)| output.excerpt_as(stream))
            .collect(),
        rerun: Some(rerun(run, step, execution, None)),
        ..Cause::Reported(status).at(None)
    };
    Stop::Failed(status, Box::new(failure))
}

fn skip_reason(
    skip: &Skip,
    exit: Exit,
    [stdout, stderr]: &[Output; 2],
) -> io::Result<Option<SkipReason>> {
    Ok(match &skip.output {
        _ if skip.exit.is_some_and(|number| number != exit.number()) => None,
        None => Some(SkipReason::Exit(exit)),
        Some(text) => (stdout.contains(text)? || stderr.contains(text)?)
            .then(|| SkipReason::Printed(text.clone())),
    })
}
