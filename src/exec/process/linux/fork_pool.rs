//! The fork servers of each program. They are started as commands need them.

use std::collections::HashMap;
use std::ffi::{CString, OsStr, OsString};
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use itertools::Itertools;
use rustix::process::{Pid, Resource, Signal, getrlimit};

use super::fork_server::{LIBRARY, Server};
use super::huge_code::HugeCode;
use super::protocol::{REQUEST_BYTES, REQUEST_WORDS, RUN};
use super::{forkable, memory};
use crate::exec::process::family::{self, Role};
use crate::exec::process::launch::Forking;
use crate::exec::process::{Exit, Launch, Usage};

/// A run that starts one program more often than this starts the rest normally.
const LAYOUTS_PER_PROGRAM: usize = 32;
/// A layout of one of LLVM's programs takes about 10 MiB, so this leaves most memory to the tests.
const MEMORY_PER_LAYOUT: u64 = 64 << 20;
/// Each takes a process and one of our open files.
const MOST_IDLE_SERVERS: u64 = 1024;
/// About what a fork costs. A start-up that is this short is not worth saving.
const FORK_SECONDS: f64 = 0.001;

/// Start-up sees the program, the name that it was called by, and the environment.
type StartUp = (PathBuf, OsString, u64);

#[derive(Default)]
pub struct ForkServers {
    pools: Mutex<HashMap<StartUp, Arc<Pool>>>,
    huge_code: HugeCode,
}

struct Pool {
    number: usize,
    names: Vec<String>,
    /// The environment that its commands share.
    environment: Vec<CString>,
    accepts_preload: OnceLock<bool>,
    refused: AtomicBool,
    /// How often it started normally only because `fork` does not list it.
    unlisted_starts: AtomicUsize,
    /// A run's first start of the program comes from the first layout, its second from the second.
    layouts: [Mutex<Layout>; LAYOUTS_PER_PROGRAM],
}

/// Servers that come from one start of the program, and so have the same addresses.
#[derive(Default)]
struct Layout {
    /// It only makes duplicates, so it is never busy. It must end first, for us to collect those.
    original: Option<Server>,
    idle: Vec<Server>,
    last_used: Option<Instant>,
}

impl ForkServers {
    /// `None` means that the command must start normally.
    pub fn fork(
        &self,
        launch: &Launch,
        forking: &mut Forking,
        work_left: f64,
    ) -> Option<(Pid, Forked)> {
        let (listed, pool) = (forking.programs?, self.pool(launch)?);
        if !pool.names.iter().any(|name| listed.contains(name)) {
            pool.unlisted_starts.fetch_add(1, Relaxed);
            return None;
        }
        let earlier = forking
            .earlier_starts
            .iter()
            .filter(|&&number| number == pool.number);
        let layout = earlier.count();
        if layout == LAYOUTS_PER_PROGRAM || !pool.is_forkable(launch.program) {
            return None;
        }
        let request = request(launch)?;
        let mut server = self.idle_server(&pool, layout, launch)?;
        server.use_huge_code(&self.huge_code, work_left);
        let pid = family::start(Role::Command, || server.fork(&request, &launch.streams)).ok()?;
        forking.earlier_starts.push(pool.number);
        Some((
            pid,
            Forked {
                server,
                pool,
                layout,
            },
        ))
    }

    fn idle_server(&self, pool: &Pool, layout: usize, launch: &Launch) -> Option<Server> {
        let mut layout = pool.layouts[layout].lock().unwrap();
        layout.last_used = Some(Instant::now());
        if let Some(server) = layout.idle.pop() {
            return Some(server);
        }
        self.end_least_recently_used();
        // The program may have been refused while this thread waited for the lock.
        if layout.original.is_none() && !pool.refused.load(Relaxed) {
            let (program, name) = (launch.program, &launch.words[0]);
            let started = Server::start(program, name, &pool.environment, &self.huge_code);
            layout.original = started.ok().flatten();
            pool.refused.fetch_or(layout.original.is_none(), Relaxed);
        }
        let duplicate = layout.original.as_ref()?.duplicate();
        duplicate.inspect_err(|_| layout.original = None).ok()
    }

    /// Keeps the idle servers within their share of the memory and of our open files.
    fn end_least_recently_used(&self) {
        let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let most_servers = MOST_IDLE_SERVERS.min(files / 4);
        let pools = self.pools.lock().unwrap().values().cloned().collect_vec();
        let layouts = pools.iter().flat_map(|pool| &pool.layouts);
        let newest_first = layouts
            .filter_map(|layout| Some((layout.try_lock().ok()?.last_used?, layout)))
            .sorted_by(|a, b| b.0.cmp(&a.0));
        let mut servers = 0;
        for (newer_layouts, (_, layout)) in (0..).zip(newest_first) {
            let Ok(mut layout) = layout.try_lock() else {
                continue;
            };
            servers += 1 + layout.idle.len() as u64;
            if servers > most_servers || newer_layouts >= *memory::USABLE_BYTES / MEMORY_PER_LAYOUT
            {
                *layout = Layout::default();
            }
        }
    }

    fn pool(&self, launch: &Launch) -> Option<Arc<Pool>> {
        let start_up = (
            launch.program.to_owned(),
            launch.words[0].clone(),
            launch.shared_as?,
        );
        let mut pools = self.pools.lock().unwrap();
        let number = pools.len();
        let pool = pools.entry(start_up).or_insert_with(|| {
            let (accepts_preload, refused, unlisted_starts, layouts) = Default::default();
            Arc::new(Pool {
                number,
                names: forkable::listed_names(launch.program),
                environment: launch.environment[..launch.environment.len() - launch.late_variables]
                    .to_vec(),
                accepts_preload,
                refused,
                unlisted_starts,
                layouts,
            })
        });
        Some(Arc::clone(pool))
    }

    /// For each program that was started at least so often and could have been forked: its name
    /// for `fork`, and the CPU time that forks would have saved. One more start-up is made to measure that.
    pub fn unlisted_start_ups(&self, least_starts: usize) -> Vec<(String, f64)> {
        let measure = |((program, name, _), pool): (&StartUp, &Arc<Pool>)| {
            let starts = pool.unlisted_starts.load(Relaxed);
            if starts < least_starts || !pool.is_forkable(program) {
                return None;
            }
            let server =
                Server::start(program, name, &pool.environment, &self.huge_code).ok()??;
            let saved = server.start_up_seconds()? - FORK_SECONDS;
            Some((pool.names[0].clone(), starts as f64 * saved))
        };
        self.pools
            .lock()
            .unwrap()
            .iter()
            .filter_map(measure)
            .collect()
    }
}

impl Drop for ForkServers {
    /// All are killed before the first is waited for, so that they free their memory in parallel.
    fn drop(&mut self) {
        let pools = self.pools.get_mut().unwrap().values();
        for layout in pools.flat_map(|pool| &pool.layouts) {
            let layout = layout.lock().unwrap();
            layout
                .original
                .iter()
                .chain(&layout.idle)
                .for_each(Server::kill);
        }
    }
}

impl Pool {
    fn is_forkable(&self, program: &Path) -> bool {
        let accepts = || forkable::obstacle(program, &self.environment, LIBRARY).is_none();
        !self.refused.load(Relaxed) && *self.accepts_preload.get_or_init(accepts)
    }
}

/// Why a program is not forked, as far as that shows without starting it.
pub fn fork_obstacle(
    program: &Path,
    environment: &[CString],
    listed: &[String],
) -> Option<&'static str> {
    match forkable::listed_names(program)
        .iter()
        .any(|name| listed.contains(name))
    {
        true => forkable::obstacle(program, environment, LIBRARY),
        false => Some("`fork` does not list it"),
    }
}

fn request(launch: &Launch) -> Option<Vec<u8>> {
    let late = &launch.environment[launch.environment.len() - launch.late_variables..];
    let mut request = vec![RUN];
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
    layout: usize,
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
            has_huge_code: self.server.has_huge_code,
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
        let mut layout = self.pool.layouts[self.layout].lock().unwrap();
        layout.last_used = Some(Instant::now());
        layout.idle.push(self.server);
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
