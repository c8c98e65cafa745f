//! Bringing a failing test up to date. Proposing a change and making it are separate steps.

use std::collections::HashMap;
use std::path::PathBuf;

use super::file::{Edit, Snapshot};
use super::{Refusal, checks, directives, goldens};
use crate::config::{Format, Typos};
use crate::discover::Test;
use crate::outcome::Status;
use crate::plan::Plan;
use crate::run::{Attempt, Engine, Options};
use crate::workspace::remove_tree;

/// New lines move the line numbers in a program's messages, so an edit may need another.
const ROUNDS: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Wishes {
    /// Takes passing tests too, and replaces hand-written checks.
    pub regenerate: bool,
    pub force: bool,
}

/// The edits for one test. There are none for a test that passes, or does not apply here.
#[derive(Default)]
pub struct Proposal {
    edits: Vec<Edit>,
    /// The files that the test was run with.
    inputs: Vec<Snapshot>,
    /// How long its runs took together.
    pub seconds: f64,
    pub skip: Option<String>,
}

impl Proposal {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn patch(&self) -> Vec<u8> {
        self.edits.iter().flat_map(Edit::patch).collect()
    }
}

/// A test's runs as they are now.
struct Trial {
    inputs: Vec<Snapshot>,
    plan: Plan,
    attempts: Vec<Attempt>,
}

impl Trial {
    fn new(engine: &Engine, test: &Test, may_fork: bool) -> Result<Trial, Refusal> {
        let files = [test.path(engine.config)]
            .into_iter()
            .chain(engine.companions(test));
        let inputs = files
            .map(|file| Snapshot::take(&file, &engine.config.base))
            .collect::<Result<_, _>>()?;
        let plan = engine
            .plan(test)
            .map_err(|failure| Refusal::because_of("it cannot be run", Some(&failure)))?;
        if let Some(typo) = plan
            .typos
            .first()
            .filter(|_| engine.settings(test).typos == Typos::Error)
        {
            return Err(Refusal::because_of(
                "it has a misspelt directive",
                Some(typo),
            ));
        }
        let mut attempts = Vec::new();
        for run in plan.runs.iter().filter(|_| plan.skip.is_none()) {
            let attempt = engine.attempt(
                test,
                run,
                Options {
                    may_fork,
                    observe: true,
                    log: false,
                },
            );
            run.scratch.iter().for_each(|scratch| remove_tree(scratch));
            let was_halted = attempt.status == Status::Fail && attempt.observed.is_empty();
            let reason = match attempt.status {
                _ if attempt.stopped => "interrupted",
                Status::Timeout => "it timed out",
                Status::Error => "it cannot be run",
                _ if was_halted => "it was stopped at a limit",
                _ => {
                    attempts.push(attempt);
                    continue;
                }
            };
            return Err(Refusal::because_of(reason, attempt.failures.first()));
        }
        Ok(Trial {
            inputs,
            plan,
            attempts,
        })
    }

    fn first_failure(&self) -> Option<&crate::outcome::Failure> {
        self.attempts
            .iter()
            .find_map(|attempt| attempt.failures.first())
    }

    fn edits(&self, engine: &Engine, test: &Test, wishes: Wishes) -> Result<Vec<Edit>, Refusal> {
        let (settings, own) = (engine.settings(test), &self.inputs[0]);
        let mut edits = match settings.format {
            Format::Directives => {
                let holder = self
                    .inputs
                    .iter()
                    .rfind(|input| input.bytes.is_some())
                    .unwrap_or(own);
                vec![holder.edit(&directives::updated(
                    &holder.source(),
                    &self.plan,
                    &self.attempts,
                    &settings,
                    wishes.force,
                )?)?]
            }
            Format::Lit => vec![own.edit(&checks::updated(
                engine,
                test,
                &own.source(),
                &self.plan,
                wishes,
            )?)?],
            Format::Expects | Format::Golden => {
                let wanted = goldens::wanted(&self.plan, &self.attempts)?;
                let goldens = self
                    .inputs
                    .iter()
                    .filter_map(|input| Some(input.edit(wanted.get(&input.path)?)));
                goldens.collect::<Result<_, _>>()?
            }
        };
        edits.retain(Edit::changes_anything);
        match self.first_failure() {
            Some(failure) if edits.is_empty() => Err(Refusal::because_of(
                "what fails is nothing that bless can write",
                Some(failure),
            )),
            _ => Ok(edits),
        }
    }
}

pub fn propose(engine: &Engine, test: &Test, wishes: Wishes) -> Result<Proposal, Refusal> {
    let mut trial = Trial::new(engine, test, true)?;
    if trial
        .attempts
        .iter()
        .any(|attempt| attempt.usage.lost_server)
    {
        trial = Trial::new(engine, test, false)?;
    }
    let fails = trial.first_failure().is_some();
    let takes_passing = wishes.regenerate && engine.settings(test).format == Format::Lit;
    let skip = trial.plan.skip.clone().or_else(|| {
        trial
            .attempts
            .iter()
            .map(|each| each.reason.clone())
            .collect::<Option<Vec<_>>>()?
            .pop()
    });
    let edits = match &trial.plan.known_failure {
        _ if skip.is_some() => Vec::new(),
        Some(known) if !fails => {
            return Err(Refusal::because_of(
                "it passes now",
                Some(&known.span.failure("remove this line")),
            ));
        }
        None if fails || takes_passing => trial.edits(engine, test, wishes)?,
        _ => Vec::new(),
    };
    let seconds = trial.attempts.iter().map(|attempt| attempt.seconds).sum();
    // Thousands of tests pass, and their text need not wait in memory.
    Ok(Proposal {
        inputs: if edits.is_empty() {
            Vec::new()
        } else {
            trial.inputs
        },
        edits,
        seconds,
        skip,
    })
}

/// Tests that share a file must want the same of it, or blessing one would break another.
pub fn refuse_conflicts(
    engine: &Engine,
    tests: &[Test],
    proposals: &mut [Result<Proposal, Refusal>],
) {
    let real = |path: PathBuf| path.canonicalize().unwrap_or(path);
    let mut wishes: HashMap<PathBuf, Vec<_>> = HashMap::new();
    for (index, (test, proposal)) in tests.iter().zip(&*proposals).enumerate() {
        let Some(proposal) = proposal
            .as_ref()
            .ok()
            .filter(|proposal| proposal.skip.is_none())
        else {
            continue;
        };
        for file in engine
            .companions(test)
            .into_iter()
            .chain([test.path(engine.config)])
            .filter(|file| file.exists())
        {
            let after = proposal
                .edits
                .iter()
                .find(|edit| edit.before.path == file)
                .map(|edit| &edit.after[..]);
            wishes.entry(real(file)).or_default().push((index, after));
        }
    }
    let mut conflicts = Vec::new();
    for sharers in wishes.values().filter(|sharers| sharers.len() > 1) {
        for (index, after) in sharers.iter().filter(|(_, after)| after.is_some()) {
            conflicts.extend(
                sharers
                    .iter()
                    .find(|(_, other)| other != after)
                    .map(|(other, _)| (*index, *other)),
            );
        }
    }
    for (index, other) in conflicts {
        let (suite, name) = tests[other].identity(engine.config);
        proposals[index] = Err(format!(
            "it shares its expectations with {name} in suite `{suite}`, and their runs disagree"
        )
        .into());
    }
}

/// Makes the edits, and takes them back unless the test then passes with a normal start.
pub fn accept(
    engine: &Engine,
    test: &Test,
    proposal: &Proposal,
    wishes: Wishes,
) -> Result<(), Refusal> {
    let is_ours = |input: &&Snapshot| {
        proposal
            .edits
            .iter()
            .any(|edit| edit.before.path == input.path && edit.is_applied())
    };
    if let Some(changed) = proposal
        .inputs
        .iter()
        .find(|input| !input.is_current() && !is_ours(input))
    {
        return Err(format!("{} has changed meanwhile", changed.name).into());
    }
    let roots = [&*engine.config.suites[test.suite].root];
    let mut later: Vec<Edit> = Vec::new();
    let mut settle = || {
        proposal
            .edits
            .iter()
            .try_for_each(|edit| edit.apply(&roots))?;
        for round in 1.. {
            let trial = Trial::new(engine, test, false)?;
            let Some(failure) = trial.first_failure() else {
                break;
            };
            if round == ROUNDS {
                return Err(Refusal::because_of(
                    "it still fails after the update, so its output may differ from run to run",
                    Some(failure),
                ));
            }
            for edit in trial.edits(engine, test, wishes)? {
                edit.apply(&roots)?;
                later.push(edit);
            }
        }
        Ok(())
    };
    let settled = settle();
    if settled.is_err() {
        // What somebody else has written meanwhile stays.
        for edit in proposal
            .edits
            .iter()
            .chain(&later)
            .rev()
            .filter(|edit| edit.is_applied())
        {
            edit.before
                .restore()
                .map_err(|error| format!("cannot restore {}: {error}", edit.before.name))?;
        }
    }
    settled
}
