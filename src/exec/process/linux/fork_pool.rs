//! The fork servers of each program. They are started as commands need them.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use rustix::process::{Pid, Signal};

use super::fork_server::{LIBRARY, Server};
use super::forkable;
use super::protocol::{REQUEST_BYTES, REQUEST_WORDS};
use crate::exec::process::family::{self, Role};
use crate::exec::process::launch::Forking;
use crate::exec::process::{Exit, Launch, Usage};

/// A run that starts programs more often than this starts the rest normally, which bounds the
/// number of servers.
const SERVERS_PER_RUN: usize = 32;

/// Start-up sees the program, the name that it was called by, and the environment.
type StartUp = (PathBuf, OsString, u64);

#[derive(Default)]
pub struct ForkServers {
    pools: Mutex<HashMap<StartUp, Arc<Pool>>>,
}

struct Pool {
    names: Vec<String>,
    accepts_preload: OnceLock<bool>,
    refused: AtomicBool,
    idle: Mutex<Vec<Server>>,
}

impl ForkServers {
    /// `None` means that the command must start normally.
    pub fn fork(&self, launch: &Launch, forking: &mut Forking) -> Option<(Pid, Forked)> {
        let (listed, used) = (forking.programs, &mut forking.used_servers);
        let environment = launch
            .shared_as
            .filter(|_| !listed.is_empty() && used.len() < SERVERS_PER_RUN)?;
        let pool = self.pool((
            launch.program.to_owned(),
            launch.words[0].clone(),
            environment,
        ));
        if !pool.names.iter().any(|name| listed.contains(name))
            || pool.refused.load(Relaxed)
            || !pool.accepts_preload.get_or_init(|| {
                forkable::obstacle(launch.program, launch.environment, LIBRARY).is_none()
            })
        {
            return None;
        }
        let request = request(launch)?;
        let idle = {
            let mut idle = pool.idle.lock().unwrap();
            let unused = idle.iter().rposition(|server| !used.contains(&server.pid));
            unused.map(|at| idle.remove(at))
        };
        let Some(server) = idle.or_else(|| Server::start(launch).ok()?) else {
            pool.refused.store(true, Relaxed);
            return None;
        };
        let pid = family::start(Role::Command, || server.fork(&request, &launch.streams)).ok()?;
        used.push(server.pid);
        Some((pid, Forked { server, pool }))
    }

    fn pool(&self, start_up: StartUp) -> Arc<Pool> {
        let mut pools = self.pools.lock().unwrap();
        let pool = pools.entry(start_up).or_insert_with_key(|(program, ..)| {
            let (accepts_preload, refused, idle) = Default::default();
            Arc::new(Pool {
                names: forkable::listed_names(program),
                accepts_preload,
                refused,
                idle,
            })
        });
        Arc::clone(pool)
    }
}

/// Why a program is not forked, as far as that shows without starting it.
pub fn fork_obstacle(
    program: &std::path::Path,
    environment: &[std::ffi::CString],
    listed: &[String],
) -> Option<&'static str> {
    match forkable::listed_names(program)
        .iter()
        .any(|name| listed.contains(name))
    {
        true => forkable::obstacle(program, environment, LIBRARY),
        false => Some("it is not under `fork`"),
    }
}

fn request(launch: &Launch) -> Option<Vec<u8>> {
    let late = &launch.environment[launch.environment.len() - launch.late_variables..];
    let mut request = Vec::new();
    for word in [launch.cwd.as_os_str()]
        .into_iter()
        .chain(late.iter().map(|entry| OsStr::from_bytes(entry.as_bytes())))
        .chain([OsStr::new("")])
        .chain(launch.words.iter().map(|w| &**w))
    {
        if word.as_bytes().contains(&0) {
            return None;
        }
        request.extend(word.as_bytes());
        request.push(0);
    }
    (request.len() <= REQUEST_BYTES && launch.words.len() <= REQUEST_WORDS).then_some(request)
}

/// A command that a server has forked. The server is busy until it is finished.
pub struct Forked {
    server: Server,
    pool: Arc<Pool>,
}

impl Forked {
    pub fn exit_notice(&self) -> BorrowedFd<'_> {
        self.server.channel()
    }

    /// A server that its child has stopped would never report that child's end.
    pub fn wake_server(&self) {
        self.server.wake();
    }

    pub fn finish(self, pid: Pid) -> (Exit, Usage) {
        let forked = Usage {
            forked: true,
            ..Usage::default()
        };
        let Some([status, seconds, micros, peak_kibibytes]) = self.server.ended() else {
            family::signal_tree(pid, Signal::KILL);
            return (
                Exit::Signal(libc::SIGKILL),
                Usage {
                    lost_server: true,
                    ..forked
                },
            );
        };
        self.pool.idle.lock().unwrap().push(self.server);
        let exit = Exit::from_wait_status(status as i32);
        let usage = Usage {
            cpu_seconds: seconds as f64 + micros as f64 / 1e6,
            peak_bytes: peak_kibibytes as u64 * 1024,
            forked_one_died: matches!(exit, Exit::Signal(_)),
            ..forked
        };
        (exit, usage)
    }
}
