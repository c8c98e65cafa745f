//! Writing a new test's first expectations.

use super::overwritten::refuse_overwritten;
use super::{Additions, second_opinion};
use crate::edit::bless::{Decision, accept, decide};
use crate::edit::editor::Editor;
use crate::edit::mover::Mover;
use crate::edit::transaction::Transaction;
use crate::failure::Cause;
use crate::formats::{BlessOptions, Refusal};
use crate::outcome::Status;
use crate::suite::Test;
use crate::text::Edit;

/// Returns the time in which the test then passed.
pub fn write_expectations(
    mover: &Mover,
    additions: &Additions,
    test: &Test,
    transaction: &mut Transaction,
) -> Result<f64, Refusal> {
    let (editor, path) = (mover.editor, test.path(mover.editor.planner.config));
    let (format, new) = (editor.planner.format(test), &additions.new);
    if new.xfail.is_some() && editor.planner.plan(test).known_failure.is_some() {
        return Err("it is marked as a known failure already; leave out --xfail".into());
    }
    if let Some(edit) = format.mark(&editor.read(test)?, new)? {
        transaction.write(edit)?;
    }
    let prepared = format.prepare(&editor.read(test)?, new)?;
    if new.xfail.is_some() {
        prepared
            .edits
            .into_iter()
            .try_for_each(|edit| transaction.write(edit))?;
        if let Some(other) = additions.second_opinion {
            second_opinion::expect_its_answer(editor, other, test, transaction)?;
        }
        let (blessing, verdict) = editor.prove(test)?;
        refuse_overwritten(&blessing.files[0])?;
        let cause = verdict.first_failure().map(|failure| &failure.cause);
        return match verdict.status {
            _ if matches!(cause, Some(Cause::MissingGolden { .. })) => Err(
                "it has no golden file, so it would still fail once the bug is fixed; \
                 write one, or use --against"
                    .into(),
            ),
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
    let untried = editor.snapshots(test)?;
    let (blessing, verdict) = editor.try_out(editor.read_as_if(test, blanks.as_ref())?)?;
    refuse_overwritten(&untried[0])?;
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
            return Err(format!(
                "it would change {file}, which {other} reads too; give this test a file of its own"
            )
            .into());
        }
    }
    if let Some(blanks) = blanks {
        match edits.iter_mut().find(|edit| edit.before.path == path) {
            Some(filled_in) => filled_in.before = blanks.before,
            None => edits.push(blanks),
        }
    }
    let mut seconds = verdict.seconds();
    if !edits.is_empty() {
        let files;
        (files, seconds) = accept(editor, test, edits, transaction)?;
        refuse_overwritten(&files[0])?;
    }
    if let Some(other) = additions.second_opinion {
        second_opinion::refuse_disagreement(editor, other, test)?;
    }
    Ok(seconds)
}
