//! The limits that a command runs under.

use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::pause::now;

/// How often a running command is checked for its memory use and for cancellation.
pub(super) const TICK: Duration = Duration::from_millis(25);

/// Why we ended a command ourselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Time,
    Memory,
    Output,
    /// All tests are being stopped.
    Stopped,
}

#[derive(Clone)]
pub struct Limits<'a> {
    pub deadline: Option<Instant>,
    pub memory_limit: Option<u64>,
    pub output_limit: u64,
    pub stop: &'a CancellationToken,
}

impl Limits<'_> {
    /// Gives the next command this much time from now.
    pub fn restart_clock(&mut self, time: Option<Duration>) {
        self.deadline = time.and_then(|time| now().checked_add(time));
    }

    /// The reason to start nothing more, if there is one.
    pub fn expired(&self) -> Option<Halt> {
        if self.stop.is_cancelled() {
            return Some(Halt::Stopped);
        }
        self.deadline
            .filter(|&deadline| now() >= deadline)
            .map(|_| Halt::Time)
    }
}
