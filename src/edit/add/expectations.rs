//! Writing a new test's first expectations.

use crate::edit::bless::{Decision, accept, decide};
use crate::edit::editor::Editor;
use crate::edit::mover::Mover;
use crate::edit::transaction::Transaction;
use crate::formats::{BlessOptions, NewTest, Refusal, observe};
use crate::outcome::Status;
use crate::plan::Plan;
use crate::report::outcome_of;
use crate::run::Runner;
use crate::suite::{Planner, Test};
use crate::text::Edit;

/// `planner` has the command of `--against`.
pub fn refuse_disagreement(planner: &Planner, runner: &Runner, test: &Test) -> Result<(), Refusal> {
    let plan = Plan {
        known_failure: None,
        ..planner.plan(test)
    };
    let verdict = observe(runner, &plan, true)?;
    match verdict.status {
        Status::Pass => Ok(()),
        Status::Skip => {
            let reason = outcome_of(&plan, &verdict, &planner.config.base)
                .reason
                .unwrap_or_default();
            Err(format!("nothing confirms its answer, because {reason}").into())
        }
        _ => Err(Refusal::because_of(
            "the two programs disagree",
            verdict.first_failure(),
        )),
    }
}

/// Returns the time in which the test then passed.
pub fn write_expectations(
    mover: &Mover,
    new: &NewTest,
    test: &Test,
    transaction: &mut Transaction,
) -> Result<f64, Refusal> {
    let (editor, path) = (mover.editor, test.path(mover.editor.planner.config));
    let format = editor.planner.format(test);
    if let Some(edit) = format.mark(&editor.read(test)?, new)? {
        transaction.write(edit)?;
    }
    let prepared = format.prepare(&editor.read(test)?, new)?;
    if new.xfail.is_some() {
        prepared
            .edits
            .into_iter()
            .try_for_each(|edit| transaction.write(edit))?;
        let (_, verdict) = editor.prove(test)?;
        return match verdict.status {
            Status::Xfail => Ok(verdict.seconds()),
            _ => Err("it passes, so it shows no known bug; leave out --xfail".into()),
        };
    }
    // The program first sees the test as it came, so that damage from our comments shows later.
    let mut blanks = None;
    for edit in prepared.edits.into_iter().filter(Edit::changes_anything) {
        match edit.before.path == path {
            true => blanks = Some(edit),
            false => transaction.write(edit)?,
        }
    }
    let editor = &Editor {
        options: BlessOptions {
            regenerate: prepared.regenerate,
            ..editor.options
        },
        ..*editor
    };
    let (blessing, verdict) = editor.try_out(editor.read_as_if(test, blanks.as_ref())?)?;
    let mut edits = match decide(format, blessing, &verdict)? {
        Decision::Update(_) if prepared.has_expectations && !editor.options.force => {
            let reason = "it fails the expectations that it came with; --force replaces them";
            return Err(Refusal::because_of(reason, verdict.first_failure()));
        }
        Decision::Update(proposal) => proposal.edits,
        _ => Vec::new(),
    };
    for Edit { before, .. } in &edits {
        if let Some(other) = mover.shared.other_reader(test, &before.path) {
            let (file, other) = (&before.name, &other.name);
            return Err(format!("it would change {file}, which {other} reads").into());
        }
    }
    if let Some(blanks) = blanks {
        match edits.iter_mut().find(|edit| edit.before.path == path) {
            Some(filled_in) => filled_in.before = blanks.before,
            None => edits.push(blanks),
        }
    }
    match edits.is_empty() {
        true => Ok(verdict.seconds()),
        false => Ok(accept(editor, test, edits, transaction)?.1),
    }
}
