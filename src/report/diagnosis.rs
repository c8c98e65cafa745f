//! What kind of failure a test has, and what it shares with others that fail for the same reason.

use std::sync::LazyLock;

use bstr::ByteSlice;
use itertools::Itertools;
use regex::Regex;

use crate::answers::Answers;
use crate::exec::{Culprit, Exit};
use crate::failure::{Cause, Failure, Mismatch};
use crate::filecheck::NearMiss;
use crate::outcome::{Kind, Status};
use crate::plan::{Plan, RunOptions};
use crate::text::clipped;
use crate::verdict::{RunVerdict, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub kind: Kind,
    /// It holds nothing that differs from start to start, such as an address.
    pub cause: Option<String>,
}

/// The worst among the runs that need attention.
pub(super) fn of_test(plan: &Plan, verdict: &Verdict) -> Option<Diagnosis> {
    let runs = plan.runs.iter().zip(&verdict.runs);
    let of_runs = runs.filter_map(|(run, result)| diagnose(result, &run.options));
    let (no_run, no_answers) = Default::default();
    let own = verdict
        .failures
        .iter()
        .map(|failure| of_failure(failure, &no_run, &no_answers));
    own.chain(of_runs).min_by_key(|diagnosis| diagnosis.kind)
}

pub fn diagnose(result: &RunVerdict, options: &RunOptions) -> Option<Diagnosis> {
    let failures = result
        .failures
        .iter()
        .filter(|_| result.status.needs_attention());
    let mut found = failures.map(|failure| of_failure(failure, result, &options.answers));
    match result.status {
        Status::Flaky => found.next(),
        _ => found.min_by_key(|diagnosis| diagnosis.kind),
    }
}

fn of_failure(failure: &Failure, run: &RunVerdict, answers: &Answers) -> Diagnosis {
    let (kind, cause) = match &failure.cause {
        Cause::Exit {
            culprit:
                Some(Culprit::Program {
                    failed_check: Some(check),
                    ..
                }),
            ..
        }
        | Cause::Checks {
            failed: Some(check),
            ..
        } => (Kind::Output, check.near_miss.as_deref().map(of_near_miss)),
        Cause::CrashSign(_) => (Kind::Crash, Some(crash(None, run))),
        // That of the program itself, before any `not`.
        &(Cause::Exit {
            culprit: Some(Culprit::Program { exit, .. }),
            ..
        }
        | Cause::Exit { actual: exit, .. }) => match exit.is_crash() || run.crash_sign.is_some() {
            true => (Kind::Crash, Some(crash(Some(exit), run))),
            false => (Kind::Exit, complaint(exit, run)),
        },
        Cause::Text(mismatch) => return of_mismatch(mismatch, answers),
        Cause::TimeLimit(_) => (Kind::Limit, Some("the time limit".to_owned())),
        Cause::MemoryLimit(_) => (Kind::Limit, Some("the memory limit".to_owned())),
        Cause::OutputLimit(_) => (Kind::Limit, Some("the output limit".to_owned())),
        Cause::Malformed(_)
        | Cause::NotStarted(_)
        | Cause::Preparation(_)
        | Cause::Io(_)
        | Cause::Panic
        | Cause::Scrubber(_)
        | Cause::MissingGolden { .. }
        | Cause::Reported(Status::Error) => (Kind::Setup, None),
        Cause::UnexpectedPass | Cause::Reported(Status::Xpass) => (Kind::UnexpectedPass, None),
        Cause::ForkDisagrees { .. }
        | Cause::PassedOnRetry(_)
        | Cause::SometimesFails { .. }
        | Cause::Reported(Status::Flaky) => (Kind::Unstable, None),
        Cause::Reported(Status::Timeout) => (Kind::Limit, None),
        Cause::Reported(_) => (Kind::Exit, None),
        Cause::Checks { .. }
        | Cause::MissingMessage(_)
        | Cause::UnexpectedMessage(_)
        | Cause::UnreadOutput(_)
        | Cause::NoLineMatches(_)
        | Cause::ForbiddenLine(_)
        | Cause::MissingFile(_)
        | Cause::UnwantedFile(_) => (Kind::Output, None),
    };
    Diagnosis { kind, cause }
}

fn of_mismatch(mismatch: &Mismatch, answers: &Answers) -> Diagnosis {
    let texts = [&mismatch.expected, &mismatch.actual];
    let [expected, actual] = texts.map(|text| answers.given_in(text));
    let gave_up = || {
        let mut pairs = expected.iter().zip(&actual);
        pairs.find(|(old, new)| answers.is_giving_up(new) && !answers.is_giving_up(old))
    };
    let (kind, cause) = if let Some((old, new)) = answers.contradiction(&expected, &actual) {
        (Kind::WrongAnswer, format!("`{new}` in place of `{old}`"))
    } else if let Some((_, new)) = gave_up() {
        (Kind::GaveUp, format!("`{new}`"))
    } else {
        let lines = texts.map(|text| text.get(mismatch.line_start..)?.lines().next());
        (Kind::Output, of_changed_line(lines))
    };
    Diagnosis {
        kind,
        cause: Some(cause),
    }
}

fn of_near_miss(miss: &NearMiss) -> String {
    changed_word(&miss.wanted, &miss.line, &miss.unfit)
        .unwrap_or_else(|| "a line has other names or numbers, or has them in another order".into())
}

fn of_changed_line(lines: [Option<&[u8]>; 2]) -> String {
    if let [Some(old), Some(new)] = lines
        && keywords(old).any(|word| keywords(new).contains(&word))
        && let Some(cause) = changed_word(old, new, new)
    {
        return cause;
    }
    let quoted = |line| format!("`{}`", clipped(line, 0));
    let [old, new] = lines.map(|line| line.map_or("nothing".to_owned(), quoted));
    format!("{new} in place of {old}")
}

/// One change to a program shows as the same word in many tests, whatever stands around it.
/// `changed` is the part of `new` in which to look.
fn changed_word(old: &[u8], new: &[u8], changed: &[u8]) -> Option<String> {
    let only_in = |text, other| keywords(text).find(|word| !keywords(other).contains(word));
    let added = only_in(changed, old).map(|word| format!("`{}` is new", clipped(word, 0)));
    let lost = || only_in(old, new).map(|word| format!("`{}` is missing", clipped(word, 0)));
    added.or_else(lost).map(|what| what + " in a line")
}

/// Words with a digit or a sigil, such as `i32` and `%x`, differ from test to test.
fn keywords(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_';
    let words = line.split(|byte| byte.is_ascii_whitespace() || b"()[]{}<>,:;='\"`".contains(byte));
    words.filter(move |word| word.len() > 1 && word.iter().all(is_letter))
}

/// How the program ended, what it reported, and the top frame of its own code.
fn crash(exit: Option<Exit>, run: &RunVerdict) -> String {
    // The second form is that of LLVM when it has no symbolizer.
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?:\s*#\d+|\d+ +\S+ *) 0x[0-9a-f]+ (?:in )?([\w:~<>]+)")
            .expect("it is valid")
    });
    static REPORTS_IT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(__|_?(pthread_kill|g?signal|raise|abort)$|llvm::(sys::|report_fatal|llvm_unreachable))|SignalHandler")
            .expect("it is valid")
    });
    // Such a line is no proof of a crash. Once there is one, it says more than a plea for a bug report.
    static LAST_WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(\w+ ERROR: |Fatal |UNREACHABLE ).*").expect("it is valid")
    });
    let last_words = LAST_WORDS
        .find(&run.errors)
        .map(|line| line.as_str().as_bytes());
    let mut frames = FRAME
        .captures_iter(&run.errors)
        .map(|groups| groups[1].to_owned());
    let parts = [
        exit.map(|exit| exit.to_string()),
        last_words
            .or(run.crash_sign.as_deref())
            .map(|line| clipped(without_passing_details(&line.to_str_lossy()).as_bytes(), 0)),
        frames
            .find(|name| !REPORTS_IT.is_match(name))
            .map(|name| format!("in {name}")),
    ];
    parts.into_iter().flatten().join("; ")
}

/// With the first message on standard error, or else the first line of the output that was not expected.
fn complaint(exit: Exit, run: &RunVerdict) -> Option<String> {
    let unexpected = run
        .failures
        .iter()
        .find_map(|failure| match &failure.cause {
            Cause::Text(mismatch) => mismatch.actual.get(mismatch.line_start..)?.lines().next(),
            _ => None,
        });
    // A heading, such as that of a traceback, is the same for many errors.
    let is_message = |line: &&[u8]| !matches!(line, [] | [b' ', ..] | [.., b':']);
    let errors = || run.errors.as_bytes().lines();
    let said = errors()
        .find(is_message)
        .or(errors().next())
        .or(unexpected)?;
    let said = without_numbers(&without_passing_details(&said.to_str_lossy()));
    Some(format!("{exit}; {}", clipped(said.as_bytes(), 0)))
}

/// Addresses, process and thread numbers, folders, and the place in the test.
fn without_passing_details(line: &str) -> String {
    static DETAIL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b0x[0-9a-f]+|==\d+==|\(\d+\)|\bt\d+\b|[^\s:`']*/|\S+:\d+[:.]\d+: (error|internal compiler error)")
            .expect("it is valid")
    });
    DETAIL.replace_all(line.trim(), "$1").into_owned()
}

fn without_numbers(text: &str) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").expect("it is valid"));
    NUMBER.replace_all(text, "N").into_owned()
}
