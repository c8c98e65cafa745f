//! The limits that a command runs under, and an alarm for work inside our own process.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::interrupt;

/// How often the stop flags and a command's memory are looked at.
pub(super) const TICK: Duration = Duration::from_millis(25);

/// Why we ended a command ourselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Time,
    Memory,
    Output,
    /// The whole run is being stopped.
    Stopped,
}

#[derive(Clone)]
pub struct Watch {
    pub deadline: Option<Instant>,
    pub memory_limit: Option<u64>,
    pub output_limit: u64,
    pub stop: Arc<AtomicBool>,
}

/// Each alarm that may still be held, with what sets it off.
static ALARMS: Mutex<Vec<(Watch, Weak<AtomicBool>)>> = Mutex::new(Vec::new());

impl Watch {
    /// The reason to start nothing more, if there is one.
    pub fn expired(&self) -> Option<Halt> {
        if self.stop.load(Relaxed) || interrupt::happened() {
            Some(Halt::Stopped)
        } else {
            self.deadline
                .filter(|&deadline| Instant::now() >= deadline)
                .map(|_| Halt::Time)
        }
    }

    /// A flag that is set soon after this watch expires, for built-in work, which no signal can end.
    pub fn alarm(&self) -> Arc<AtomicBool> {
        static RINGER: Once = Once::new();
        RINGER.call_once(|| _ = thread::Builder::new().spawn(ring_alarms));
        let alarm = Arc::default();
        let entry = (self.clone(), Arc::downgrade(&alarm));
        ALARMS.lock().unwrap().push(entry);
        alarm
    }
}

fn ring_alarms() {
    loop {
        thread::sleep(TICK);
        ALARMS.lock().unwrap().retain(|(watch, alarm)| {
            let ring = |alarm: Arc<AtomicBool>| alarm.store(watch.expired().is_some(), Relaxed);
            alarm.upgrade().map(ring).is_some()
        });
    }
}
