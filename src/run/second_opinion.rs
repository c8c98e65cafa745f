//! `--against`: another program supplies what a step must do.

use std::sync::Arc;

use bstr::ByteSlice;

use super::commands::{Commands, Stop};
use crate::answers::Answers;
use crate::exec::Exit;
use crate::outcome::Status;
use crate::plan::{
    Against, ExitRule, Expectation, ExpectedText, Reader, Step, Stream, TextExpectation, Whitespace,
};
use crate::verdict::SkipReason;

/// Returns the step with its expectations. Where answers are compared, `ours` keeps only those.
pub fn ask(
    commands: &mut Commands,
    step: &Step,
    against: &Against,
    exit: Exit,
    ours: &mut Vec<u8>,
) -> Result<Step, Stop> {
    let other = Step {
        script: against.script.clone(),
        ..step.clone()
    };
    let (their_exit, execution) = commands.run_step(&other).map_err(|stop| match stop {
        // It has run into a limit.
        Stop::Failed(Status::Timeout | Status::Fail, _) => no_answer(false, None),
        stop => stop,
    })?;
    let (options, mut theirs) = (&commands.run.options, execution.stdout.into_bytes()?);
    let their_errors = execution.stderr.into_bytes()?;
    let crash_sign = options.crash_sign(&their_errors);
    if their_exit.is_crash() || crash_sign.is_some() {
        return Err(no_answer(false, crash_sign));
    }

    // Two programs that both refuse to start agree on nothing.
    if their_exit != Exit::SUCCESS && theirs.is_empty() {
        return Err(no_answer(false, their_errors.lines().next()));
    }

    let answers = &options.answers;
    let outputs = [&*ours, &theirs];
    let given = outputs.map(|output| answers.given_in(output));
    let is_rejected = |output: &&Vec<u8>| output.lines().any(|line| answers.is_rejection(line));
    let (rule, scrubber) = if given.iter().all(Vec::is_empty) && !outputs.iter().any(is_rejected) {
        if let Some(scrubber) = &against.scrubber {
            theirs = commands.scrub(scrubber, &step.cwd, &theirs)?;
        }
        (ExitRule::Exactly(their_exit), against.scrubber.clone())
    } else {
        if let Some(is_ours) = who_is_undecided(answers, &given) {
            let output = outputs[usize::from(!is_ours)];
            let says_why = |line: &&[u8]| {
                answers.is_rejection(line) || answers.is_giving_up(&line.to_str_lossy())
            };
            return Err(no_answer(is_ours, output.lines().find(says_why)));
        }
        [*ours, theirs] = given.map(|answers| answers.join("\n").into_bytes());
        (ExitRule::Exactly(exit), None)
    };
    let expected = ExpectedText::Lines {
        text: bstr::concat(theirs.lines().flat_map(|line| [line, b"\n"])),
        spans: Vec::new(),
        reader: Reader::Inferred,
        open_lines: Vec::new(),
    };
    let text = TextExpectation {
        stream: Stream::Stdout,
        scrubber,
        expected: Arc::new(expected),
        whitespace: Whitespace::Exact,
    };
    Ok(Step {
        exit: rule.into(),
        expectations: vec![Expectation::Text(text)],
        ..step.clone()
    })
}

/// `Some(true)` for our program. One contradiction decides, whatever else was left open.
fn who_is_undecided(answers: &Answers, [ours, theirs]: &[Vec<&str>; 2]) -> Option<bool> {
    let questions = ours.len().max(theirs.len()).max(1);
    let is_undecided = |given: &[&str]| {
        given.len() < questions || given.iter().any(|answer| answers.is_giving_up(answer))
    };
    let is_open = answers.contradiction(ours, theirs).is_none()
        && (is_undecided(ours) || is_undecided(theirs));
    is_open.then(|| is_undecided(ours))
}

fn no_answer(is_ours: bool, line: Option<&[u8]>) -> Stop {
    Stop::Skip(SkipReason::NoAnswer {
        is_ours,
        line: line.map(<[u8]>::to_vec),
    })
}
