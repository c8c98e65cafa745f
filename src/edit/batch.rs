//! Blessing many tests at once. Tests that share a file must want the same of it, or blessing one
//! would break another.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::Refusal;
use super::bless::{Proposal, Verdict, Wishes, accept, propose};
use super::file::{Edit, Snapshot, real};
use super::journal::all_or_nothing;
use super::sharing::Readers;
use crate::discover::Test;
use crate::run::{Engine, in_parallel};

pub struct Batch<'a> {
    /// Its configuration must name no paths, so that every test can be found.
    pub engine: &'a Engine<'a>,
    pub wishes: Wishes,
    pub jobs: usize,
}

type Proposed = Result<Verdict, Refusal>;

impl Batch<'_> {
    /// One result for each test. Nothing is written.
    pub fn propose(&self, tests: &[Test]) -> Result<Vec<Proposed>, Refusal> {
        let config = self.engine.config;
        let propose = |test: &Test| propose(self.engine, test, self.wishes);
        let mut verdicts = in_parallel(tests, self.jobs, propose);
        let edits = || {
            let pairs = tests.iter().zip(&verdicts);
            pairs.flat_map(|(test, verdict)| edits_of(verdict).iter().map(move |edit| (test, edit)))
        };
        // Only a golden file or a sibling is worth a search of the whole suite.
        let readers = match edits().all(|(test, edit)| edit.before.path == test.path(config)) {
            true => Readers::among(self.engine, tests),
            false => Readers::everywhere(self.engine)?,
        };
        let identities = tests.iter().map(|test| test.identity(config));
        let mut known: HashMap<_, _> = identities.zip(&verdicts).collect();
        let bystanders = edits()
            .flat_map(|(test, edit)| readers.besides(test, &edit.before.path))
            .filter(|other| !known.contains_key(&other.identity(config)))
            .unique_by(|other| other.identity(config))
            .collect_vec();
        let theirs = in_parallel(&bystanders, self.jobs, |other| propose(other));
        known.extend(bystanders.iter().map(|it| it.identity(config)).zip(&theirs));

        let objection = |test: &Test, edit: &Edit| {
            let objects = |other: &&Test| {
                let verdict = known.get(&other.identity(config));
                verdict.is_some_and(|verdict| !agrees(verdict, &edit.before.path, &edit.after))
            };
            let (suite, other) = readers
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

    /// One result for each change, until Ctrl-C. A test that does not then pass is restored.
    pub fn accept(&self, changes: &[(&Test, Proposal)]) -> Vec<Result<(), Refusal>> {
        let passed_with = in_parallel(changes, self.jobs, |(test, proposal)| {
            all_or_nothing(self.engine.config, test.suite, |journal| {
                Ok(accept(self.engine, test, proposal, self.wishes, journal)?.files)
            })
        });
        // Restoring one test takes a shared file back from the others too.
        let still_holds = |files: Vec<Snapshot>| match files.iter().find(|it| !it.is_current()) {
            Some(file) => Err(format!("{} has changed meanwhile", file.name).into()),
            None => Ok(()),
        };
        passed_with
            .into_iter()
            .map(|files| files.and_then(still_holds))
            .collect()
    }
}

fn edits_of(verdict: &Proposed) -> &[Edit] {
    match verdict {
        Ok(Verdict::Update(proposal)) => &proposal.edits,
        _ => &[],
    }
}

/// A test that is skipped or refused has no say.
fn agrees(verdict: &Proposed, file: &Path, bytes: &[u8]) -> bool {
    let wants_it = |edit: &Edit| edit.after == bytes && real(&edit.before.path) == real(file);
    matches!(verdict, Ok(Verdict::Skipped) | Err(_)) || edits_of(verdict).iter().any(wants_it)
}
