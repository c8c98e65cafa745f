//! The shards that are not finished: submitting them, asking after them, and giving them up.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::job::Job;
use super::options::Options;
use super::shard::{SETTLING_TIME, Shard};
use super::state::State;
use super::tell;
use crate::text::{visible, visible_path};

/// After so many refusals, with no other shard to wait for, a lost shard is given up.
const MOST_REFUSALS: u32 = 5;

pub struct Queue<'a> {
    pub shards: Vec<Shard>,
    folder: &'a Path,
    options: Options,
    jobs: Vec<Job>,
    /// How often in a row `sbatch` has failed, and when to try it again.
    refusals: u32,
    next_try: Instant,
    told: HashSet<String>,
}

impl<'a> Queue<'a> {
    pub fn submit(shards: Vec<Shard>, folder: &'a Path, options: Options) -> Result<Queue<'a>> {
        let mut queue = Queue {
            shards,
            folder,
            options,
            jobs: Vec::new(),
            refusals: 0,
            next_try: Instant::now(),
            told: HashSet::new(),
        };
        queue.shards.retain(|shard| !shard.waiting.is_empty());
        if !queue.shards.is_empty() {
            queue.submit_rest()?;
        }
        Ok(queue)
    }

    /// Asks Slurm about every shard, and tells the user once of each thing that we wait for.
    pub fn ask_slurm(&mut self) {
        let mut news = Vec::new();
        let jobs = self.jobs.iter().enumerate();
        for (place, job) in jobs.filter(|(_, job)| job.unfinished > 0) {
            let number = job.number;
            let mut states = match job.states() {
                Ok(states) => states,
                Err(error) => {
                    news.push(format!(
                        "still waiting for Slurm job {number}, but cannot see its state: {error:#}"
                    ));
                    continue;
                }
            };
            let is_running = states.values().contains(&State::Running);
            for shard in self.shards.iter_mut().filter(|it| it.job == Some(place)) {
                shard.observe(states.remove(&shard.number).unwrap_or(State::Ended));
                news.extend(match &shard.state {
                    _ if shard.known_for < SETTLING_TIME => None,
                    State::Waiting(reason) if !is_running && reason != "None" => Some(format!(
                        "Slurm job {number} is waiting to start; Slurm's reason is {reason}"
                    )),
                    State::Ended => Some(format!(
                        "a task of Slurm job {number} has ended; \
                         waiting about a minute for its results to reach the shared folder"
                    )),
                    _ => None,
                });
            }
        }
        news.iter().for_each(|line| self.tell_once(line));
    }

    /// Forgets the shards that are finished or hopeless, and submits lost ones again.
    pub fn update(&mut self, notes: &mut Vec<String>) {
        let mut hopeless = Vec::new();
        self.shards.retain_mut(|shard| {
            let Some(job) = shard.job.map(|place| &mut self.jobs[place]) else {
                return !shard.waiting.is_empty();
            };
            if shard.waiting.is_empty() {
                job.unfinished -= 1;
                return false;
            }
            if let State::CannotStart(reason) = &shard.state
                && shard.known_for >= SETTLING_TIME
            {
                hopeless.push(format!(
                    "Slurm job {} can never start, and was cancelled; Slurm's reason is {reason}. \
                     Change what --sbatch asks for",
                    job.number
                ));
                return false;
            }
            let Some(why) = shard.why_lost() else {
                return true;
            };
            job.unfinished -= 1;
            shard.job = None;
            let (number, was_lost) = (shard.number, std::mem::replace(&mut shard.was_lost, true));
            notes.push(match (was_lost, shard.last_line_of_log(self.folder)) {
                (false, _) => format!("shard {number} was lost: {why}"),
                (true, Some(line)) => {
                    format!("shard {number} was lost twice: {why}. Its log ends: {line}")
                }
                (true, None) => format!(
                    "shard {number} was lost twice: {why}. It left no log; \
                     check that every node can write to {}",
                    visible_path(self.folder)
                ),
            });
            !was_lost
        });
        notes.extend(hopeless.into_iter().unique());
        self.submit_lost(notes);
    }

    fn submit_lost(&mut self, notes: &mut Vec<String>) {
        let lost = self.unsubmitted();
        let are_all_lost = lost.len() == self.shards.len();
        // Slurm throttles each array by itself, so two of them could exceed the limit.
        let is_throttled = (self.options.throttle).is_some_and(|most| self.shards.len() > most);
        if lost.is_empty() || Instant::now() < self.next_try || is_throttled && !are_all_lost {
            return;
        }
        let lost = match lost[..] {
            [only] => format!("shard {only}"),
            _ => format!("shards {}", lost.iter().join(", ")),
        };
        let Err(error) = self.submit_rest() else {
            self.refusals = 0;
            return notes.push(format!("submitted again: {lost}"));
        };
        let error = format!("{error:#}").lines().join(" ");
        self.next_try = Instant::now() + Duration::from_secs(1 << self.refusals.min(6));
        self.refusals += 1;
        if are_all_lost && self.refusals >= MOST_REFUSALS {
            self.shards.clear();
            notes.push(format!("could not submit {lost} again: {error}"));
        } else {
            self.tell_once(&format!("will try again to submit {lost}: {error}"));
        }
    }

    fn unsubmitted(&self) -> Vec<usize> {
        let shards = self.shards.iter().filter(|shard| shard.job.is_none());
        shards.map(|shard| shard.number).collect()
    }

    fn submit_rest(&mut self) -> Result<()> {
        for shard in self.shards.iter_mut().filter(|shard| shard.job.is_none()) {
            (shard.prepare(self.folder)).with_context(|| super::cannot_write(self.folder))?;
        }
        let job = Job::submit(self.folder, &self.unsubmitted(), &self.options)?;
        for shard in &mut self.shards {
            shard.job.get_or_insert(self.jobs.len());
        }
        self.jobs.push(job);
        Ok(())
    }

    fn tell_once(&mut self, line: &str) {
        if self.told.insert(line.to_owned()) {
            tell(&visible(line));
        }
    }
}
