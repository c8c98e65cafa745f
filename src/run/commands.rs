//! Running the commands of an attempt, and saying why one did not reach an exit of its own.

use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::attempt::{Runner, Stop};
use super::sections::{output_section, stream_sections};
use crate::outcome::{Failure, Status};
use crate::plan::{Step, Stream};
use crate::process::{Captured, Exit, Halt, interrupt};
use crate::shell::{self, End, Execution, Script, paste_line};
use crate::text::failure_at;

impl Runner<'_> {
    pub(super) fn scrub(
        &mut self,
        scrubber: &Script,
        step: &Step,
        stream: &[u8],
    ) -> Result<Vec<u8>, Stop> {
        let mut input = Captured::default();
        input.push(stream)?;
        let (exit, mut execution) = self.execute(scrubber, step, Some(input))?;
        let complaint = execution.stderr.ends()?;
        // `grep` exits 1 when it finds nothing, and a filter that stops early ends its feeder.
        let crashed = matches!(exit, Exit::Signal(signal) if signal != libc::SIGPIPE);
        if crashed || exit != Exit::SUCCESS && !complaint.is_empty() {
            let sections = vec![output_section("the scrubber's stderr", &complaint)];
            let failure = Failure {
                sections,
                ..failure_at(
                    scrubber.lines[0].span.as_ref(),
                    format!("the scrubber {exit}"),
                )
            };
            return Err(Stop::Bad(Status::Error, vec![failure]));
        }
        Ok(execution.stdout.into_bytes()?)
    }

    /// Runs a script within the limits. Anything but an exit of its own stops the run.
    pub(super) fn execute(
        &mut self,
        script: &Script,
        step: &Step,
        stdin: Option<Captured>,
    ) -> Result<(Exit, Execution), Stop> {
        let (run, is_scrubber) = (self.run, stdin.is_some());
        self.restart_clock();
        let mut execution = shell::execute(
            script,
            &step.cwd,
            &run.environment,
            stdin,
            &mut self.session,
        )?;
        let (status, message) = match &execution.end {
            End::Exited(exit) if is_our_own_end(*exit) => return Err(Stop::Interrupted),
            End::Exited(exit) => return Ok((*exit, execution)),
            End::Halted(halt) => self.explain(*halt)?,
            End::Missing(name) if run.rules.optional && !is_scrubber => {
                return Err(Stop::Skip(format!("`{name}` was not found")));
            }
            End::Missing(name) => (Status::Error, {
                let hint = if name.contains('/') {
                    ""
                } else {
                    "; put its folder on PATH, or under `path` in levels.yaml"
                };
                format!("the program `{name}` was not found{hint}")
            }),
            End::Broken(problem) => (Status::Error, problem.clone()),
        };
        let (stdout, stderr) = (execution.stdout.ends()?, execution.stderr.ends()?);
        let failure = Failure {
            sections: stream_sections([(Stream::Stdout, &stdout[..]), (Stream::Stderr, &stderr)]),
            rerun: (!is_scrubber).then(|| {
                paste_line(
                    script,
                    execution.line,
                    None,
                    &execution.cwd,
                    &execution.environment,
                )
            }),
            ..failure_at(script.lines[execution.line].span.as_ref(), message)
        };
        Err(Stop::Bad(status, vec![failure]))
    }

    pub(super) fn restart_clock(&mut self) {
        let limit = self.run.timeout;
        self.session.watch.deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
    }

    pub(super) fn explain(&self, halt: Halt) -> Result<(Status, String), Stop> {
        let stopped_at = |what, key, bytes| {
            let limit = ByteSize(bytes);
            let message = format!("it was stopped at the {what} limit of {limit} (`{key}`)");
            (Status::Fail, message)
        };
        let rules = &self.run.rules;
        Ok(match halt {
            Halt::Stopped => return Err(Stop::Interrupted),
            Halt::Time => {
                let limit = humantime::format_duration(self.run.timeout.unwrap_or_default());
                let message = format!("it ran past the time limit of {limit}");
                (Status::Timeout, message)
            }
            Halt::Memory => stopped_at("memory", "memory", rules.memory_limit.unwrap_or_default()),
            Halt::Output => stopped_at("output", "output-limit", rules.output_limit),
        })
    }
}

/// A batch system ends a job by signalling all of its processes, and may reach the program first.
fn is_our_own_end(exit: Exit) -> bool {
    if matches!(
        exit,
        Exit::Signal(libc::SIGTERM | libc::SIGKILL | libc::SIGINT)
    ) {
        std::thread::sleep(Duration::from_millis(50));
    }
    interrupt::happened()
}
