//! Ctrl-C, SIGTERM and a closed terminal.
//!
//! While a [`Signals`] exists, they go to its owner, which winds the work down. At any other time
//! nothing is half done, so they end the process at once, and the guardian kills its children.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::task::Poll;
use std::{fmt, io};

use libc::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio_util::sync::CancellationToken;

/// The scheduler cancels this when a signal arrives, and every running command is then ended.
pub static SHUTDOWN: LazyLock<CancellationToken> = LazyLock::new(CancellationToken::new);
static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// `nohup` starts a program with SIGHUP ignored, and it must stay so.
static HANDLED: LazyLock<&[i32]> = LazyLock::new(|| match is_ignored(SIGHUP) {
    true => &[SIGINT, SIGTERM],
    false => &[SIGINT, SIGTERM, SIGHUP],
});

/// The error with which a signal ends a command.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted(i32);

impl Interrupted {
    /// The status that a shell gives a program that this signal killed.
    pub fn exit_status(self) -> u8 {
        128 + self.0 as u8
    }
}

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

pub fn install_handlers() -> io::Result<()> {
    for &number in *HANDLED {
        flag::register_conditional_shutdown(number, 128 + number, Arc::clone(&ENDS_AT_ONCE))?;
    }
    if !is_ignored(libc::SIGTSTP) {
        super::pause::pause_on_signal()?;
    }
    // A second Ctrl-C does not wait for the work to wind down.
    flag::register(SIGINT, Arc::clone(&ENDS_AT_ONCE)).map(drop)
}

pub struct Signals(Vec<(i32, Signal)>);

impl Signals {
    /// Call it inside a tokio runtime.
    pub fn take_over() -> io::Result<Signals> {
        let stream = |&number: &i32| Ok((number, signal(SignalKind::from_raw(number))?));
        let streams = HANDLED.iter().map(stream).collect::<io::Result<_>>()?;
        ENDS_AT_ONCE.store(false, Relaxed);
        Ok(Signals(streams))
    }

    pub async fn next(&mut self) -> Interrupted {
        std::future::poll_fn(|context| {
            let mut streams = self.0.iter_mut();
            let arrived = streams.find_map(|(number, stream)| {
                stream.poll_recv(context).is_ready().then_some(*number)
            });
            arrived.map_or(Poll::Pending, |number| Poll::Ready(Interrupted(number)))
        })
        .await
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        ENDS_AT_ONCE.store(true, Relaxed);
    }
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action, `sigaction` only writes the current one to the zeroed local.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
