//! Putting verdicts and failures into words. Every report shows what is written here.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use bytesize::ByteSize;
use itertools::Itertools;

use super::paste::paste_line;
use super::{diagnosis, diff};
use crate::command::Inversion;
use crate::exec::{Culprit, Exit, StartError};
use crate::failure::{Cause, Excerpt, Failure, Printed};
use crate::filecheck::FailedCheck;
use crate::outcome::{
    Explanation, FORMAT_VERSION, Outcome, Place, RunOutcome, Section, SectionKind, Status,
};
use crate::paths::{name_of, relative};
use crate::plan::{ExitRule, ExpectedMessage, Plan, Run};
use crate::text::{Pattern, Span, clipped, counted, excerpt, visible};
use crate::verdict::{RunVerdict, SkipReason, Verdict};

/// The outcome of a test, still without the test's names and level. Files are named from `base`.
pub fn outcome_of(plan: &Plan, verdict: &Verdict, base: &Path) -> Outcome {
    let explained = |failures: &[Failure]| {
        failures
            .iter()
            .map(|failure| explain(failure, base))
            .collect()
    };
    let run_outcome = |(run, result): (&Run, &RunVerdict)| RunOutcome {
        tester: run.tester.clone(),
        status: result.status,
        args: run.args.clone(),
        seconds: rounded(result.seconds),
        cpu_seconds: rounded(result.usage.cpu_seconds),
        peak_bytes: result.usage.peak_bytes,
        forked: result.usage.forked,
        retries: result.retries,
        reason: result.skip.as_ref().map(skip_reason),
        failures: explained(&result.failures),
        log: result.log.iter().map(section).collect(),
    };
    let runs = plan
        .runs
        .iter()
        .zip(&verdict.runs)
        .map(run_outcome)
        .collect_vec();
    let warnings = plan.typos.iter().filter(|_| plan.ignores_typos);
    let diagnosis = verdict
        .status
        .needs_attention()
        .then(|| diagnosis::of_test(plan, verdict))
        .flatten();
    Outcome {
        kind: diagnosis.as_ref().map(|it| it.kind),
        cause: diagnosis.and_then(|it| it.cause),
        status: verdict.status,
        seconds: rounded(verdict.seconds()),
        title: plan.title.clone(),
        reason: match verdict.status {
            Status::Skip => plan
                .skip
                .clone()
                .or_else(|| runs.iter().find_map(|run| run.reason.clone())),
            Status::Xfail => plan
                .known_failure
                .as_ref()
                .map(|known| known.reason.clone()),
            _ => None,
        },
        failures: explained(&verdict.failures),
        warnings: warnings
            .map(|typo| explain(&typo.clone().into(), base))
            .collect(),
        expectations: verdict.runs.iter().map(|run| run.expectations).sum(),
        retries_allowed: verdict.retries_allowed,
        version: FORMAT_VERSION,
        runs,
        ..Outcome::default()
    }
}

/// To a microsecond, which keeps reports short.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

fn skip_reason(reason: &SkipReason) -> String {
    match reason {
        SkipReason::Exit(exit) => format!("it {exit}"),
        SkipReason::Printed(text) => format!("it says `{text}`"),
        SkipReason::NoAnswer { is_ours, line } => format!(
            "{} gave no answer to compare{}",
            if *is_ours { "it" } else { "the other program" },
            line.as_ref()
                .map_or(String::new(), |line| format!(": {}", clipped(line, 0)))
        ),
        SkipReason::NoOutput => "neither program printed anything to compare".to_owned(),
        SkipReason::NotFound(name) => format!("{} was not found", quoted(name)),
    }
}

pub fn explain(failure: &Failure, base: &Path) -> Explanation {
    let (failed_check, mismatch) = match &failure.cause {
        Cause::Exit {
            culprit: Some(Culprit::Program { failed_check, .. }),
            ..
        }
        | Cause::Checks {
            failed: failed_check,
            ..
        } => (failed_check.as_ref(), None),
        Cause::Text(mismatch)
        | Cause::MissingGolden {
            mismatch: Some(mismatch),
            ..
        } => (None, Some(mismatch)),
        _ => (None, None),
    };
    let check_place = |check: &FailedCheck| Place {
        file: name_of(&relative(base, &check.file)),
        line: check.line,
        ..Place::default()
    };
    let diff = mismatch.map(|mismatch| diff::describe(mismatch).1);
    Explanation {
        message: message(failure),
        place: failure.span.as_ref().map(place).map(Box::new),
        check: failed_check.map(check_place).map(Box::new),
        sections: diff
            .into_iter()
            .chain(failure.output.iter().map(section))
            .collect(),
        rerun: failure.rerun.as_deref().map(paste_line),
    }
}

fn message(failure: &Failure) -> String {
    let file_name = |path: &Path| quoted(path.file_name().unwrap_or_default());
    match &failure.cause {
        Cause::Malformed(message) => message.clone(),
        Cause::NotStarted(error) => start_error(error),
        Cause::Preparation(culprit) => format!(
            "{}, which is not the program under test",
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
                    format!("{did}, which is a crash and no ordinary exit")
                }
                ExitRule::Nonzero | ExitRule::Any if actual.is_failure_to_start() => {
                    format!("{did}, which means that a program could not be started")
                }
                _ => format!("{did}, and it must {}", wanted_exit(*wanted)),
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
            format!("this message did not come: {}", wanted_message(wanted))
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
            "no pattern of `messages` reads this output: {}",
            clipped(text.trim_ascii().lines().next().unwrap_or_default(), 0)
        ),
        Cause::NoLineMatches(pattern) => {
            format!("no line of output matches `{}`", pattern.as_str())
        }
        Cause::ForbiddenLine(line) => format!(
            "this must not be printed, but was: {}",
            excerpt(line.trim_ascii(), 1)
        ),
        Cause::MissingFile(path) => format!(
            "the compiler succeeded, but did not make {} (`artifact`)",
            file_name(path)
        ),
        Cause::UnwantedFile(path) => format!(
            "{} was made, though the compiler had to refuse",
            file_name(path)
        ),
        Cause::UnexpectedPass if failure.span.is_none() => {
            "this test passes now; take it out from under `xfail` in levels.yaml".to_owned()
        }
        Cause::UnexpectedPass => "this test passes now; remove the XFAIL line".to_owned(),
        Cause::Reported(status) => format!("lit ran this test, and reports `{status}`"),
        Cause::ForkDisagrees { forked, normal } => {
            format!(
                "a forked start ended in {forked} and a normal start in {normal}; --no-fork starts every program normally"
            )
        }
        Cause::PassedOnRetry(number) => format!("it failed, and passed on retry {number}"),
        Cause::SometimesFails { failed, attempts } => format!(
            "it failed {} in {attempts}",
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
                Some(Inversion::NotCrash) => ", and `not --crash` wants a signal",
            };
            format!("{} {exit}{objection}", quoted(name))
        }
        Culprit::Negation => "the pipeline after `!` succeeded".to_owned(),
        Culprit::NoFolder(folder) => format!("`cd` found no folder {}", quoted(folder)),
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

fn section(excerpt: &Excerpt) -> Section {
    let title = match &excerpt.of {
        Printed::Stream(stream) => stream.name().to_owned(),
        Printed::BeforeScrubber(stream) => format!("{} before the scrubber", stream.name()),
        Printed::ScrubberErrors => "the scrubber's stderr".to_owned(),
        Printed::FileCheckReport => "FileCheck".to_owned(),
        Printed::ByCommand(command) => format!("$ {command}"),
    };
    Section {
        title,
        kind: SectionKind::Output,
        text: excerpt.text.clone(),
    }
}

fn place(span: &Span) -> Place {
    let (text, line) = (&span.source.text, span.line_range());
    let (start, end) = (span.range.start.min(line.end), span.range.end.min(line.end));
    let show = |part: &[u8], focus| match part.len() < 200 {
        true => visible(&part.replace("\t", " ")).into_owned(),
        false => clipped(part, focus),
    };
    let before = show(&text[line.start..start], start - line.start);
    let marked = show(&text[start..end], 0);
    Place {
        file: span.source.name.clone(),
        line: span.line(),
        mark: (before.len(), before.len() + marked.len()),
        text: before + &marked + &show(&text[end..line.end], 0),
    }
}
