//! Running the steps of one run, once.

use std::io;
use std::time::Instant;

use bstr::ByteSlice;

use super::Engine;
use super::judge::Evidence;
use super::sections::output_section;
use crate::discover::Test;
use crate::outcome::{Failure, Section, Status};
use crate::plan::{Expectation, Run, Skip, Step, Stream};
use crate::process::{Captured, Exit, Usage};
use crate::shell::Session;

#[derive(Default)]
pub struct Attempt {
    pub status: Status,
    /// The whole pass is being stopped, so this says nothing about the test.
    pub stopped: bool,
    pub reason: Option<String>,
    pub failures: Vec<Failure>,
    pub log: Vec<Section>,
    pub seconds: f64,
    pub usage: Usage,
    /// Each step that ran to its end, when [`Options::observe`] asks for them.
    pub observed: Vec<Observed>,
}

/// What a step did. A stream that has a scrubber has been through it.
pub struct Observed {
    pub step: usize,
    pub exit: Exit,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub may_fork: bool,
    pub log: bool,
    /// Keeps the streams, and goes on after a step whose output alone is wrong.
    pub observe: bool,
}

/// Why a run does not go on.
pub(super) enum Stop {
    Skip(String),
    Bad(Status, Vec<Failure>),
    Interrupted,
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Bad(
            Status::Error,
            vec![Failure::new(format!(
                "regress could not run this test: {error}"
            ))],
        )
    }
}

impl Engine<'_> {
    /// Leaves the scratch folder behind, for the caller to keep or remove.
    pub fn attempt(&self, test: &Test, run: &Run, options: Options) -> Attempt {
        let started = Instant::now();
        let session = Session {
            log: options.log.then(Vec::new),
            ..self.session(&run.rules, options.may_fork)
        };
        let mut runner = Runner {
            engine: self,
            test,
            run,
            options,
            session,
            observed: Vec::new(),
        };
        let mut attempt = match runner.steps() {
            Ok(()) => Attempt {
                status: Status::Pass,
                ..Attempt::default()
            },
            Err(Stop::Skip(reason)) => Attempt {
                reason: Some(reason),
                ..Attempt::default()
            },
            Err(Stop::Bad(status, failures)) => Attempt {
                status,
                failures,
                ..Attempt::default()
            },
            Err(Stop::Interrupted) => Attempt {
                stopped: true,
                ..Attempt::default()
            },
        };
        let log = runner.session.log.into_iter().flatten();
        attempt.log = log
            .map(|(command, output)| output_section(&format!("$ {command}"), &output))
            .collect();
        Attempt {
            seconds: started.elapsed().as_secs_f64(),
            usage: runner.session.usage,
            observed: runner.observed,
            ..attempt
        }
    }
}

pub(super) struct Runner<'a> {
    engine: &'a Engine<'a>,
    test: &'a Test,
    pub run: &'a Run,
    options: Options,
    pub session: Session<'a>,
    observed: Vec<Observed>,
}

impl Runner<'_> {
    fn steps(&mut self) -> Result<(), Stop> {
        if let Some(scratch) = &self.run.scratch {
            self.engine.workspace.make_scratch(scratch)?;
        }
        let mut failures = Vec::new();
        for (index, step) in self.run.steps.iter().enumerate() {
            if step.needs.as_ref().is_some_and(|file| !file.exists()) {
                continue;
            }
            let exited_well = self.step(index, step, &mut failures)?;
            let goes_on = failures.is_empty() || self.options.observe && exited_well;
            if !goes_on {
                break;
            }
        }
        if failures.is_empty() {
            Ok(())
        } else {
            Err(Stop::Bad(Status::Fail, failures))
        }
    }

    /// Adds what did not hold to `failures`, and says whether the exit status did.
    fn step(
        &mut self,
        index: usize,
        step: &Step,
        failures: &mut Vec<Failure>,
    ) -> Result<bool, Stop> {
        let (exit, mut execution) = self.execute(&step.script, step, None)?;
        let exited_well = step.exit.rule.accepts(exit);
        let reads_streams = self.options.observe
            || !step.expectations.is_empty()
            || self
                .run
                .rules
                .skips
                .iter()
                .any(|skip| skip.output.is_some());
        // A flood that nothing judges is never loaded.
        let load = |captured: &mut Captured, is_judged: bool| match is_judged {
            true => std::mem::take(captured).into_bytes(),
            false if exited_well => Ok(Vec::new()),
            false => captured.ends(),
        };
        let (stdout, stderr) = (
            load(&mut execution.stdout, reads_streams)?,
            load(&mut execution.stderr, reads_streams)?,
        );
        let mut observed = Observed {
            step: index,
            exit,
            stdout,
            stderr,
        };
        if let Some(skip) = self
            .run
            .rules
            .skips
            .iter()
            .find(|skip| self.is_skipped_by(skip, &observed))
        {
            return Err(Stop::Skip(
                skip.output
                    .as_ref()
                    .map_or(format!("it {exit}"), |text| format!("it says `{text}`")),
            ));
        }

        let mut unscrubbed = Vec::new();
        for expectation in &step.expectations {
            let Expectation::Text {
                stream,
                scrubber: Some(scrubber),
                ..
            } = expectation
            else {
                continue;
            };
            let bytes = if *stream == Stream::Stdout {
                &mut observed.stdout
            } else {
                &mut observed.stderr
            };
            let scrubbed = self.scrub(scrubber, step, bytes)?;
            unscrubbed.push((*stream, std::mem::replace(bytes, scrubbed)));
        }
        self.restart_clock();
        let evidence = Evidence {
            step,
            execution: &execution,
            observed: &observed,
            unscrubbed: &unscrubbed,
            base: &self.engine.config.base,
            watch: &self.session.watch,
        };
        let found = evidence
            .failures()
            .map_err(|failure| Stop::Bad(Status::Error, vec![failure]))?;
        // Checks that were cut short have not failed.
        let is_checked = |each| matches!(each, &Expectation::Checks { .. });
        if !found.is_empty()
            && step.expectations.iter().any(is_checked)
            && let Some(halt) = self.session.watch.expired()
        {
            let (status, message) = self.explain(halt)?;
            return Err(Stop::Bad(status, vec![Failure::new(message)]));
        }
        failures.extend(found);
        if self.options.observe {
            self.observed.push(observed);
        }
        Ok(exited_well)
    }

    fn is_skipped_by(&self, skip: &Skip, observed: &Observed) -> bool {
        let has = |name: &String| {
            self.engine
                .features(&self.engine.settings(self.test))
                .is_ok_and(|all| all.present.contains(name))
        };
        let says = |text: &String| {
            observed.stdout.contains_str(text) || observed.stderr.contains_str(text)
        };
        (skip.exit.is_some() || skip.output.is_some())
            && skip.exit.is_none_or(|exit| exit == observed.exit.number())
            && skip.output.as_ref().is_none_or(says)
            && skip.feature.as_ref().is_none_or(has)
    }
}
