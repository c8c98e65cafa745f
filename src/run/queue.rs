//! The work of a pass. A test is read only when its turn comes, and its runs are then shared out,
//! so memory follows the number of workers and not the number of tests.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex};

use crate::outcome::{Outcome, RunOutcome};
use crate::plan::Plan;

/// A test whose runs are under way.
pub struct Started {
    pub test: usize,
    pub plan: Plan,
    /// The outcome so far, and a place for each run's.
    pub results: Mutex<(Outcome, Vec<Option<RunOutcome>>)>,
}

pub enum Job {
    /// Read the test with this index, and then call [`Queue::planned`].
    Plan(usize),
    Run(Arc<Started>, usize),
}

pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    tests: usize,
}

#[derive(Default)]
struct State {
    next_test: usize,
    being_planned: usize,
    runs: VecDeque<Job>,
}

impl Queue {
    pub fn new(tests: usize) -> Queue {
        Queue {
            state: Mutex::default(),
            changed: Condvar::new(),
            tests,
        }
    }

    /// Waits while another worker may yet add runs. `None` when all is done.
    pub fn next(&self) -> Option<Job> {
        let is_idle = |state: &mut State| {
            state.runs.is_empty() && state.next_test == self.tests && state.being_planned > 0
        };
        let mut state = self
            .changed
            .wait_while(self.state.lock().unwrap(), is_idle)
            .unwrap();
        state.runs.pop_front().or_else(|| {
            (state.next_test < self.tests).then(|| {
                state.being_planned += 1;
                state.next_test += 1;
                Job::Plan(state.next_test - 1)
            })
        })
    }

    /// Shares out all runs but the first, which the caller makes itself.
    pub fn planned(&self, started: Option<&Arc<Started>>) {
        let mut state = self.state.lock().unwrap();
        state.being_planned -= 1;
        if let Some(started) = started {
            state
                .runs
                .extend((1..started.plan.runs.len()).map(|run| Job::Run(Arc::clone(started), run)));
        }
        if state.next_test == self.tests {
            self.changed.notify_all();
        }
    }
}
