//! Ctrl-C and SIGTERM. They only set a flag, which everything that waits looks at often.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on the first signal asks us to wind down, and a second Ctrl-C ends us at once.
pub fn listen() -> io::Result<()> {
    flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, Arc::clone(&INTERRUPTED))?;
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)?;
        flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    Ok(())
}

pub fn happened() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// The status that a shell gives a program that this signal killed.
pub fn exit_status() -> Option<u8> {
    happened().then(|| 128 + SIGNAL.load(Relaxed) as u8)
}
