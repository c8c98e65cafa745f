//! One pass over the tests. Workers wait for processes; one task owns the state of the pass, and
//! emits its events in order.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::time::{MissedTickBehavior, interval, sleep};

use super::queue::{Job, Queue, Started};
use super::repeat::{conclude, settle};
use super::{Engine, Policy};
use crate::config::Typos;
use crate::discover::Test;
use crate::events::{Event, Report, Summary};
use crate::outcome::{FORMAT_VERSION, Failure, Outcome, RunOutcome, Selection, Status};
use crate::process::{affordable_jobs, interrupt};

const TICK: Duration = Duration::from_millis(100);
/// Waking for each result of a long pass would take a core from a test, so they gather this long.
const BATCH: Duration = Duration::from_millis(5);
const UNBATCHED_RESULTS: usize = 100;
/// Results wait here when a report is slow to take them.
const WAITING_RESULTS: usize = 256;

pub struct Pass<'a> {
    pub engine: &'a Engine<'a>,
    /// In the order in which they are to start.
    pub tests: &'a [Test],
    /// What the history last recorded for each test.
    pub previous: &'a [Option<Status>],
    pub selection: Selection,
    pub jobs: usize,
    pub policy: Policy,
    pub fail_fast: bool,
}

/// The test that each worker is running, and since when.
type Running = [Mutex<Option<(usize, Instant)>>];

impl Pass<'_> {
    /// Emits `Tick` and `Finished`. A report that fails stops the pass.
    pub fn run(&self, report: &mut dyn Report, summary: &mut Summary) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()?;
        // A test may have many runs, so there is work for more workers than tests.
        let workers = affordable_jobs(self.jobs.min(self.tests.len().saturating_mul(16)));
        let running: Vec<_> = (0..workers).map(|_| Mutex::new(None)).collect();
        let (queue, (sender, receiver)) = (
            &Queue::new(self.tests.len()),
            mpsc::channel(WAITING_RESULTS),
        );
        thread::scope(|scope| {
            for (number, slot) in running.iter().enumerate() {
                let sender = sender.clone();
                match thread::Builder::new()
                    .spawn_scoped(scope, move || self.work(queue, slot, &sender))
                {
                    Err(error) if number == 0 => return Err(error),
                    _ => {}
                }
            }
            drop(sender);
            let result = runtime.block_on(self.gather(receiver, &running, report, summary));
            self.engine.stop.fetch_or(result.is_err(), Relaxed);
            result
        })
    }

    async fn gather(
        &self,
        mut results: Receiver<Outcome>,
        running: &Running,
        report: &mut dyn Report,
        summary: &mut Summary,
    ) -> io::Result<()> {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                result = results.recv() => {
                    let Some(outcome) = result else { return Ok(()) };
                    summary.add(&outcome);
                    report.event(Event::Finished(&outcome))?;
                    if results.is_empty() && summary.total.tests() > UNBATCHED_RESULTS {
                        sleep(BATCH).await;
                    }
                }
                _ = ticks.tick() => {
                    let oldest = running.iter().filter_map(|slot| *slot.lock().unwrap()).min_by_key(|&(_, since)| since);
                    let slowest = oldest.map(|(test, since)| (&*self.tests[test].name, since.elapsed()));
                    report.event(Event::Tick { slowest })?;
                }
            }
        }
    }

    fn work(
        &self,
        queue: &Queue,
        slot: &Mutex<Option<(usize, Instant)>>,
        results: &Sender<Outcome>,
    ) {
        let finish = |outcome: Outcome| {
            self.engine
                .stop
                .fetch_or(self.fail_fast && outcome.is_bad(), Relaxed);
            _ = results.blocking_send(outcome);
        };
        let goes_on = || !self.engine.stop.load(Relaxed) && !interrupt::happened();
        while goes_on() {
            let (started, index) = match queue.next() {
                None => return,
                Some(Job::Run(started, index)) => (started, index),
                Some(Job::Plan(test)) => {
                    let started = self.start(test).map(Arc::new);
                    queue.planned(started.as_ref().ok());
                    match started {
                        Ok(started) => (started, 0),
                        Err(outcome) => {
                            // A feature probe that was cut short says nothing about the test.
                            if goes_on() {
                                finish(*outcome);
                            }
                            continue;
                        }
                    }
                }
            };
            *slot.lock().unwrap() = Some((started.test, Instant::now()));
            let (test, run) = (&self.tests[started.test], &started.plan.runs[index]);
            let settled = guarded(|| settle(self.engine, test, &started.plan, run, self.policy))
                .unwrap_or_else(|failure| {
                    Some(RunOutcome {
                        tester: run.tester.clone(),
                        status: Status::Error,
                        failures: vec![failure],
                        ..RunOutcome::default()
                    })
                });
            *slot.lock().unwrap() = None;

            let (outcome, runs) = &mut *started.results.lock().unwrap();
            runs[index] = settled;
            if runs.iter().rev().all(Option::is_some) {
                outcome.runs = runs.drain(..).flatten().collect();
                conclude(outcome, &started.plan);
                finish(std::mem::take(outcome));
            }
        }
    }

    /// Reads a test. The error is the outcome of one that has nothing to run.
    fn start(&self, index: usize) -> Result<Started, Box<Outcome>> {
        let test = &self.tests[index];
        let mut outcome = Outcome {
            test: test.name.clone(),
            suite: self.engine.config.suites[test.suite].name.clone(),
            level: test.level,
            previous: self.previous.get(index).copied().flatten(),
            selection: Some(self.selection),
            version: FORMAT_VERSION,
            ..Outcome::default()
        };
        let mut plan = match guarded(|| self.engine.plan(test)).flatten() {
            Ok(plan) => plan,
            Err(failure) => {
                return Err(Box::new(Outcome {
                    status: Status::Error,
                    failures: vec![failure],
                    ..outcome
                }));
            }
        };
        outcome.title = plan.title.take();
        outcome.retries_allowed = self.policy.retries_for(&plan) > 0;
        let typos = std::mem::take(&mut plan.typos);
        if !typos.is_empty() && self.engine.settings(test).typos == Typos::Error {
            return Err(Box::new(Outcome {
                status: Status::Error,
                failures: typos,
                ..outcome
            }));
        }
        outcome.warnings = typos;
        match plan.skip.take() {
            Some(reason) => Err(Box::new(Outcome {
                status: Status::Skip,
                reason: Some(reason),
                ..outcome
            })),
            None => Ok(Started {
                test: index,
                results: Mutex::new((outcome, vec![None; plan.runs.len()])),
                plan,
            }),
        }
    }
}

/// A bug of ours costs one test its verdict, and not a night's results.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| Failure::new("regress itself failed on this test; please report it"))
}

/// `work` on each item, for commands that need no events. The results keep the items' order, and
/// stop short after Ctrl-C.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    thread::scope(|scope| {
        for _ in 0..affordable_jobs(jobs.min(items.len())) {
            scope.spawn(|| {
                let indexes = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                for index in
                    indexes.take_while(|&index| index < items.len() && !interrupt::happened())
                {
                    let result = work(&items[index]);
                    results.lock().unwrap().push((index, result));
                }
            });
        }
    });
    let mut results = results.into_inner().unwrap();
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
