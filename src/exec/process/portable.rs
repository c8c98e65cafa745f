//! Any Unix system: normal starts only, and a command's process group stands for its tree.

use std::ffi::{CStr, OsStr};
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Output};
use std::sync::Once;

use bstr::ByteSlice;
use rustix::process::Pid;

use super::family::PipeEnd;
use super::launch::Forking;
use super::{Exit, Launch, Usage};

pub fn spawn(launch: &Launch, _more_descriptors: &[BorrowedFd]) -> io::Result<Pid> {
    let variables = launch
        .environment
        .iter()
        .filter_map(|e| e.as_bytes().split_once_str("="));
    let [stdin, stdout, stderr] = launch.streams.map(|fd| fd.try_clone_to_owned());
    let mut command = Command::new(launch.program);
    command
        .arg0(&launch.words[0])
        .args(&launch.words[1..])
        .current_dir(launch.cwd)
        .env_clear();
    command
        .envs(variables.map(|(name, value)| (OsStr::from_bytes(name), OsStr::from_bytes(value))));
    command.stdin(stdin?).stdout(stdout?).stderr(stderr?);
    // SAFETY: `setsid` is a bare system call, which may be made between fork and exec.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
    Ok(Pid::from_child(&command.spawn()?))
}

pub fn exit_notice(_: Pid) -> io::Result<OwnedFd> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn adopt_orphans() {}

pub fn rename(_: &CStr) {}

pub fn adopted() -> Vec<Pid> {
    Vec::new()
}

pub fn descendants(_: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn session(_: Pid) -> Option<Pid> {
    None
}

pub fn start_ticks(_: Pid) -> Option<u64> {
    None
}

pub fn ticks_now() -> Option<u64> {
    None
}

pub fn holders(_: &[PipeEnd]) -> Vec<Pid> {
    Vec::new()
}

pub fn holds_pipe(_: Pid, _: &[PipeEnd]) -> bool {
    false
}

pub fn resident_bytes_of_tree(leader: Pid) -> u64 {
    let listing = Command::new("ps")
        .args(["-A", "-o", "pgid=", "-o", "rss="])
        .output();
    let Some(Output {
        stdout: listing, ..
    }) = listing.ok().filter(|it| it.status.success())
    else {
        static TOLD: Once = Once::new();
        TOLD.call_once(|| {
            eprintln!("cannot stop a test at its `memory` limit, because `ps` failed; install ps")
        });
        return 0;
    };
    let group = leader.as_raw_pid().to_string();
    let kibibytes = listing.lines().filter_map(|line| {
        let mut fields = line.to_str().ok()?.split_whitespace();
        let size = fields
            .next()
            .filter(|&field| field == group)
            .and(fields.next());
        kibibytes_in(size?)
    });
    (kibibytes.sum::<f64>() * 1024.0) as u64
}

/// BusyBox's `ps` shortens a size to four characters, such as `12m` or `1.5g`.
fn kibibytes_in(size: &str) -> Option<f64> {
    let scaled = |(suffix, power)| Some((size.strip_suffix(suffix)?, power));
    let with_suffix = [('m', 1), ('g', 2), ('t', 3)].into_iter().find_map(scaled);
    let (number, power) = with_suffix.unwrap_or((size, 0));
    Some(number.parse::<f64>().ok()? * 1024f64.powi(power))
}

#[derive(Default)]
pub struct ForkServers {}

impl ForkServers {
    pub fn fork(&self, _: &Launch, _: &mut Forking, _: f64) -> Option<(Pid, Forked)> {
        None
    }

    pub fn unlisted_start_ups(&self, _: usize) -> Vec<(String, f64)> {
        Vec::new()
    }
}

pub fn fork_obstacle(
    _: &std::path::Path,
    _: &[std::ffi::CString],
    _: &[String],
) -> Option<&'static str> {
    Some("the fork server needs Linux with glibc")
}

pub enum Forked {}

impl Forked {
    pub fn exit_notice(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn wake_server(&self) {}

    pub fn finish(self, _: Pid) -> (Exit, Usage) {
        match self {}
    }
}
