//! The sentence for each kind of failure, and for each reason to skip a run.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use bytesize::ByteSize;
use itertools::Itertools;

use super::diff;
use crate::command::Inversion;
use crate::exec::{Culprit, Exit, StartError};
use crate::failure::{Cause, Failure};
use crate::plan::{ExitRule, ExpectedMessage};
use crate::text::{Pattern, clipped, counted, excerpt, visible};
use crate::verdict::SkipReason;

pub fn skip_reason(reason: &SkipReason) -> String {
    match reason {
        SkipReason::Exit(exit) => format!("it {exit}"),
        SkipReason::Printed(text) => format!("it printed `{text}`"),
        SkipReason::NoAnswer { is_ours, line } => format!(
            "{} gave no answer to compare{}",
            if *is_ours {
                "your program"
            } else {
                "the other program"
            },
            line.as_ref()
                .map_or(String::new(), |line| format!(": {}", clipped(line, 0)))
        ),
        SkipReason::NoOutput => "neither program printed anything to compare".to_owned(),
        SkipReason::NotFound(name) => format!("{} was not found", quoted(name)),
    }
}

pub fn message(failure: &Failure) -> String {
    let file_name = |path: &Path| quoted(path.file_name().unwrap_or_default());
    match &failure.cause {
        Cause::Malformed(message) => message.clone(),
        Cause::NotStarted(error) => start_error(error),
        Cause::Preparation(culprit) => format!(
            "{}; this is a setup command, not the program under test",
            what_it_did(culprit)
        ),
        Cause::Io(error) => format!("regress could not run this test: {error}"),
        Cause::Panic => "regress itself failed on this test; please report it".to_owned(),
        Cause::Scrubber(exit) => format!("the scrubber {exit}"),
        Cause::TimeLimit(limit) => format!(
            "it ran past the time limit of {}",
            humantime::format_duration(*limit)
        ),
        Cause::MemoryLimit(bytes) => format!(
            "it was stopped at the memory limit of {} (`memory`)",
            ByteSize(*bytes)
        ),
        Cause::OutputLimit(bytes) => format!(
            "it was stopped at the output limit of {} (`output-limit`)",
            ByteSize(*bytes)
        ),
        Cause::Exit {
            culprit:
                Some(Culprit::Program {
                    failed_check: Some(check),
                    ..
                }),
            ..
        } => {
            format!("the check in line {} failed: {}", check.line, check.summary)
        }
        Cause::Exit {
            wanted,
            actual,
            culprit,
        } => {
            let did = culprit.as_ref().map_or(format!("it {actual}"), what_it_did);
            match *wanted {
                ExitRule::SUCCESS => did,
                ExitRule::Nonzero | ExitRule::Any | ExitRule::OneOf(_) if actual.is_crash() => {
                    format!("{did}, which is a crash, not an ordinary exit")
                }
                ExitRule::Nonzero | ExitRule::Any if actual.is_failure_to_start() => {
                    format!("{did}, which means that a program could not be started")
                }
                _ => format!("{did}, but it must {}", wanted_exit(*wanted)),
            }
        }
        Cause::CrashSign(line) => format!("it crashed: {}", excerpt(line.trim_ascii(), 1)),
        Cause::Text(mismatch) => diff::describe(mismatch).0,
        Cause::MissingGolden { name, .. } => {
            format!("the golden file {name} is missing; `regress bless` writes it")
        }
        Cause::Checks {
            failed: Some(check),
            ..
        } => check.summary.clone(),
        Cause::Checks { prefix, .. } => format!("the {prefix} lines could not be checked"),
        Cause::MissingMessage(wanted) => {
            format!("expected message not printed: {}", wanted_message(wanted))
        }
        Cause::UnexpectedMessage(message) => format!(
            "unexpected message: {}",
            clipped(
                message
                    .printed
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .as_bytes(),
                0
            )
        ),
        Cause::UnreadOutput(text) => format!(
            "no pattern in `messages` matches this output: {}",
            clipped(text.trim_ascii().lines().next().unwrap_or_default(), 0)
        ),
        Cause::NoLineMatches(pattern) => {
            format!("no line of output matches `{}`", pattern.as_str())
        }
        Cause::ForbiddenLine(line) => format!(
            "it printed a forbidden line: {}",
            excerpt(line.trim_ascii(), 1)
        ),
        Cause::MissingFile(path) => format!(
            "the compiler succeeded, but did not create {} (`artifact`)",
            file_name(path)
        ),
        Cause::UnwantedFile(path) => format!(
            "the compiler created {}, although it should have rejected the test",
            file_name(path)
        ),
        Cause::UnexpectedPass if failure.span.is_none() => {
            "this test passes now; remove its `xfail` from levels.yaml".to_owned()
        }
        Cause::UnexpectedPass => "this test passes now; remove the XFAIL line".to_owned(),
        Cause::Reported(status) => format!("lit ran this test, and reports `{status}`"),
        Cause::ForkDisagrees { forked, normal } => {
            format!(
                "the result was {forked} with the fork server, but {normal} without it; use --no-fork to turn the fork server off"
            )
        }
        Cause::PassedOnRetry(number) => format!("it failed, and passed on retry {number}"),
        Cause::SometimesFails { failed, attempts } => format!(
            "it failed {} in {attempts} attempts",
            counted(*failed as usize, "time")
        ),
    }
}

/// Completes "it must": "exit with 0".
pub fn wanted_exit(rule: ExitRule) -> String {
    match rule {
        ExitRule::Exactly(Exit::Code(code)) => format!("exit with {code}"),
        ExitRule::Exactly(Exit::Signal(signal)) => format!("die by signal {signal}"),
        ExitRule::OneOf(set) => format!("exit with one of {}", set.numbers().join(", ")),
        ExitRule::Nonzero => "exit with a status other than 0, and not crash".to_owned(),
        ExitRule::Any => "exit with any status, and not crash".to_owned(),
    }
}

pub fn wanted_message(wanted: &ExpectedMessage) -> String {
    let said = [
        ("", wanted.text.as_deref()),
        ("with ", wanted.contains.as_deref()),
        ("matching ", wanted.regex.as_deref().map(Pattern::as_str)),
    ];
    let said = said
        .into_iter()
        .filter_map(|(how, text)| Some(format!("{how}`{}`", clipped(text?.as_bytes(), 0))));
    let kind = wanted.kind.as_ref().map(|kind| visible(kind).into_owned());
    let line = wanted
        .line
        .map_or("at any line".to_owned(), |line| format!("at line {line}"));
    kind.into_iter().chain(said).chain([line]).join(" ")
}

fn what_it_did(culprit: &Culprit) -> String {
    match culprit {
        Culprit::Program {
            name,
            exit,
            inversion,
            ..
        } => {
            let objection = match inversion {
                None => "",
                Some(Inversion::Not) => ", which `not` does not accept",
                Some(Inversion::Bang) => ", which `!` does not accept",
                Some(Inversion::NotCrash) => ", but `not --crash` expects a crash",
            };
            format!("{} {exit}{objection}", quoted(name))
        }
        Culprit::Negation => "the pipeline after `!` succeeded".to_owned(),
        Culprit::NoFolder(folder) => format!("`cd` failed: there is no folder {}", quoted(folder)),
    }
}

fn start_error(error: &StartError) -> String {
    match error {
        StartError::NotFound(name) if name.as_bytes().contains(&b'/') => {
            format!("the program {} was not found", quoted(name))
        }
        StartError::NotFound(name) => format!(
            "the program {} was not found; put its folder on PATH, or under `path` in levels.yaml",
            quoted(name)
        ),
        StartError::Refused { program, error } => {
            format!("cannot start {}: {error}", quoted(program))
        }
        StartError::Redirection { file, error } => format!("cannot open {}: {error}", quoted(file)),
        StartError::AmbiguousRedirection(file) => {
            format!("{} names more than one file", quoted(file))
        }
        StartError::InBash(Some(complaint)) => {
            format!("bash could not run the command: {}", clipped(complaint, 0))
        }
        StartError::InBash(None) => "bash could not start a program".to_owned(),
    }
}

fn quoted(name: &OsStr) -> String {
    format!("`{}`", visible(name.as_bytes()))
}
