//! Doing many pieces of work at once.
//!
//! One async task hands out the work, takes the signals and timers, cancels, and passes on the
//! results in the order in which they arrive. It never blocks. Worker threads wait for their own
//! processes, which costs less than waking the task for every read. The calling thread writes the
//! reports, so a reader that stalls cannot delay Ctrl-C.

use std::sync::{Mutex, mpsc as blocking};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::Result;
use itertools::Itertools;
use tokio::runtime::{self, Runtime};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{MissedTickBehavior, interval, sleep};
use tokio_util::sync::CancellationToken;

use super::queue::{Group, Queue};
use crate::exec::affordable_jobs;
use crate::exec::interrupt::{Interrupted, SHUTDOWN, Signals};

const TICK: Duration = Duration::from_millis(100);
/// Work is handed out this many items at a time, before the workers need it.
const PORTION: usize = 128;
/// How many items, besides one for each worker, may be handed out and not yet reported.
const AHEAD: usize = 8 * PORTION;
/// Waking for each result would take a core from a test. So while many items remain, results
/// gather for this long.
const BATCH_TIME: Duration = Duration::from_millis(5);
const FEW_ITEMS: usize = 16;

pub enum Progress<R> {
    /// The index of an item, and its result.
    Done(usize, R),
    /// Comes about ten times a second, with the items that are running, the oldest first.
    Tick(Vec<(usize, Duration)>),
}

/// While it exists, a signal winds the work down, and does not end the process at once.
pub struct Scheduler {
    jobs: usize,
    groups: Vec<Option<Group>>,
    signals: Signals,
    runtime: Runtime,
}

/// The item that each worker has, and since when.
type Running = [Mutex<Option<(usize, Instant)>>];

impl Scheduler {
    pub fn new(jobs: usize) -> io::Result<Scheduler> {
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let signals = runtime.block_on(async { Signals::take_over() })?;
        Ok(Scheduler {
            jobs,
            groups: Vec::new(),
            signals,
            runtime,
        })
    }

    /// Gives the items of the next call their groups, in order.
    pub fn with_groups(&mut self, groups: Vec<Option<Group>>) -> &mut Scheduler {
        self.groups = groups;
        self
    }

    /// Starts `work` on each item in order, until `stop` is cancelled. That token must be a child of
    /// [`SHUTDOWN`]. An error from `listen` cancels it.
    pub fn run<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        stop: &CancellationToken,
        work: impl Fn(&T) -> R + Sync,
        mut listen: impl FnMut(Progress<R>) -> io::Result<()>,
    ) -> Result<()> {
        let workers = affordable_jobs(self.jobs.min(items.len()));
        let running = &(0..workers).map(|_| Mutex::default()).collect_vec();
        let groups = std::mem::take(&mut self.groups);
        // An item that has waited for its group must not wait behind a long queue as well.
        let (portion, ahead) = if groups.iter().any(Option::is_some) {
            (1, 0)
        } else {
            (PORTION, AHEAD)
        };
        let room = &Semaphore::new(workers + ahead);
        let ((to_workers, queue), (to_listener, events)) =
            (blocking::channel(), blocking::channel());
        let (queue, work) = (&Mutex::new(queue), &work);
        let (to_task, results) = mpsc::unbounded_channel();
        let task = Task {
            unfinished: items.len(),
            queue: Queue::new(items.len(), groups),
            portion,
            to_workers: Some(to_workers),
            results,
            to_listener,
            room,
            running,
            stop,
        };
        thread::scope(|scope| {
            let stops_on_error = stop.drop_guard_ref();
            let task = thread::Builder::new()
                .spawn_scoped(scope, || self.runtime.block_on(task.run(&mut self.signals)))?;
            for (number, slot) in running.iter().enumerate() {
                let to_task = to_task.clone();
                let next = move || {
                    queue
                        .lock()
                        .unwrap()
                        .recv()
                        .ok()
                        .filter(|_| !stop.is_cancelled())
                };
                let worker = move || {
                    while let Some(index) = next() {
                        *slot.lock().unwrap() = Some((index, Instant::now()));
                        let result = work(&items[index]);
                        *slot.lock().unwrap() = None;
                        _ = to_task.send(Progress::Done(index, result));
                    }
                };
                match thread::Builder::new().spawn_scoped(scope, worker) {
                    Err(error) if number == 0 => return Err(error.into()),
                    _ => {}
                }
            }
            drop(to_task);
            let listened = events.into_iter().flatten().try_for_each(|progress| {
                room.add_permits(matches!(progress, Progress::Done(..)).into());
                listen(progress)
            });
            if listened.is_ok() {
                stops_on_error.disarm();
            } else {
                drop(stops_on_error);
            }
            task.join().expect("the task does not panic")?;
            Ok(listened?)
        })
    }

    /// The results in the order of the items. After a signal, there are those of the first items only.
    pub fn map_until_stopped<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> (Vec<R>, Result<()>) {
        let mut results = items.iter().map(|_| None).collect_vec();
        let ended = self.run(items, &SHUTDOWN.child_token(), work, |progress| {
            if let Progress::Done(index, result) = progress {
                results[index] = Some(result);
            }
            Ok(())
        });
        (results.into_iter().flatten().collect(), ended)
    }

    pub fn map<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Result<Vec<R>> {
        let (results, ended) = self.map_until_stopped(items, work);
        ended.map(|()| results)
    }

    /// Waits, unless a signal has come or comes meanwhile.
    pub fn sleep(&mut self, time: Duration) -> Result<(), Interrupted> {
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                interrupted = self.signals.next() => Err(interrupted),
                () = async { if time.is_zero() { tokio::task::yield_now().await } else { sleep(time).await } } => Ok(()),
            }
        })
    }
}

struct Task<'a, R> {
    unfinished: usize,
    queue: Queue,
    portion: usize,
    /// Dropping it tells the workers that no more will come.
    to_workers: Option<blocking::Sender<usize>>,
    results: mpsc::UnboundedReceiver<Progress<R>>,
    to_listener: blocking::Sender<Vec<Progress<R>>>,
    /// One permit for each item that may be handed out. The listener gives them back.
    room: &'a Semaphore,
    running: &'a Running,
    stop: &'a CancellationToken,
}

impl<R> Task<'_, R> {
    /// Ends when every worker has.
    async fn run(mut self, signals: &mut Signals) -> Result<(), Interrupted> {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut ended = Ok(());
        loop {
            if self.queue.is_empty() || self.stop.is_cancelled() {
                self.to_workers = None;
            }
            let (hands_out, mut batch) = (self.to_workers.is_some(), Vec::new());
            tokio::select! {
                biased;
                interrupted = signals.next(), if ended.is_ok() => {
                    ended = Err(interrupted);
                    SHUTDOWN.cancel();
                }
                () = self.stop.cancelled(), if hands_out => {}
                Ok(permits) = self.room.acquire_many(self.portion as u32), if hands_out && self.queue.has_ready() => {
                    permits.forget();
                    for index in std::iter::from_fn(|| self.queue.take()).take(self.portion) {
                        _ = self.to_workers.as_ref().map(|workers| workers.send(index));
                    }
                }
                _ = ticks.tick() => {
                    _ = self.to_listener.send(vec![Progress::Tick(oldest_first(self.running))]);
                }
                count = self.results.recv_many(&mut batch, AHEAD) => {
                    if count == 0 {
                        return ended;
                    }
                    for progress in &batch {
                        if let Progress::Done(index, _) = progress {
                            self.queue.finish(*index);
                        }
                    }
                    _ = self.to_listener.send(batch);
                    self.unfinished -= count;
                    if self.unfinished > FEW_ITEMS && self.portion > 1 {
                        sleep(BATCH_TIME).await;
                    }
                }
            }
        }
    }
}

fn oldest_first(running: &Running) -> Vec<(usize, Duration)> {
    let items = running.iter().filter_map(|slot| *slot.lock().unwrap());
    items
        .sorted_by_key(|&(_, since)| since)
        .map(|(index, since)| (index, since.elapsed()))
        .collect()
}
