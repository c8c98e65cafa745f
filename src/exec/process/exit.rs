//! How a process ended, and what it used.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Exit {
    pub const SUCCESS: Exit = Exit::Code(0);

    pub(super) fn from_wait_status(status: i32) -> Exit {
        ExitStatus::from_raw(status).into()
    }

    /// A signal, or a status from 132 to 139, which is how a script reports that its program died.
    pub fn is_crash(self) -> bool {
        matches!(self, Exit::Signal(_) | Exit::Code(132..=139))
    }

    /// A shell exits with 126 or 127 when it cannot start a program.
    pub fn is_failure_to_start(self) -> bool {
        matches!(self, Exit::Code(126 | 127))
    }

    /// As an `EXIT:` line writes it: a signal is negative.
    pub fn number(self) -> i32 {
        match self {
            Exit::Code(code) => code,
            Exit::Signal(signal) => -signal,
        }
    }
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Exit {
        status
            .signal()
            .map_or(Exit::Code(status.code().unwrap_or(0)), Exit::Signal)
    }
}

/// Reads as what the program did: "exited with 3".
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Exit::Code(code) => write!(f, "exited with {code}"),
            Exit::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(f, "died by signal {signal} ({name})"),
                None => write!(f, "died by signal {signal}"),
            },
        }
    }
}

/// What the processes of one run used, and what happened to them on the way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    /// How many checks the built-in FileCheck has made.
    pub checks: usize,
    pub forked: bool,
    /// A program's code lay on huge pages, which count whole in its resident size.
    pub has_huge_code: bool,
    /// A forked process died by a signal, which may be the fork's doing.
    pub forked_one_died: bool,
    /// A fork server went away before it reported, so the result says nothing of the program.
    pub lost_server: bool,
}

impl Usage {
    pub fn add(&mut self, other: Usage) {
        self.cpu_seconds += other.cpu_seconds;
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
        self.forked |= other.forked;
        self.has_huge_code |= other.has_huge_code;
        self.forked_one_died |= other.forked_one_died;
        self.lost_server |= other.lost_server;
    }
}
