//! Bringing a failing test up to date. Proposing a change and making it are separate steps.

use std::path::Path;

use super::file::{Edit, Snapshot};
use super::journal::{Journal, refuse_outside};
use super::patch::{Reader, unified};
use super::trial::Trial;
use super::{Refusal, checks, directives, goldens};
use crate::config::Format;
use crate::discover::Test;
use crate::run::Engine;

/// New lines move the line numbers in a program's messages, so an edit may need another.
const ROUNDS: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Wishes {
    /// Takes passing tests too, and replaces hand-written checks.
    pub regenerate: bool,
    pub force: bool,
}

pub enum Verdict {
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

pub(super) fn propose(engine: &Engine, test: &Test, wishes: Wishes) -> Result<Verdict, Refusal> {
    if wishes.regenerate && is_current_lit_test(engine, test, wishes) {
        return Ok(Verdict::Current);
    }
    judge(engine, test, &Trial::run(engine, test, true)?, wishes)
}

/// Most tests regenerate as they are, and one run can tell that where [`judge`] needs two.
fn is_current_lit_test(engine: &Engine, test: &Test, wishes: Wishes) -> bool {
    let is_current = |Trial { files, plan, .. }: Trial| {
        let checks = || checks::updated(engine, test, &files[0].source(), &plan, wishes);
        plan.skip.is_none()
            && plan.known_failure.is_none()
            && checks().is_ok_and(|it| it.are_current)
    };
    engine.settings(test).format == Format::Lit
        && Trial::planned(engine, test).is_ok_and(is_current)
}

pub(super) fn judge(
    engine: &Engine,
    test: &Test,
    trial: &Trial,
    wishes: Wishes,
) -> Result<Verdict, Refusal> {
    let fails = trial.failure().is_some();
    let takes_passing = wishes.regenerate && engine.settings(test).format == Format::Lit;
    let edits = match &trial.plan.known_failure {
        _ if trial.skip().is_some() => return Ok(Verdict::Skipped),
        Some(known) if !fails => {
            let line = known.span.failure("remove this line");
            return Err(Refusal::because_of("it passes now", Some(&line)));
        }
        None if fails || takes_passing => edits_for(engine, test, trial, wishes)?,
        _ => Vec::new(),
    };
    Ok(match edits.is_empty() {
        true => Verdict::Current,
        false => Verdict::Update(Proposal {
            edits,
            files: trial.files.clone(),
        }),
    })
}

fn edits_for(
    engine: &Engine,
    test: &Test,
    trial: &Trial,
    wishes: Wishes,
) -> Result<Vec<Edit>, Refusal> {
    let (settings, own) = (engine.settings(test), &trial.files[0]);
    let mut edits = match settings.format {
        Format::Directives => {
            let holder = trial
                .files
                .iter()
                .rfind(|file| file.bytes.is_some())
                .unwrap_or(own);
            let text = directives::updated(&holder.source(), trial, &settings, wishes.force)?;
            vec![holder.with_source(&text)?]
        }
        Format::Lit => {
            let checks = checks::updated(engine, test, &own.source(), &trial.plan, wishes)?;
            vec![own.with_source(&checks.text)?]
        }
        Format::Expects | Format::Golden => goldens::edits(trial, &settings, wishes.force)?,
    };
    edits.retain(Edit::changes_anything);
    for edit in &edits {
        refuse_outside(engine.config, &settings.root, &edit.before.path)?;
    }
    if edits.is_empty() && trial.failure().is_some() {
        let reason = "what fails is nothing that bless can write";
        return Err(Refusal::because_of(reason, trial.failure()));
    }
    Ok(edits)
}

/// Makes the edits, and returns the trial in which the test then passed, with a normal start.
pub(super) fn accept(
    engine: &Engine,
    test: &Test,
    proposal: &Proposal,
    wishes: Wishes,
    journal: &mut Journal,
) -> Result<Trial, Refusal> {
    let mut edits = proposal.edits.clone();
    // The journal looks at those that are edited.
    let is_edited = |file: &Snapshot| edits.iter().any(|edit| edit.before.path == file.path);
    if let Some(changed) = proposal
        .files
        .iter()
        .find(|it| !is_edited(it) && !it.is_current())
    {
        return Err(format!("{} has changed meanwhile", changed.name).into());
    }
    let (own, mut round) = (test.path(engine.config), 0);
    loop {
        round += 1;
        let moves_lines = edits
            .iter()
            .any(|it| it.before.path == own && it.moves_lines());
        edits.into_iter().try_for_each(|edit| journal.write(edit))?;
        let trial = Trial::run(engine, test, false)?;
        if let Some(reason) = trial.skip() {
            return Err(format!("after the update it would be skipped, because {reason}").into());
        } else if trial.failure().is_none() {
            return Ok(trial);
        }
        edits = edits_for(engine, test, &trial, wishes)?;
        // With no such excuse, another try would only wait for a flaky test to be lucky.
        if !moves_lines || round == ROUNDS {
            let reason =
                "it still fails after the update, so its output may differ from run to run";
            return Err(Refusal::because_of(reason, trial.failure()));
        }
    }
}
