//! Blessing many tests at once. Tests that share a file must want the same of it, or blessing one
//! would break another.

use crate::suite::groups;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Results;
use super::bless::{Decision, Proposal, accept, propose, refuse_changed};
use super::editor::Editor;
use super::journal::Journal;
use super::shared_files::SharedFiles;
use crate::formats::Refusal;
use crate::paths::real;
use crate::run::Scheduler;
use crate::suite::{Test, Wanted, discover};
use crate::text::Edit;

type Proposed = Result<Decision, Refusal>;

/// One result for each test. Nothing is written.
pub fn propose_all(
    editor: &Editor,
    scheduler: &mut Scheduler,
    tests: &[Test],
) -> anyhow::Result<Vec<Proposed>> {
    let (planner, config) = (editor.planner, editor.planner.config);
    let mut verdicts = scheduler
        .with_groups(groups(planner, tests))
        .map(tests, |test| propose(editor, test))?;
    let edited = || {
        let pairs = tests.iter().zip(&verdicts);
        pairs.flat_map(|(test, it)| edits_of(it).iter().map(move |it| (test, &it.before.path)))
    };
    // Only a golden file, a sibling or a reference file is worth a search of the whole suite.
    let all = match edited().all(|(test, file)| *file == test.path(config)) {
        true => tests.to_vec(),
        false => discover(config, &Wanted::ALL)?.tests,
    };
    let named_in_text = edited().filter(|(test, file)| !planner.files_of(test).contains(file));
    let named_in_text = named_in_text.map(|(_, file)| file.clone()).unique();
    let shared = SharedFiles::among(planner, &all, &named_in_text.collect_vec());
    let files = edited().map(|(_, file)| real(file)).unique().collect_vec();

    let identities = tests.iter().map(|test| test.identity(config));
    let mut known: HashMap<_, _> = identities.zip(&verdicts).collect();
    let bystanders = (files.iter().flat_map(|file| shared.readers(file)))
        .filter(|other| !known.contains_key(&other.identity(config)))
        .unique_by(|other| other.identity(config))
        .collect_vec();
    scheduler.with_groups(groups(planner, bystanders.iter().map(|other| **other)));
    let theirs = scheduler.map(&bystanders, |other| propose(editor, other))?;
    known.extend(bystanders.iter().map(|it| it.identity(config)).zip(&theirs));

    // If two readers of a file disagree, then every reader disagrees with one of those two.
    let dispute = |file: &PathBuf| {
        let readers = shared.readers(file).iter().map(|it| it.identity(config));
        let mut wishes = readers.filter_map(|it| Some((it, wish(known[&it], file)?)));
        let first = wishes.next()?;
        let second = wishes.find(|(_, wish)| *wish != first.1)?;
        Some((file.clone(), [first, second]))
    };
    let disputes: HashMap<PathBuf, _> = files.iter().filter_map(dispute).collect();
    let objection = |edit: &Edit| {
        let mut parties = disputes.get(&real(&edit.before.path))?.iter();
        let ((suite, other), _) = parties.find(|(_, wish)| *wish != Some(&edit.after))?;
        let file = &edit.before.name;
        Some(format!(
            "it shares {file} with {other} in suite `{suite}`, and their runs disagree; give each test its own file, or make them print the same"
        ))
    };
    let objections = verdicts.iter().map(edits_of);
    let objections = objections.map(|edits| edits.iter().find_map(objection));
    let objections = objections.collect_vec();
    for (verdict, objection) in verdicts.iter_mut().zip(objections) {
        if let Some(reason) = objection {
            *verdict = Err(reason.into());
        }
    }
    Ok(verdicts)
}

/// A test that does not then pass is restored.
pub fn accept_all(
    editor: &Editor,
    journal: &Journal,
    scheduler: &mut Scheduler,
    changes: &[(&Test, Proposal)],
) -> Results<()> {
    scheduler.with_groups(groups(
        editor.planner,
        changes.iter().map(|(test, _)| *test),
    ));
    let (passed_with, ended) = scheduler.map_until_stopped(changes, |(test, proposal)| {
        proposal.refuse_outdated()?;
        let edits = proposal.edits.clone();
        journal.all_or_nothing(editor.planner.config, |log| {
            log.attempt(test.suite, |it| accept(editor, test, edits, it))
        })
    });
    // Restoring one test takes a shared file back from the others too.
    let still_hold = passed_with.into_iter().map(|it| refuse_changed(&it?.0));
    (still_hold.collect(), ended)
}

fn edits_of(verdict: &Proposed) -> &[Edit] {
    match verdict {
        Ok(Decision::Update(proposal)) => &proposal.edits,
        _ => &[],
    }
}

/// What a test wants a file to hold, or `Some(None)` if it wants it left alone. A test that is
/// skipped or refused has no say.
fn wish<'a>(verdict: &'a Proposed, file: &Path) -> Option<Option<&'a Vec<u8>>> {
    let mut edits = edits_of(verdict).iter();
    let edit = edits.find(|edit| real(&edit.before.path) == file);
    (!matches!(verdict, Ok(Decision::Skipped) | Err(_))).then(|| edit.map(|it| &it.after))
}
