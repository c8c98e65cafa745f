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

/// Returns the step with its expectations. Where answers are compared, `output` keeps only those.
pub fn ask(
    commands: &mut Commands,
    step: &Step,
    against: &Against,
    exit: Exit,
    output: &mut Vec<u8>,
) -> Result<Step, Stop> {
    let options = &commands.run.options;
    let answers = &options.answers;
    let ours = answers.standing_for(output);
    // Nothing that the other program says could decide these, so it is not started.
    let has_declined =
        ours.iter().all(|answer| answers.is_giving_up(answer)) && excuse(answers, output).is_some();
    let is_of_no_interest = (against.only_after.as_deref()).is_some_and(|it| !ours.contains(&it));
    if has_declined || is_of_no_interest {
        return Err(no_answer(true, excuse(answers, output)));
    }

    let (their_exit, mut theirs) = run_other(commands, step, against)?;
    let given = [ours, answers.standing_for(&theirs)];
    let has_no_answers = given.iter().all(Vec::is_empty) && excuse(answers, &theirs).is_none();
    let (rule, scrubber) = if has_no_answers {
        let mut scrubbed = |output: &[u8]| match &against.scrubber {
            Some(scrubber) => commands.scrub(scrubber, &step.cwd, output),
            None => Ok(output.to_vec()),
        };
        theirs = scrubbed(&theirs)?;
        let is_blank = |output: &[u8]| output.trim_ascii().is_empty();
        if exit == their_exit && is_blank(&theirs) && is_blank(&scrubbed(output)?) {
            return Err(Stop::Skip(SkipReason::NoOutput));
        }
        (ExitRule::Exactly(their_exit), against.scrubber.clone())
    } else {
        if let Some(is_ours) = who_is_undecided(answers, &given) {
            let output = if is_ours { &*output } else { &theirs };
            return Err(no_answer(is_ours, excuse(answers, output)));
        }
        [*output, theirs] = given.map(|answers| answers.join("\n").into_bytes());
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

/// Its exit status and its output, unless it has failed to give an opinion.
fn run_other(
    commands: &mut Commands,
    step: &Step,
    against: &Against,
) -> Result<(Exit, Vec<u8>), Stop> {
    let other = Step {
        script: against.script.clone(),
        ..step.clone()
    };
    let (exit, execution) = commands.run_step(&other).map_err(|stop| match stop {
        // It has run into a limit.
        Stop::Failed(Status::Timeout | Status::Fail, _) => no_answer(false, None),
        stop => stop,
    })?;
    let output = execution.stdout.into_bytes()?;
    let errors = execution.stderr.into_bytes()?;
    let crash_sign = commands.run.options.crash_sign(&errors);
    if exit.is_crash() || crash_sign.is_some() {
        return Err(no_answer(false, crash_sign));
    }
    // Two programs that both refuse to start agree on nothing.
    if exit != Exit::SUCCESS && output.is_empty() {
        return Err(no_answer(false, errors.lines().next()));
    }
    Ok((exit, output))
}

/// The first line with which a program gives up or rejects its input.
fn excuse<'a>(answers: &Answers, output: &'a [u8]) -> Option<&'a [u8]> {
    let mut lines = output.lines().map(<[u8]>::trim_ascii);
    lines.find(|line| answers.is_rejection(line) || answers.is_giving_up(&line.to_str_lossy()))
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
