//! Waiting for the processes of a pipeline while draining their output and enforcing limits.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Signal;

use super::capture::inode;
use super::{Capture, Child, Exit, Usage, family, interrupt, platform, resources};

/// How often a waiting command looks at the stop flags and at its memory.
const TICK: Duration = Duration::from_millis(25);
/// The time between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(200);

/// Why we ended a command ourselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Time,
    Memory,
    Output,
    /// The whole run is being stopped.
    Stopped,
}

#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub deadline: Option<Instant>,
    pub memory_limit: Option<u64>,
    pub output_limit: u64,
    pub stop: &'a AtomicBool,
}

impl Watch<'_> {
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

    fn is_over_memory(&self, bytes: impl FnOnce() -> u64) -> bool {
        self.memory_limit.is_some_and(|limit| bytes() > limit)
    }
}

/// Returns when every child has ended, with their exits in order.
pub fn supervise(
    mut children: Vec<Child>,
    captures: &mut [&mut Capture],
    watch: Watch,
    usage: &mut Usage,
) -> io::Result<Result<Vec<Exit>, Halt>> {
    let mut exits = vec![None; children.len()];
    let mut halted: Option<(Halt, Instant)> = None;
    let mut next_tick = Instant::now() + TICK;
    let is_flooded = |capture: &Capture| capture.bytes_so_far() > watch.output_limit;
    let mut peak_bytes = 0;

    while exits.contains(&None) {
        let wake = watch
            .deadline
            .filter(|_| halted.is_none())
            .map_or(next_tick, |d| d.min(next_tick));
        let (readable, ended) = wait(captures, &children, is_flooded, wake)?;
        for index in readable {
            captures[index].drain()?;
        }
        for index in ended {
            let is_last = exits.iter().filter(|exit| exit.is_none()).count() == 1;
            let pipes = || {
                captures
                    .iter()
                    .filter(|_| is_last)
                    .filter_map(|c| inode(c.reader()))
                    .collect()
            };
            if let Some((exit, used)) = children[index].finish(&pipes) {
                exits[index] = Some(exit);
                peak_bytes = used.peak_bytes.max(peak_bytes);
                usage.add(used);
            }
        }

        let now = Instant::now();
        let ticked = now >= next_tick;
        if ticked {
            next_tick = now + TICK;
            // Tells the guardian of children that have detached themselves meanwhile.
            family::sweep(None, &Vec::new);
        }
        if let Some((_, since)) = halted {
            if now > since + GRACE {
                children.iter().for_each(|child| child.signal(Signal::KILL));
            }
        } else if exits.contains(&None) {
            let halt = if captures.iter().any(|capture| is_flooded(capture)) {
                Some(Halt::Output)
            } else if ticked && watch.is_over_memory(|| resident_bytes(&children)) {
                Some(Halt::Memory)
            } else {
                watch.expired()
            };
            if let Some(halt) = halt {
                let may_tidy_up = matches!(halt, Halt::Time | Halt::Stopped);
                let signal = if may_tidy_up {
                    Signal::TERM
                } else {
                    Signal::KILL
                };
                children.iter().for_each(|child| child.signal(signal));
                halted = Some((halt, now));
            }
        }
    }

    for capture in captures.iter_mut() {
        while !is_flooded(capture) && capture.drain()? {}
    }
    // A peak between two ticks shows in the system's own count.
    let own_peak = || {
        if peak_bytes > resources::own_peak_bytes() {
            peak_bytes
        } else {
            0
        }
    };
    Ok(match halted {
        Some((halt, _)) => Err(halt),
        None if captures.iter().any(|capture| is_flooded(capture)) => Err(Halt::Output),
        None if watch.is_over_memory(own_peak) => Err(Halt::Memory),
        None => Ok(exits.into_iter().flatten().collect()),
    })
}

/// The indexes of the captures that have output and of the children that have ended.
fn wait(
    captures: &[&mut Capture],
    children: &[Child],
    is_flooded: impl Fn(&Capture) -> bool,
    until: Instant,
) -> io::Result<(Vec<usize>, Vec<usize>)> {
    let pipes = captures
        .iter()
        .map(|capture| (!is_flooded(capture)).then(|| capture.reader()));
    let sources = pipes.chain(children.iter().map(Child::exit_notice));
    let (indexes, mut fds): (Vec<usize>, Vec<PollFd>) = sources
        .enumerate()
        .filter_map(|(index, fd)| Some((index, PollFd::from_borrowed_fd(fd?, PollFlags::IN))))
        .unzip();
    let timeout = Timespec::try_from(until.saturating_duration_since(Instant::now())).ok();
    match poll(&mut fds, timeout.as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let ready = indexes
        .into_iter()
        .zip(&fds)
        .filter(|(_, fd)| !fd.revents().is_empty());
    let (readable, ended): (Vec<_>, Vec<_>) = ready
        .map(|(index, _)| index)
        .partition(|&index| index < captures.len());
    Ok((
        readable,
        ended
            .into_iter()
            .map(|index| index - captures.len())
            .collect(),
    ))
}

fn resident_bytes(children: &[Child]) -> u64 {
    let running = children
        .iter()
        .filter(|child| child.exit_notice().is_some());
    running
        .map(|child| platform::resident_bytes_of_tree(child.pid))
        .sum()
}
