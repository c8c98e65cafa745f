//! Ctrl-Z. Each command has a session of its own, so the terminal's signal does not reach it.

use std::sync::RwLock;
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::process::Signal;
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::family;

/// Held for writing throughout a pause, so that nobody reads the clock before it is put back.
static PAUSED_FOR: RwLock<Duration> = RwLock::new(Duration::ZERO);

/// The time by a clock that stands still during a pause.
pub fn now() -> Instant {
    let paused_for = PAUSED_FOR.read().unwrap();
    Instant::now() - *paused_for
}

pub fn pause_on_signal() -> io::Result<()> {
    let mut signals = Signals::new([libc::SIGTSTP])?;
    thread::Builder::new().spawn(move || signals.forever().for_each(|_| pause()))?;
    Ok(())
}

fn pause() {
    let _none_starts = family::hold_back_starts();
    let (mut paused_for, since) = (PAUSED_FOR.write().unwrap(), Instant::now());
    family::signal_commands(Signal::STOP);
    _ = emulate_default_handler(libc::SIGTSTP);
    family::signal_commands(Signal::CONT);
    *paused_for += since.elapsed();
}
