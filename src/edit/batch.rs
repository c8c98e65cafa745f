//! Blessing many tests at once. Tests that share a file must want the same of it, or blessing one
//! would break another.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::bless::{Decision, Proposal, accept, propose};
use super::editor::Editor;
use super::shared_files::SharedFiles;
use super::transaction::all_or_nothing;
use crate::formats::Refusal;
use crate::paths::real;
use crate::run::Scheduler;
use crate::suite::Test;
use crate::text::{Edit, Snapshot};

type Proposed = Result<Decision, Refusal>;

/// One result for each test. Nothing is written.
pub fn propose_all(
    editor: &Editor,
    scheduler: &mut Scheduler,
    tests: &[Test],
) -> anyhow::Result<Vec<Proposed>> {
    let config = editor.planner.config;
    let mut verdicts = scheduler.map(tests, |test| propose(editor, test))?;
    let edits = || {
        let pairs = tests.iter().zip(&verdicts);
        pairs.flat_map(|(test, verdict)| edits_of(verdict).iter().map(move |edit| (test, edit)))
    };
    // Only a golden file or a sibling is worth a search of the whole suite.
    let shared = match edits().all(|(test, edit)| edit.before.path == test.path(config)) {
        true => SharedFiles::among(editor.planner, tests),
        false => SharedFiles::everywhere(editor.planner)?,
    };
    let identities = tests.iter().map(|test| test.identity(config));
    let mut known: HashMap<_, _> = identities.zip(&verdicts).collect();
    let bystanders = edits()
        .flat_map(|(test, edit)| shared.besides(test, &edit.before.path))
        .filter(|other| !known.contains_key(&other.identity(config)))
        .unique_by(|other| other.identity(config))
        .collect_vec();
    let theirs = scheduler.map(&bystanders, |other| propose(editor, other))?;
    known.extend(bystanders.iter().map(|it| it.identity(config)).zip(&theirs));

    let objection = |test: &Test, edit: &Edit| {
        let objects = |other: &&Test| {
            let verdict = known.get(&other.identity(config));
            verdict.is_some_and(|verdict| !agrees(verdict, &edit.before.path, &edit.after))
        };
        let (suite, other) = shared
            .besides(test, &edit.before.path)
            .find(objects)?
            .identity(config);
        let file = &edit.before.name;
        Some(format!(
            "it shares {file} with {other} in suite `{suite}`, and their runs disagree"
        ))
    };
    let objections = tests.iter().zip(&verdicts);
    let objections = objections
        .map(|(test, verdict)| edits_of(verdict).iter().find_map(|it| objection(test, it)))
        .collect_vec();
    for (verdict, objection) in verdicts.iter_mut().zip(objections) {
        if let Some(reason) = objection {
            *verdict = Err(reason.into());
        }
    }
    Ok(verdicts)
}

/// One result for each change, until a signal comes. A test that does not then pass is restored.
pub fn accept_all(
    editor: &Editor,
    scheduler: &mut Scheduler,
    changes: &[(&Test, Proposal)],
) -> (Vec<Result<(), Refusal>>, anyhow::Result<()>) {
    let (passed_with, ended) = scheduler.map_until_stopped(changes, |(test, proposal)| {
        all_or_nothing(editor.planner.config, test.suite, |transaction| {
            Ok(accept(editor, test, proposal, transaction)?.0)
        })
    });
    // Restoring one test takes a shared file back from the others too.
    let still_holds = |files: Vec<Snapshot>| match files.iter().find(|it| !it.is_current()) {
        Some(file) => Err(format!("{} has changed meanwhile", file.name).into()),
        None => Ok(()),
    };
    (
        passed_with
            .into_iter()
            .map(|files| files.and_then(still_holds))
            .collect(),
        ended,
    )
}

fn edits_of(verdict: &Proposed) -> &[Edit] {
    match verdict {
        Ok(Decision::Update(proposal)) => &proposal.edits,
        _ => &[],
    }
}

/// A test that is skipped or refused has no say.
fn agrees(verdict: &Proposed, file: &Path, bytes: &[u8]) -> bool {
    let wants_it = |edit: &Edit| edit.after == bytes && real(&edit.before.path) == real(file);
    matches!(verdict, Ok(Decision::Skipped) | Err(_)) || edits_of(verdict).iter().any(wants_it)
}
