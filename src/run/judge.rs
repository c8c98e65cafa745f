//! Comparing what a step did with what was expected of it.

use std::cell::Cell;
use std::io;
use std::path::Path;

use bstr::ByteSlice;

use super::commands::{Stop, rerun};
use super::line_patterns;
use super::output::Output;
use crate::command::Script;
use crate::exec::builtins::Call;
use crate::exec::{Culprit, Execution, Executor, Exit, builtins};
use crate::failure::{Cause, Excerpt, Failure, Printed, REPORT_LINES};
use crate::plan::{
    ExitRule, Expectation, ExpectedExit, ExpectedText, Run, RunOptions, Step, Stream,
    TextExpectation,
};

pub struct Evidence<'a> {
    pub run: &'a Run,
    pub step: &'a Step,
    pub execution: &'a Execution,
    pub exit: Exit,
    /// A line that reports a crash and that the test does not expect.
    pub crash_sign: Option<&'a [u8]>,
    pub printed: &'a [Output; 2],
    /// For each stream that has a scrubber, what that made of it.
    pub scrubbed: &'a [Option<Output>; 2],
    pub executor: &'a Executor<'a>,
    /// How many FileCheck checks judging has made.
    pub checks_made: Cell<usize>,
}

/// A line of these streams that reports a crash, unless the step expects such a line.
pub fn unexpected_crash_sign(
    options: &RunOptions,
    step: &Step,
    streams: &[Output; 2],
) -> io::Result<Option<Vec<u8>>> {
    let sign_in = |stream: &Output| stream.crash_sign(options).transpose();
    let Some(line) = &streams.iter().rev().find_map(sign_in).transpose()? else {
        return Ok(None);
    };
    let expects_it = |expectation: &Expectation| match expectation {
        Expectation::Text(text) => options.crash_sign(text.expected.text()).is_some(),
        Expectation::Lines(patterns) => {
            let mut wanted = patterns.iter().filter(|each| !each.forbidden);
            wanted.any(|each| each.pattern.is_match(line) == Ok(true))
        }
        Expectation::Messages(messages) => messages
            .wanted
            .iter()
            .filter(|wanted| !wanted.is_forbidden)
            .any(|wanted| {
                let texts = wanted
                    .text
                    .iter()
                    .chain(&wanted.contains)
                    .filter(|text| !text.is_empty());
                texts.into_iter().any(|text| line.contains_str(text))
                    || wanted.regex.as_ref().is_some_and(|regex| {
                        !regex.as_str().is_empty() && regex.is_match(line) == Ok(true)
                    })
            }),
        _ => false,
    };
    Ok((!step.expectations.iter().any(expects_it)).then(|| line.clone()))
}

impl Evidence<'_> {
    /// What did not hold. The error is a reason why the step cannot be judged.
    pub fn failures(&self) -> Result<Vec<Failure>, Stop> {
        let exit_failure = self.exit();
        let exited_well = exit_failure.is_none();
        let mut failures = Vec::from_iter(exit_failure);
        let (mut shown, mut scrubber) = (Vec::new(), None);
        if let Some(mut failure) = self.failed_preparation() {
            self.complete(&mut failure, &[], None);
            return Err(Stop::error(failure));
        }
        for expectation in &self.step.expectations {
            match expectation {
                Expectation::Text(text) => {
                    let Some(failure) = self.text(text)? else {
                        continue;
                    };
                    scrubber = scrubber.or(text
                        .scrubber
                        .as_ref()
                        .filter(|_| text.stream == Stream::Stdout));
                    shown.push(text.stream);
                    failures.push(failure);
                }
                Expectation::Lines(patterns) => {
                    let streams = Stream::BOTH.map(|stream| &self.judged(stream).held[..]);
                    failures
                        .extend(line_patterns::failures(patterns, streams).map_err(Stop::error)?);
                }
                Expectation::Messages(expected) => {
                    let streams = self.printed.each_ref().map(|stream| &stream.held[..]);
                    failures.extend(
                        super::messages::failures(expected, streams, &self.step.cwd)
                            .map_err(Stop::error)?,
                    );
                }
                Expectation::Checks { file, prefix } => {
                    let failure = self.checks(file, prefix);
                    shown.extend(failure.is_some().then_some(Stream::Stdout));
                    failures.extend(failure);
                }
                Expectation::File(path) if exited_well && !path.exists() => {
                    failures.push(Cause::MissingFile(path.clone()).at(None))
                }
                Expectation::NoFile { path, span } if path.exists() => {
                    failures.push(Cause::UnwantedFile(path.clone()).at(span.as_ref()))
                }
                Expectation::File(_) | Expectation::NoFile { .. } => {}
            }
        }
        if let Some(last) = failures.last_mut() {
            self.complete(last, &shown, scrubber);
        }
        Ok(failures)
    }

    /// How many things were checked, once [`Evidence::failures`] has been called.
    pub fn expectations(&self) -> usize {
        let count = |expectation: &Expectation| match expectation {
            Expectation::Text(text) => match &*text.expected {
                ExpectedText::Lines { spans, .. } => spans.len().max(1),
                ExpectedText::Golden(_) => 1,
            },
            Expectation::Lines(patterns) => patterns.len(),
            Expectation::Messages(messages) => messages.wanted.len().max(1),
            Expectation::Checks { .. } => 0,
            Expectation::File(_) | Expectation::NoFile { .. } => 1,
        };
        let exits = if self.step.exit.rule == ExitRule::Any {
            0
        } else {
            self.execution.line + 1
        };
        exits + self.checks_made.get() + self.step.expectations.iter().map(count).sum::<usize>()
    }

    /// The last failure also has the streams that no other has shown, and the command to run again.
    fn complete(&self, last: &mut Failure, shown: &[Stream], scrubber: Option<&Script>) {
        let is_check_report = matches!(
            self.execution.culprit,
            Some((
                _,
                Culprit::Program {
                    failed_check: Some(_),
                    ..
                }
            ))
        );
        for stream in Stream::BOTH
            .into_iter()
            .filter(|stream| !shown.contains(stream))
        {
            let printed = &self.printed[stream as usize];
            last.output
                .extend(printed.excerpt_as(stream).map(|excerpt| match stream {
                    Stream::Stderr if is_check_report => {
                        Excerpt::of_check_report(excerpt.of, &printed.abridged(REPORT_LINES))
                    }
                    _ => excerpt,
                }));
        }
        last.rerun = Some(rerun(self.run, self.step, self.execution, scrubber));
    }

    fn judged(&self, stream: Stream) -> &Output {
        let scrubbed = self.scrubbed[stream as usize].as_ref();
        scrubbed.unwrap_or(&self.printed[stream as usize])
    }

    fn exit(&self) -> Option<Failure> {
        let (ExpectedExit { rule, span }, actual) = (&self.step.exit, self.exit);
        let line = &self.step.script.lines[self.execution.line];
        // Sanitizers and many runtimes exit with 1, so a suite's `exit: 1` does not ask for a crash.
        let names_this_status = match rule {
            ExitRule::Exactly(wanted) => span.is_some() || *wanted != Exit::Code(1),
            _ => actual.is_crash(),
        };
        let cause = if rule.accepts(actual) {
            Cause::CrashSign(self.crash_sign.filter(|_| !names_this_status)?.to_vec())
        } else {
            let first_program = || {
                let program = line.commands().next()?.invocation().into_iter().next()?;
                let name = Path::new(&program).file_name()?.into();
                Some(Culprit::Program {
                    name,
                    exit: actual,
                    inversion: None,
                    failed_check: None,
                })
            };
            let culprit = self.execution.culprit.clone().map(|(_, culprit)| culprit);
            Cause::Exit {
                wanted: *rule,
                actual,
                culprit: culprit.or_else(first_program),
            }
        };
        Some(cause.at(span.as_ref().or(line.span.as_ref())))
    }

    fn failed_preparation(&self) -> Option<Failure> {
        let (position, culprit) = self.execution.culprit.as_ref()?;
        let looks_as_wanted = self.exit != Exit::SUCCESS && self.step.exit.rule.accepts(self.exit);
        (looks_as_wanted && *position < self.step.script.preparations?)
            .then(|| Cause::Preparation(culprit.clone()).at(None))
    }

    fn text(&self, text: &TextExpectation) -> io::Result<Option<Failure>> {
        let stream = text.stream;
        let mismatch = super::text::mismatch(self.run, text, &|| self.judged(stream).pieces())?;
        // With any exit and no output, nothing at all would have been checked.
        let checks_more = self.step.exit.rule != ExitRule::Any || self.step.expectations.len() > 1;
        let mut failure = match (&*text.expected, mismatch) {
            (ExpectedText::Golden(golden), mismatch)
                if !golden.exists && (mismatch.is_some() || !checks_more) =>
            {
                let name = golden.name.clone();
                Cause::MissingGolden { name, mismatch }.at(None)
            }
            (_, None) => return Ok(None),
            (ExpectedText::Lines { spans, .. }, Some(mismatch)) => {
                let span = spans.get(mismatch.line).or(spans.last());
                Cause::Text(mismatch).at(span)
            }
            (ExpectedText::Golden(golden), Some(mismatch)) => {
                let span = golden.line(mismatch.line)?;
                Cause::Text(mismatch).at(Some(&span))
            }
        };
        if self.scrubbed[stream as usize].is_some() {
            let before = self.printed[stream as usize].excerpt(Printed::BeforeScrubber(stream));
            failure.output.push(before);
        }
        Ok(Some(failure))
    }

    fn checks(&self, file: &Path, prefix: &str) -> Option<Failure> {
        let verdict = builtins::file_check(Call {
            args: &[file.into(), format!("--check-prefix={prefix}").into()],
            cwd: &self.step.cwd,
            environment: &self.execution.environment,
            display_root: self.executor.display_root,
            stdin: &mut || Ok(self.judged(Stream::Stdout).held.clone()),
            is_cancelled: &|| self.executor.limits.expired().is_some(),
        });
        self.checks_made
            .set(self.checks_made.get() + verdict.checks);
        (verdict.status != 0).then(|| Failure {
            output: vec![Excerpt::of_check_report(
                Printed::FileCheckReport,
                &verdict.stderr,
            )],
            ..Cause::Checks {
                prefix: prefix.to_owned(),
                failed: verdict.failures.into_iter().next(),
            }
            .at(None)
        })
    }
}
