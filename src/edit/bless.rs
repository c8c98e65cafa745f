//! Bringing a failing test up to date. Proposing a change and making it are separate steps.

use std::path::Path;

use super::editor::Editor;
use super::patch::{Reader, unified};
use super::transaction::{Transaction, refuse_outside};
use crate::formats::{Blessing, Format, Refusal, observe};
use crate::outcome::Status;
use crate::suite::Test;
use crate::text::{Edit, Snapshot};
use crate::verdict::Verdict;

/// New lines move the line numbers in a program's messages, so an edit may need another.
const ROUNDS: usize = 3;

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
    /// One for each file, named from `base`.
    pub fn patches(&self, base: &Path, reader: Reader) -> Vec<Vec<u8>> {
        self.edits
            .iter()
            .map(|edit| unified(edit, base, reader))
            .collect()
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
                "it passes now",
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
    }
    if edits.is_empty() && verdict.status != Status::Pass {
        return Err(Refusal::because_of(
            "what fails is nothing that bless can write",
            verdict.first_failure(),
        ));
    }
    Ok(edits)
}

/// Makes the edits, and proves them. Returns the files with which the test then passed, and its time.
pub(super) fn accept(
    editor: &Editor,
    test: &Test,
    proposal: &Proposal,
    transaction: &mut Transaction,
) -> Result<(Vec<Snapshot>, f64), Refusal> {
    let mut edits = proposal.edits.clone();
    // The transaction looks at those that are edited.
    let is_edited = |file: &Snapshot| edits.iter().any(|edit| edit.before.path == file.path);
    if let Some(changed) = proposal
        .files
        .iter()
        .find(|it| !is_edited(it) && !it.is_current())
    {
        return Err(format!("{} has changed meanwhile", changed.name).into());
    }
    let (own, mut round) = (test.path(editor.planner.config), 0);
    loop {
        round += 1;
        let moves_lines = edits
            .iter()
            .any(|it| it.before.path == own && it.moves_lines());
        edits
            .into_iter()
            .try_for_each(|edit| transaction.write(edit))?;
        let (blessing, verdict) = editor.prove(test)?;
        if verdict.status == Status::Pass {
            return Ok((blessing.files, verdict.seconds()));
        }
        edits = edits_for(editor.planner.format(test), &blessing, &verdict)?;
        // If no line has moved, another try would only wait for a flaky test to be lucky.
        if !moves_lines || round == ROUNDS {
            let reason =
                "it still fails after the update, so its output may differ from run to run";
            return Err(Refusal::because_of(reason, verdict.first_failure()));
        }
    }
}
