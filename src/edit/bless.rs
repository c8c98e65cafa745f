//! Bringing a failing test up to date. Proposing a change and making it are separate steps.

use std::path::Path;

use super::editor::Editor;
use super::patch::{Reader, unified};
use super::renumbering::only_renumbers;
use super::transaction::{Transaction, refuse_outside, refuse_protected};
use crate::formats::{Blessing, Format, Refusal, observe};
use crate::outcome::Status;
use crate::suite::Test;
use crate::text::{Edit, Snapshot};
use crate::verdict::Verdict;

pub enum Decision {
    Update(Proposal),
    /// It passes, or fails as it is marked to.
    Current,
    Skipped,
}

pub struct Proposal {
    pub(super) edits: Vec<Edit>,
    /// The files that the test was run with.
    files: Vec<Snapshot>,
}

impl Proposal {
    /// The transaction looks at the files that are edited, and this at the others.
    pub(super) fn refuse_outdated(&self) -> Result<(), Refusal> {
        let is_edited = |file: &&Snapshot| self.edits.iter().any(|it| it.before.path == file.path);
        refuse_changed(self.files.iter().filter(|file| !is_edited(file)))
    }

    /// One for each file, named from `base`.
    pub fn patches(&self, base: &Path, reader: Reader) -> Vec<Vec<u8>> {
        self.edits
            .iter()
            .map(|edit| unified(edit, base, reader))
            .collect()
    }
}

pub(super) fn refuse_changed<'a>(
    files: impl IntoIterator<Item = &'a Snapshot>,
) -> Result<(), Refusal> {
    match files.into_iter().find(|file| !file.is_current()) {
        Some(file) => Err(format!(
            "{} changed while regress was working on it; run the command again",
            file.name
        )
        .into()),
        None => Ok(()),
    }
}

pub(super) fn propose(editor: &Editor, test: &Test) -> Result<Decision, Refusal> {
    let (blessing, format) = (editor.read(test)?, editor.planner.format(test));
    if editor.options.regenerate && format.is_current(&blessing) {
        return Ok(Decision::Current);
    }
    let verdict = observe(editor.runner, &blessing.plan, false)?;
    decide(format, blessing, &verdict)
}

pub(super) fn decide(
    format: Format,
    blessing: Blessing,
    verdict: &Verdict,
) -> Result<Decision, Refusal> {
    let edits = match verdict.status {
        Status::Skip => return Ok(Decision::Skipped),
        Status::Xpass => {
            return Err(Refusal::because_of(
                "it passes now; remove the mark that says it is expected to fail",
                verdict.first_failure(),
            ));
        }
        Status::Fail => edits_for(format, &blessing, verdict)?,
        Status::Pass if blessing.options.regenerate && format.traits().regenerates => {
            edits_for(format, &blessing, verdict)?
        }
        _ => Vec::new(),
    };
    Ok(match edits.is_empty() {
        true => Decision::Current,
        false => Decision::Update(Proposal {
            edits,
            files: blessing.files,
        }),
    })
}

fn edits_for(format: Format, blessing: &Blessing, verdict: &Verdict) -> Result<Vec<Edit>, Refusal> {
    let mut edits = format.bless(blessing, verdict)?;
    edits.retain(Edit::changes_anything);
    for edit in &edits {
        refuse_outside(
            blessing.test.base,
            &blessing.test.settings.root,
            &edit.before.path,
        )?;
        refuse_protected(&edit.before)?;
    }
    if edits.is_empty() && verdict.status != Status::Pass {
        return Err(Refusal::because_of(
            "bless cannot update the expectation that fails; fix the program, or edit the test by hand",
            verdict.first_failure(),
        ));
    }
    Ok(edits)
}

/// Makes the edits, and proves them. Returns the files with which the test then passed, and its time.
pub(super) fn accept(
    editor: &Editor,
    test: &Test,
    mut edits: Vec<Edit>,
    transaction: &mut Transaction,
) -> Result<(Vec<Snapshot>, f64), Refusal> {
    let own = test.path(editor.planner.config);
    // New lines move the line numbers in a program's messages, so an edit may need another. That one
    // moves no line, and is the last.
    loop {
        let of_test = edits.iter().find(|it| it.before.path == own);
        let shift = of_test.map(Edit::line_count_change);
        edits
            .into_iter()
            .try_for_each(|edit| transaction.write(edit))?;
        let (blessing, verdict) = editor.prove(test)?;
        if verdict.status == Status::Pass {
            return Ok((blessing.files, verdict.seconds()));
        }
        // Anything else would record what our own comment does, or wait for a flaky test to be lucky.
        let follows_lines = |next: &Vec<Edit>| {
            let renumbers = |shift| next.iter().all(|edit| only_renumbers(edit, shift));
            shift.is_some_and(renumbers)
        };
        let next = edits_for(editor.planner.format(test), &blessing, &verdict);
        edits = next.ok().filter(follows_lines).ok_or_else(|| {
            let mut reason =
                "it still fails after the update, so its output may differ from run to run"
                    .to_owned();
            if shift.is_some() {
                reason += ", or the program may not take the new lines for comments";
            }
            reason += "; nothing was changed, so edit the test by hand";
            Refusal::because_of(reason, verdict.first_failure())
        })?;
    }
}
