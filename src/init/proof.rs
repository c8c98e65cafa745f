//! Choosing among the drafts of a suite by trying them, and saying how the best one did.

use anyhow::Result;
use itertools::Itertools;

use super::survey::Tree;
use super::trial::{Results, TEST_TIME, Trial, Tried, can_run};
use crate::formats::{Draft, Format, Guesses, StarterKey, Symptoms, Value};
use crate::outcome::Status;
use crate::paths::name_of;
use crate::run::Scheduler;
use crate::text::{counted, yaml_list};

/// This many tests show what is wrong with all of them. Only then are more run.
const FIRST_TESTS: usize = 12;
/// A variation is first tried on this many of the tests that fail in each way.
const RETRIED_TESTS: usize = 24;
const SHOWN_FAILURES: usize = 3;

/// The draft that passes most tests, with notes on the trial. Of equal ones, it is the first.
pub fn best(
    tree: &Tree,
    format: Format,
    candidates: &[(Guesses, Draft)],
    scheduler: &mut Scheduler,
) -> Result<Draft> {
    let has =
        |draft: &Draft, is_it: fn(&Value) -> bool| draft.0.iter().any(|key| is_it(&key.value));
    let mut runnable = Vec::new();
    for candidate @ (_, draft) in candidates {
        if !has(draft, |it| {
            matches!(it, Value::Guessed(_) | Value::Placeholder(_))
        }) && can_run(draft, tree.folder)?
        {
            runnable.push(candidate);
        }
    }
    let Some((_, first)) = runnable.first() else {
        let mut draft = candidates[0].1.clone();
        if has(&draft, |it| matches!(it, Value::Guessed(_))) {
            draft.0.push(StarterKey::note(
                "not tried, because the program is only a guess; name it with --binary or --run"
                    .to_owned(),
            ));
        }
        return Ok(draft);
    };
    let mut trial = Trial::new(tree, first, scheduler)?;
    let all = (0..trial.sample.len()).collect_vec();
    let (first_tests, rest) = all.split_at(all.len().min(FIRST_TESTS));
    let mut tried = Vec::new();
    for (guesses, draft) in runnable {
        trial.restart_clock();
        let results = trial.run(draft, first_tests)?;
        let mut proof = Proof {
            format,
            guesses,
            draft: draft.clone(),
            results,
        };
        proof.improve(&mut trial)?;
        let passes_all = proof.count(Status::Pass) == first_tests.len();
        tried.push(proof);
        if passes_all {
            break;
        }
    }
    let score = |proof: &Proof| (proofs(proof.results.values()), proof.count(Status::Pass));
    let mut best = tried
        .into_iter()
        .rev()
        .max_by_key(score)
        .expect("one draft can run");
    let may_vary = !format
        .variations(&best.draft, best.guesses, &Symptoms::default())
        .is_empty();
    if may_vary && best.count(Status::Pass) > 0 {
        trial.restart_clock();
        best.results.extend(trial.run(&best.draft, rest)?);
        best.improve(&mut trial)?;
        best.give_each_test_its_exit(&mut trial)?;
    }
    let mut notes = best.notes();
    notes.extend(
        trial
            .is_out_of_time()
            .then(|| "the trial ran out of time, so other settings may pass more tests".to_owned()),
    );
    best.draft.0.extend(notes.into_iter().map(StarterKey::note));
    Ok(best.draft)
}

fn proofs<'r>(results: impl Iterator<Item = &'r Tried>) -> usize {
    results.filter(|tried| tried.is_proof()).count()
}

struct Proof<'a> {
    format: Format,
    guesses: &'a Guesses<'a>,
    draft: Draft,
    results: Results,
}

impl Proof<'_> {
    fn count(&self, status: Status) -> usize {
        self.results
            .values()
            .filter(|tried| tried.outcome.status == status)
            .count()
    }

    fn improve(&mut self, trial: &mut Trial) -> Result<()> {
        while self.take_a_variation(trial)? {}
        Ok(())
    }

    /// Returns whether there was one that makes more tests pass.
    fn take_a_variation(&mut self, trial: &mut Trial) -> Result<bool> {
        let is_unsure = self
            .draft
            .0
            .iter()
            .any(|key| matches!(key.value, Value::Unsure(_)));
        let in_time = self
            .results
            .iter()
            .filter(|(_, tried)| tried.outcome.status != Status::Timeout);
        // While the expected output is unknown, any test may gain.
        let is_open = |tried: &Tried| {
            is_unsure || tried.expects_output && tried.outcome.status >= Status::Fail
        };
        let open = in_time
            .clone()
            .filter(|(_, tried)| is_open(tried))
            .collect_vec();
        // A program that never exits as it should is broken.
        let exits = open
            .iter()
            .filter_map(|(_, tried)| tried.exit)
            .filter(|_| proofs(self.results.values()) > 0);
        let symptoms = Symptoms {
            exits: exits.sorted().dedup().collect(),
            white_space: open.iter().any(|(_, tried)| tried.differs_in_white_space),
        };
        // Each way to fail has its share of the retries.
        let by_symptom = open
            .iter()
            .into_group_map_by(|(_, tried)| (tried.exit, tried.differs_in_white_space));
        let open = by_symptom
            .values()
            .flat_map(|alike| alike.iter().take(RETRIED_TESTS))
            .map(|(place, _)| **place)
            .sorted()
            .collect_vec();
        let others = in_time
            .map(|(place, _)| *place)
            .filter(|place| !open.contains(place))
            .collect_vec();
        for variation in self.format.variations(&self.draft, self.guesses, &symptoms) {
            if variation.draft == self.draft {
                continue;
            }
            let mut results = trial.run(&variation.draft, &open)?;
            if proofs(results.values()) < variation.least_gain {
                continue;
            }
            results.extend(trial.run(&variation.draft, &others)?);
            let before = proofs(results.keys().map(|place| &self.results[place]));
            let gain = proofs(results.values()).saturating_sub(before);
            // A variation that there was no time to try on the others might break them.
            if gain >= variation.least_gain
                && results.len() >= (open.len() + others.len()).min(2 * RETRIED_TESTS)
            {
                self.draft = variation.draft;
                self.draft.0.push(StarterKey::note(format!(
                    "{}; that passes {gain} more",
                    variation.change
                )));
                self.results
                    .retain(|_, tried| tried.outcome.status == Status::Timeout);
                self.results.extend(results);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Under a list of exit statuses, a test that must fail could succeed unnoticed.
    fn give_each_test_its_exit(&mut self, trial: &mut Trial) -> Result<()> {
        if self.draft.get::<Vec<i32>>("exit").is_none() {
            return Ok(());
        }
        let strict = self.draft.clone().without("exit");
        let Some(results) = trial.run_whole_suite(&strict)? else {
            return Ok(());
        };
        let exit_of = |(&place, tried): (&usize, &Tried)| {
            let exit = tried.exit.filter(|_| !tried.has_other_failure)?;
            Some((
                exit,
                globset::escape(&name_of(&trial.sample[place].relative)),
            ))
        };
        let by_exit = results.iter().filter_map(exit_of).sorted().into_group_map();
        let mut overrides = strict.items("overrides").to_vec();
        for (exit, tests) in by_exit.into_iter().sorted() {
            overrides.push(format!("{{ match: {}, exit: {exit} }}", yaml_list(&tests)));
        }
        if !overrides.is_empty() {
            let note = "each of those tests has its exit status under `overrides`".to_owned();
            self.draft = strict.with(Value::List(overrides).named("overrides", ""));
            self.draft.0.push(StarterKey::note(note));
        }
        Ok(())
    }

    fn notes(&self) -> Vec<String> {
        let counts = Status::ALL
            .into_iter()
            .map(|status| (status, self.count(status)));
        let counts = counts
            .filter(|&(status, count)| count > 0 || status == Status::Pass)
            .map(|(status, count)| match status {
                Status::Timeout => format!("{count} stopped after {}s", TEST_TIME.as_secs()),
                _ => format!("{count} {status}"),
            });
        let mut notes = vec![format!(
            "tried {}: {}",
            counted(self.results.len(), "test"),
            counts.format(", ")
        )];
        let failed = self
            .results
            .values()
            .map(|tried| &tried.outcome)
            .filter(|outcome| outcome.status >= Status::Fail);
        for outcome in failed.take(SHOWN_FAILURES) {
            notes.extend(
                outcome
                    .all_failures()
                    .next()
                    .map(|(_, failure)| format!("  {}: {}", outcome.test, failure.message)),
            );
        }
        if self.count(Status::Pass) == 0 && self.count(Status::Fail) > 0 {
            notes.push("if these tests need another command, correct it in levels.yaml, or run `regress init` again with another --run".to_owned());
        }
        notes
    }
}
