//! Bringing `EXPECT`, `EXPECT-ERROR` and `EXIT` lines up to date.

mod writer;

use std::sync::Arc;

use bstr::ByteSlice;

pub use writer::Writer;

use super::Refusal;
use super::opposites::refuse_swap;
use super::trial::Trial;
use crate::config::Settings;
use crate::formats::directives::Kind;
use crate::plan::{Expectation, ExpectedText, Run, Stream, trimmed};
use crate::process::Exit;
use crate::text::Source;

/// What a run did, as directives see it.
#[derive(PartialEq)]
struct Behaviour {
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    exit: Exit,
}

/// The text of the directives' file once it expects what the runs did.
pub fn updated(
    holder: &Arc<Source>,
    trial: &Trial,
    settings: &Settings,
    force: bool,
) -> Result<Vec<u8>, Refusal> {
    let (run, did) = agreed(trial)?;
    let expected = expected_output(run).unwrap_or_default();
    let is_exit_expected = run.steps[0].exit.rule.accepts(did.exit);
    if !is_exit_expected {
        refuse_crash(did.exit, force)?;
    }
    let is_silent = did.stdout.is_empty() && did.stderr.is_empty();
    if !force {
        refuse_swap(expected, &did.stdout, &settings.opposites)?;
        if is_silent && did.exit == Exit::SUCCESS {
            return Err(
                "the program printed nothing, so the test would check nothing; \
                        --force accepts that"
                    .into(),
            );
        }
    }
    let mut lines = did.stdout.lines().chain(did.stderr.lines());
    if lines.any(|line| line != line.trim_ascii()) {
        return Err(
            "a line of its output ends in a blank, which no directive can say; \
                    take the blank off with `SCRUBBER: sed 's/ *$//'`"
                .into(),
        );
    }

    let mut writer = Writer::new(holder, settings)?;
    // An answer that the test itself states needs no line, as long as nothing else is expected.
    let is_inferred = (writer.directives.of(Kind::Expect)).all(|span| span.range.is_empty());
    if !(is_inferred && did.stdout == expected && did.stderr.is_empty()) {
        writer.set_lines(Kind::Expect, &did.stdout);
    }
    writer.set_lines(Kind::ExpectError, &did.stderr);
    let exit = did.exit.number().to_string();
    match writer.directives.last(Kind::Exit).cloned() {
        Some(span) if !is_exit_expected => writer.replace(&span, exit.as_bytes()),
        None if !is_exit_expected || is_silent => writer.add(Kind::Exit, exit.as_bytes()),
        _ => {}
    }
    Ok(writer.finish())
}

/// What all the runs that the directives speak for did, and the first of them.
fn agreed(trial: &Trial) -> Result<(&Run, Behaviour), Refusal> {
    let mut first: Option<(&Run, Behaviour)> = None;
    for (run, attempt) in trial.runs() {
        let Some(observed) = expected_output(run).and(attempt.observed.first()) else {
            let Some(failure) = attempt.failures.first() else {
                continue;
            };
            let reason = format!(
                "the tester `{}` fails, and no directive speaks for it; if the test is right, give it a DISABLE-TESTER line",
                run.tester
            );
            return Err(Refusal::because_of(reason, Some(failure)));
        };
        let did = Behaviour {
            stdout: trimmed(&observed.stdout),
            stderr: trimmed(&observed.stderr),
            exit: observed.exit,
        };
        match &first {
            None => first = Some((run, did)),
            Some((other, others)) if *others != did => {
                let [one, two] = [other, run].map(|run| format!("{} {}", run.tester, run.args));
                let (one, two) = (one.trim(), two.trim());
                let reason = format!("its runs disagree with each other: `{one}` and `{two}`");
                return Err(Refusal::because_of(reason, attempt.failures.first()));
            }
            Some(_) => {}
        }
    }
    first.ok_or_else(|| "no run has expectations to update".into())
}

fn refuse_crash(exit: Exit, force: bool) -> Result<(), Refusal> {
    let hint = match exit {
        Exit::Signal(_) => "",
        // A script in front of the program reports a crash as 128 and the signal's number,
        // and a program that it cannot start as 126 or 127.
        Exit::Code(126 | 127 | 132..=139) if !force => "; --force accepts the status",
        Exit::Code(_) => return Ok(()),
    };
    Err(format!("the program {exit}, a crash that no EXIT line expects{hint}").into())
}

/// `None` for a run of a tester that has commands of its own.
pub fn expected_output(run: &Run) -> Option<&[u8]> {
    run.steps[0]
        .expectations
        .iter()
        .find_map(|expectation| match expectation {
            Expectation::Text {
                stream: Stream::Stdout,
                expected,
                ..
            } => match &**expected {
                ExpectedText::Lines { text, .. } => Some(&text[..]),
                ExpectedText::Golden { .. } => None,
            },
            _ => None,
        })
}
