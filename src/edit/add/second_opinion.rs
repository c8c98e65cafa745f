//! `add --against`: another program confirms a new test. `other` plans the tests with its command.

use bstr::ByteSlice;

use crate::edit::editor::Editor;
use crate::edit::transaction::Transaction;
use crate::formats::{NewTest, Refusal, observe};
use crate::outcome::Status;
use crate::plan::{Expectation, Plan, Stream, trimmed};
use crate::report::outcome_of;
use crate::suite::{Planner, Test};
use crate::verdict::Verdict;

pub fn refuse_disagreement(editor: &Editor, other: &Planner, test: &Test) -> Result<(), Refusal> {
    let verdict = compare(editor, other.plan(test))?;
    match verdict.status {
        Status::Pass => Ok(()),
        _ => Err(Refusal::because_of(
            "the two programs disagree; if yours is wrong, --xfail keeps the test as a known bug",
            verdict.first_failure(),
        )),
    }
}

/// For a known bug: the test is to expect what the other program prints.
pub fn expect_its_answer(
    editor: &Editor,
    other: &Planner,
    test: &Test,
    transaction: &mut Transaction,
) -> Result<(), Refusal> {
    if compare(editor, other.plan(test))?.status == Status::Pass {
        return Err("the two programs agree, so it shows no known bug; leave out --xfail".into());
    }
    // Compared with itself, the other program passes only if it gives an answer, and keeps to it.
    let verdict = compare(editor, with_other_program(other.plan(test), true))?;
    let theirs = last_output(&verdict).filter(|_| verdict.status == Status::Pass);
    let theirs = theirs.ok_or_else(|| {
        let reason = "the other program gives no steady output to expect; try another";
        Refusal::because_of(reason, verdict.first_failure())
    })?;

    let blessing = editor.read(test)?;
    let plan = with_other_program(other.plan(test), false);
    let answers = &plan.runs[0].options.answers;
    let their_answers = answers.standing_for(theirs);
    let texts = blessing
        .plan
        .steps()
        .filter_map(|it| it.text(Stream::Stdout));
    let expected = texts.last().map(|text| text.expected.text());
    if let Some(expected) = expected.filter(|text| !text.is_empty()) {
        let is_confirmed = match their_answers.is_empty() {
            true => trimmed(expected) == trimmed(theirs),
            false => answers.standing_for(expected) == their_answers,
        };
        let reason = "the other program does not print what the test expects; correct the test";
        if !is_confirmed {
            return Err(reason.into());
        }
    } else {
        if !their_answers.is_empty() {
            let verdict = observe(editor.runner, &plan, true)?;
            let printed = last_output(&verdict).unwrap_or_default();
            if !printed.lines().eq(theirs.lines()) {
                let reason = "the other program prints more than its answers, and yours need not \
                          print the same; write what the test expects by hand";
                return Err(reason.into());
            }
        }
        let new = NewTest {
            args: &[],
            sibling: false,
            xfail: None,
            output: Some(theirs),
        };
        let edits = editor.planner.format(test).prepare(&blessing, &new)?.edits;
        edits.into_iter().try_for_each(|it| transaction.write(it))?;
    }
    match their_answers.is_empty() {
        true => refuse_hopeless(editor, &plan, test),
        false => Ok(()),
    }
}

/// If the other program fails the finished test, a mended build of ours would fail it too. `theirs`
/// is the plan that starts the other program.
fn refuse_hopeless(editor: &Editor, theirs: &Plan, test: &Test) -> Result<(), Refusal> {
    let mut plan = editor.planner.plan(test);
    plan.known_failure = None;
    plan.runs.truncate(1);
    let steps = plan.runs.iter_mut().flat_map(|run| &mut run.steps);
    let pairs = steps.zip(&theirs.runs[0].steps);
    for (step, their_step) in pairs.filter(|(step, _)| step.text(Stream::Stdout).is_some()) {
        step.script = their_step.script.clone();
        // What else the other program says is no concern of the test's.
        step.expectations
            .retain(|it| matches!(it, Expectation::Text(text) if text.stream == Stream::Stdout));
    }
    if plan.steps().all(|it| it.text(Stream::Stdout).is_none()) {
        return Ok(());
    }
    let verdict = observe(editor.runner, &plan, true)?;
    if verdict.status != Status::Pass {
        let reason = "the other program would fail this test too; write what it expects by hand";
        return Err(Refusal::because_of(reason, verdict.first_failure()));
    }
    Ok(())
}

fn compare(editor: &Editor, plan: Plan) -> Result<Verdict, Refusal> {
    let verdict = observe(editor.runner, &plan, true)?;
    if verdict.status == Status::Skip {
        let outcome = outcome_of(&plan, &verdict, &editor.planner.config.base);
        let reason = outcome.reason.unwrap_or_default();
        return Err(
            format!("--against cannot confirm it, because {reason}; try another program").into(),
        );
    }
    Ok(verdict)
}

/// The plan with the other program in place of ours.
fn with_other_program(mut plan: Plan, still_compares: bool) -> Plan {
    for step in plan.runs.iter_mut().flat_map(|run| &mut run.steps) {
        if let Some(against) = &step.against {
            step.script = against.script.clone();
        }
        step.against.take_if(|_| !still_compares);
    }
    plan
}

fn last_output(verdict: &Verdict) -> Option<&[u8]> {
    Some(
        verdict
            .runs
            .first()?
            .observed
            .last()?
            .stream(Stream::Stdout),
    )
}
