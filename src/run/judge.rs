//! Holding what a step did against what was expected of it.

use std::ffi::OsString;
use std::path::Path;

use bstr::ByteSlice;

use super::sections::{output_section, stream_sections};
use super::{Observed, diff, line_patterns};
use crate::filecheck::FailedCheck;
use crate::outcome::{Failure, Place, Section};
use crate::paths::{name_of, relative};
use crate::plan::{ExitRule, Expectation, ExpectedText, Step, Stream, trimmed};
use crate::process::{Exit, Watch};
use crate::shell::builtins::{self, Call};
use crate::shell::{Execution, Script, paste_line};
use crate::text::{Source, decode, excerpt, failure_at, read_bytes, with_lf};

/// FileCheck's report is already short, unless the user asked for its dump.
const REPORT_LINES: usize = 4000;

pub struct Evidence<'a> {
    pub step: &'a Step,
    pub execution: &'a Execution,
    pub observed: &'a Observed,
    pub unscrubbed: &'a [(Stream, Vec<u8>)],
    pub base: &'a Path,
    pub watch: &'a Watch,
}

/// Reads as what a program must do: "exit with 0".
pub fn wanted_exit(rule: ExitRule) -> String {
    match rule {
        ExitRule::Exactly(Exit::Code(code)) => format!("exit with {code}"),
        ExitRule::Exactly(Exit::Signal(signal)) => format!("die by signal {signal}"),
        ExitRule::Nonzero => "exit with a status other than 0, 126 and 127".to_owned(),
        ExitRule::Any => "end in any way".to_owned(),
    }
}

impl Evidence<'_> {
    /// What did not hold. The error is a reason why the step cannot be judged.
    pub fn failures(&self) -> Result<Vec<Failure>, Failure> {
        let mut failures: Vec<Failure> = self.exit().into_iter().collect();
        let (mut diffed, mut filter) = (Vec::new(), None);
        for expectation in &self.step.expectations {
            match expectation {
                Expectation::Text {
                    stream,
                    scrubber,
                    expected,
                } => {
                    let Some(mut failure) = self.text(*stream, expected)? else {
                        continue;
                    };
                    let before = self.unscrubbed.iter().find(|(each, _)| each == stream);
                    let title = format!("{} before the scrubber", stream.name());
                    failure
                        .sections
                        .extend(before.map(|(_, bytes)| output_section(&title, bytes)));
                    filter = filter.or(scrubber.as_ref().filter(|_| *stream == Stream::Stdout));
                    diffed.push(*stream);
                    failures.push(failure);
                }
                Expectation::Lines(patterns) => {
                    failures.extend(line_patterns::failures(patterns, self.observed)?)
                }
                Expectation::Checks { file, prefix } => {
                    let failure = self.checks(file, prefix);
                    diffed.extend(failure.is_some().then_some(Stream::Stdout));
                    failures.extend(failure);
                }
                Expectation::NoFile { path, span } if path.exists() => {
                    let name = name_of(path.file_name().unwrap_or_default().as_ref());
                    failures.push(failure_at(
                        span.as_ref(),
                        format!("`{name}` was made, though the compiler had to refuse"),
                    ));
                }
                Expectation::NoFile { .. } => {}
            }
        }
        if let Some(last) = failures.last_mut() {
            self.complete(last, &diffed, filter);
        }
        Ok(failures)
    }

    /// The last failure also shows the streams that no diff has shown, and what to paste.
    fn complete(&self, last: &mut Failure, diffed: &[Stream], filter: Option<&Script>) {
        let Execution {
            line,
            cwd,
            environment,
            failed_checks,
            ..
        } = self.execution;
        let shown = [Stream::Stdout, Stream::Stderr]
            .into_iter()
            .filter(|stream| !diffed.contains(stream));
        let raw = |stream| {
            self.unscrubbed
                .iter()
                .find(|(each, _)| *each == stream)
                .map_or(self.stream(stream), |(_, raw)| raw)
        };
        last.sections
            .extend(stream_sections(shown.map(|stream| (stream, raw(stream)))));
        if let Some(report) = last
            .sections
            .last_mut()
            .filter(|last| !failed_checks.is_empty() && last.title == "stderr")
        {
            report.text = excerpt(&self.observed.stderr, REPORT_LINES);
        }
        last.rerun = Some(paste_line(
            &self.step.script,
            *line,
            filter,
            cwd,
            environment,
        ));
    }

    fn stream(&self, stream: Stream) -> &[u8] {
        if stream == Stream::Stdout {
            &self.observed.stdout
        } else {
            &self.observed.stderr
        }
    }

    fn exit(&self) -> Option<Failure> {
        let (wanted, exit) = (&self.step.exit, self.observed.exit);
        if wanted.rule.accepts(exit) {
            return None;
        }
        let line = &self.step.script.lines[self.execution.line];
        let program = line
            .commands()
            .next()
            .and_then(|command| command.invocation().into_iter().next());
        let program = program.map(|word| {
            format!(
                "`{}`",
                name_of(Path::new(&word).file_name().unwrap_or_default().as_ref())
            )
        });
        let did = self
            .execution
            .culprit
            .clone()
            .unwrap_or_else(|| format!("{} {exit}", program.unwrap_or("it".to_owned())));
        let check = self.execution.failed_checks.first();
        let message = match check {
            Some(check) => format!("the check in line {} failed: {}", check.line, check.summary),
            None if wanted.rule == ExitRule::SUCCESS => did,
            None => format!("{did}, and it must {}", wanted_exit(wanted.rule)),
        };
        Some(Failure {
            check: check.map(|check| self.place_of(check).into()),
            ..failure_at(wanted.span.as_ref().or(line.span.as_ref()), message)
        })
    }

    fn place_of(&self, check: &FailedCheck) -> Place {
        Place {
            file: name_of(&relative(self.base, &check.file)),
            line: check.line,
            ..Place::default()
        }
    }

    fn text(&self, stream: Stream, expected: &ExpectedText) -> Result<Option<Failure>, Failure> {
        let actual = self.stream(stream);
        match expected {
            ExpectedText::Lines { text, spans } => {
                Ok(
                    diff::compare(stream, text, &trimmed(actual)).map(|difference| {
                        let failure = failure_at(
                            spans.get(difference.line).or(spans.last()),
                            difference.message,
                        );
                        Failure {
                            sections: vec![difference.section],
                            ..failure
                        }
                    }),
                )
            }
            ExpectedText::Golden { path, name } => {
                let unreadable = |error| Failure::new(format!("cannot read {name}: {error}"));
                let (saved, actual) = (read_bytes(path).map_err(unreadable)?, with_lf(actual));
                // A program may itself print a byte-order mark.
                if with_lf(&saved) == actual {
                    return Ok(None);
                }
                let golden = Source::new(
                    path,
                    name,
                    with_lf(&decode(&saved).map_err(unreadable)?).into_owned(),
                );
                Ok(
                    diff::compare(stream, &golden.text, &actual).map(|difference| {
                        let line = golden
                            .text
                            .lines()
                            .take(difference.line + 1)
                            .last()
                            .unwrap_or(&golden.text);
                        Failure {
                            sections: vec![difference.section],
                            ..golden.span_of(line).failure(difference.message)
                        }
                    }),
                )
            }
        }
    }

    fn checks(&self, file: &Path, prefix: &str) -> Option<Failure> {
        let args: [OsString; 2] = [file.into(), format!("--check-prefix={prefix}").into()];
        let verdict = builtins::file_check(Call {
            args: &args,
            cwd: &self.step.cwd,
            environment: &self.execution.environment,
            display_root: self.base,
            stdin: &mut || Ok(self.observed.stdout.clone()),
            cancelled: &self.watch.alarm(),
        });
        let check = verdict.failures.first();
        let message = check.map_or(
            format!("the {prefix} lines could not be checked"),
            |check| check.summary.clone(),
        );
        let report = Section {
            text: excerpt(&verdict.stderr, REPORT_LINES),
            ..output_section("FileCheck", b"")
        };
        (verdict.status != 0).then(|| Failure {
            check: check.map(|check| self.place_of(check).into()),
            sections: vec![report],
            ..Failure::new(message)
        })
    }
}
