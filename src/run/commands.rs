//! Running the commands of an attempt within their limits.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use bstr::ByteSlice;

use crate::command::Script;
use crate::exec::{Captured, End, Execution, Executor, Exit, Halt, StartError};
use crate::failure::{Cause, Excerpt, Failure, Printed, Rerun};
use crate::outcome::Status;
use crate::plan::{Input, Run, Step, Stream};
use crate::text::Pieces;
use crate::verdict::SkipReason;

/// Why a run does not go on.
pub enum Stop {
    Skip(SkipReason),
    Failed(Status, Box<Failure>),
    Interrupted,
}

impl Stop {
    pub fn error(failure: impl Into<Failure>) -> Stop {
        Stop::Failed(Status::Error, Box::new(failure.into()))
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::error(Cause::Io(error.to_string()).at(None))
    }
}

pub struct Commands<'a> {
    pub run: &'a Run,
    pub executor: Executor<'a>,
}

impl Commands<'_> {
    pub fn scrub(&mut self, scrubber: &Script, cwd: &Path, stream: &[u8]) -> Result<Vec<u8>, Stop> {
        let input = Captured::holding(Pieces::of(stream))?;
        Ok(self.scrub_captured(scrubber, cwd, input)?.into_bytes()?)
    }

    pub fn scrub_captured(
        &mut self,
        scrubber: &Script,
        cwd: &Path,
        input: Captured,
    ) -> Result<Captured, Stop> {
        let (exit, mut execution) = self.execute(scrubber, cwd, Some(input), None)?;
        let complaint = execution.stderr.ends()?;
        // `grep` exits 1 when it finds nothing, and a filter that stops early ends its feeder.
        let crashed = exit.is_crash() && exit != Exit::Signal(libc::SIGPIPE);
        if crashed || exit != Exit::SUCCESS && !complaint.is_empty() {
            return Err(Stop::error(Failure {
                output: Vec::from_iter(
                    (!complaint.is_empty())
                        .then(|| Excerpt::new(Printed::ScrubberErrors, &complaint)),
                ),
                ..Cause::Scrubber(exit).at(scrubber.lines[0].span.as_ref())
            }));
        }
        Ok(execution.stdout)
    }

    pub fn run_step(&mut self, step: &Step) -> Result<(Exit, Execution), Stop> {
        let input = match &step.stdin {
            Some(Input::Text(text)) => Some(Captured::holding(Pieces::of(text))?),
            Some(Input::File(path)) => {
                let unreadable = |error: io::Error| {
                    Stop::error(
                        Cause::NotStarted(StartError::Redirection {
                            file: path.into(),
                            error: error.to_string(),
                        })
                        .at(None),
                    )
                };
                Some(Captured::holding(
                    Pieces::of_file(path).map_err(unreadable)?,
                )?)
            }
            None => None,
        };
        self.execute(&step.script, &step.cwd, input, Some(step))
    }

    /// Anything but an exit of the script's own stops the run. A scrubber has no `step`.
    fn execute(
        &mut self,
        script: &Script,
        cwd: &Path,
        input: Option<Captured>,
        step: Option<&Step>,
    ) -> Result<(Exit, Execution), Stop> {
        let run = self.run;
        self.executor.limits.restart_clock(run.timeout);
        let mut execution = self
            .executor
            .execute(script, cwd, &run.environment, input)?;
        let is_built_by_test = |program: &OsStr| {
            let is_path = program.as_bytes().contains(&b'/');
            is_path && (Path::new(program).is_relative() || run.is_temporary(Path::new(program)))
        };
        let (status, cause) = match execution.end.clone() {
            End::Exited(exit) if self.is_stopped_with_us(exit) => return Err(Stop::Interrupted),
            End::Exited(exit) => return Ok((exit, execution)),
            End::Halted(halt) => self.cause_of(halt)?,
            End::NotStarted(StartError::NotFound(name))
                if run.options.optional && step.is_some() && !is_built_by_test(&name) =>
            {
                return Err(Stop::Skip(SkipReason::NotFound(name)));
            }
            End::NotStarted(error) => (Status::Error, Cause::NotStarted(error)),
        };
        let streams = [execution.stdout.ends()?, execution.stderr.ends()?];
        let output = Stream::BOTH.into_iter().zip(&streams);
        let failure = Failure {
            output: output
                .filter_map(|(stream, bytes)| Excerpt::of_stream(stream, bytes))
                .collect(),
            rerun: step.map(|step| rerun(run, step, &execution, None)),
            ..cause.at(script.lines[execution.line].span.as_ref())
        };
        Err(Stop::Failed(status, Box::new(failure)))
    }

    pub fn cause_of(&self, halt: Halt) -> Result<(Status, Cause), Stop> {
        let Run {
            timeout, options, ..
        } = self.run;
        Ok(match halt {
            Halt::Stopped => return Err(Stop::Interrupted),
            Halt::Time => (
                Status::Timeout,
                Cause::TimeLimit(timeout.unwrap_or_default()),
            ),
            Halt::Memory => (
                Status::Fail,
                Cause::MemoryLimit(options.memory_limit.unwrap_or_default()),
            ),
            Halt::Output => (Status::Fail, Cause::OutputLimit(options.output_limit)),
        })
    }

    /// A batch system ends a job by signalling all of its processes, and may reach the program first.
    fn is_stopped_with_us(&self, exit: Exit) -> bool {
        let is_termination = matches!(
            exit,
            Exit::Signal(libc::SIGTERM | libc::SIGKILL | libc::SIGINT)
        );
        if is_termination {
            thread::sleep(Duration::from_millis(50));
        }
        is_termination && self.executor.limits.stop.is_cancelled()
    }
}

pub fn rerun(
    run: &Run,
    step: &Step,
    execution: &Execution,
    scrubber: Option<&Script>,
) -> Box<Rerun> {
    Box::new(Rerun {
        earlier: makers_of_input(run, step, execution),
        script: step.script.clone(),
        stdin: step.stdin.clone(),
        line: execution.line,
        scrubber: scrubber.cloned(),
        cwd: execution.cwd.clone(),
        environment: Arc::clone(&execution.environment),
    })
}

/// Commands pass files on through the run's own folders, so those that name such a folder count.
fn makers_of_input(run: &Run, step: &Step, execution: &Execution) -> Vec<Rerun> {
    let uses_folder = |step: &Step, line: usize| {
        let mut folders = run.scratch.iter().chain(&run.output_folder);
        folders.any(|folder| {
            step.cwd.starts_with(folder)
                || step.script.lines[line]
                    .text
                    .contains_str(folder.as_os_str().as_bytes())
        })
    };
    let compiler = run
        .steps
        .first()
        .filter(|first| run.steps.len() > 1 && !std::ptr::eq(*first, step));
    // After a `cd` it is not known where each line ran. Under bash, the line comes with all before it.
    let is_in_place = execution.cwd == step.cwd && !step.script.needs_bash();
    let own_lines = (0..execution.line)
        .filter(|_| is_in_place)
        .map(|line| (step, line));
    let earlier = compiler
        .map(|first| (first, 0))
        .into_iter()
        .chain(own_lines);
    earlier
        .filter(|&(each, line)| uses_folder(step, execution.line) && uses_folder(each, line))
        .map(|(each, line)| Rerun {
            earlier: Vec::new(),
            script: each.script.clone(),
            line,
            stdin: each.stdin.clone(),
            scrubber: None,
            cwd: each.cwd.clone(),
            environment: Arc::clone(&execution.environment),
        })
        .collect()
}
