//! Writing a new test's first expectations.

use crate::edit::bless::{Decision, accept, decide};
use crate::edit::editor::Editor;
use crate::edit::mover::Mover;
use crate::edit::transaction::Transaction;
use crate::formats::{BlessOptions, NewTest, Refusal};
use crate::suite::Test;
use crate::text::Edit;

/// Returns the time in which the test then passed.
pub fn write_expectations(
    mover: &Mover,
    new: &NewTest,
    test: &Test,
    transaction: &mut Transaction,
) -> Result<f64, Refusal> {
    let (editor, path) = (mover.editor, test.path(mover.editor.planner.config));
    let format = editor.planner.format(test);
    let prepared = format.prepare(&editor.read(test)?, new)?;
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
