//! Waiting for the processes of a pipeline while draining their output and enforcing limits.

use std::io;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Signal;

use super::limits::TICK;
use super::pause::now;
use super::{Capture, Child, Exit, Halt, Limits, Usage, family, platform, resources};

/// The time between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(200);

/// Returns when every child has ended, with their exits in order.
pub fn supervise(
    children: Vec<Child>,
    captures: &mut [&mut Capture],
    limits: &mut Limits,
    usage: &mut Usage,
) -> io::Result<Result<Vec<Exit>, Halt>> {
    if let Some(deadline) = &mut limits.deadline {
        *deadline += children.iter().map(|child| child.held_up).sum();
    }
    let mut supervisor = Supervisor {
        exits: vec![None; children.len()],
        children,
        captures,
        limits,
        usage: Usage::default(),
    };
    let halt = supervisor.run()?;
    usage.add(supervisor.usage);
    Ok(halt.map_or(Ok(supervisor.exits.into_iter().flatten().collect()), Err))
}

struct Supervisor<'a, 'c> {
    children: Vec<Child>,
    exits: Vec<Option<Exit>>,
    captures: &'a mut [&'c mut Capture],
    limits: &'a Limits<'a>,
    usage: Usage,
}

/// What can have news, by its index.
enum Source {
    Capture(usize),
    Child(usize),
}

impl Supervisor<'_, '_> {
    fn run(&mut self) -> io::Result<Option<Halt>> {
        let mut next_tick = now() + TICK;
        while self.is_running() {
            self.attend(
                self.limits
                    .deadline
                    .map_or(next_tick, |at| at.min(next_tick)),
            )?;
            let ticked = now() >= next_tick;
            if ticked {
                next_tick = now() + TICK;
                // Tells the guardian of children that have detached themselves meanwhile.
                family::sweep(&[], &Vec::new);
            }
            let halt = if !self.is_running() {
                None
            } else if self.is_flooded() {
                Some(Halt::Output)
            } else if ticked && self.is_over_memory(|| self.resident_bytes()) {
                Some(Halt::Memory)
            } else {
                self.limits.expired()
            };
            if let Some(halt) = halt {
                self.end_all(halt)?;
                return Ok(Some(halt));
            }
        }
        self.drain()?;
        // A peak between two ticks shows in the system's count, which starts from our own peak.
        let peak = self.usage.peak_bytes;
        Ok(if self.is_flooded() {
            Some(Halt::Output)
        } else {
            (self.is_over_memory(|| peak) && peak > resources::own_peak_bytes())
                .then_some(Halt::Memory)
        })
    }

    fn end_all(&mut self, halt: Halt) -> io::Result<()> {
        if matches!(halt, Halt::Time | Halt::Stopped) {
            self.signal(Signal::TERM);
            let end_of_grace = now() + GRACE;
            while self.is_running() && now() < end_of_grace {
                self.attend(end_of_grace)?;
            }
        }
        while self.is_running() {
            self.signal(Signal::KILL);
            self.attend(now() + TICK)?;
        }
        self.drain()
    }

    fn signal(&self, signal: Signal) {
        self.children.iter().for_each(|child| child.signal(signal));
    }

    /// Waits for output or for the end of a child, and takes it in.
    fn attend(&mut self, until: Instant) -> io::Result<()> {
        for source in self.wait(until)? {
            match source {
                Source::Capture(index) => _ = self.captures[index].drain()?,
                Source::Child(index) => self.collect(index),
            }
        }
        Ok(())
    }

    fn wait(&self, until: Instant) -> io::Result<Vec<Source>> {
        let pipes = (self.captures.iter().enumerate())
            .filter(|(_, capture)| capture.bytes_so_far() <= self.limits.output_limit)
            .map(|(index, capture)| (Source::Capture(index), capture.reader()));
        let notices = (self.children.iter().enumerate())
            .filter_map(|(index, child)| Some((Source::Child(index), child.exit_notice()?)));
        let (sources, mut fds): (Vec<_>, Vec<_>) = pipes
            .chain(notices)
            .map(|(source, fd)| (source, PollFd::from_borrowed_fd(fd, PollFlags::IN)))
            .unzip();
        let timeout = Timespec::try_from(until.saturating_duration_since(now())).ok();
        match poll(&mut fds, timeout.as_ref()) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let sources = sources.into_iter().zip(fds);
        Ok(sources
            .filter_map(|(source, fd)| (!fd.revents().is_empty()).then_some(source))
            .collect())
    }

    fn collect(&mut self, index: usize) {
        // Until the last one ends, whoever holds the shared pipes may belong to another child.
        let is_last = self.exits.iter().filter(|exit| exit.is_none()).count() == 1;
        let shared_pipes = || {
            let captures = self.captures.iter().filter(|_| is_last);
            captures
                .filter_map(|capture| family::PipeEnd::of(capture.writer()))
                .collect_vec()
        };
        if let Some((exit, usage)) = self.children[index].finish(&shared_pipes) {
            self.exits[index] = Some(exit);
            self.usage.add(usage);
        }
    }

    fn drain(&mut self) -> io::Result<()> {
        for capture in self.captures.iter_mut() {
            while capture.bytes_so_far() <= self.limits.output_limit && capture.drain()? {}
        }
        Ok(())
    }

    fn is_running(&self) -> bool {
        self.exits.contains(&None)
    }

    fn is_flooded(&self) -> bool {
        let mut sizes = self.captures.iter().map(|capture| capture.bytes_so_far());
        sizes.any(|bytes| bytes > self.limits.output_limit)
    }

    fn is_over_memory(&self, bytes: impl FnOnce() -> u64) -> bool {
        self.limits
            .memory_limit
            .is_some_and(|limit| bytes() > limit)
    }

    fn resident_bytes(&self) -> u64 {
        (self.children.iter())
            .filter(|child| child.exit_notice().is_some())
            .map(|child| platform::resident_bytes_of_tree(child.pid))
            .sum()
    }
}
