//! Starting a program, by a fork server where that is allowed and safe.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{io, thread};

use itertools::Itertools;

use super::launch::{Forking, Launch};
use super::platform::ForkServers;
use super::{Child, family};

/// Below these, forking would save too little to be worth a word.
const SHORT_RUN_SECONDS: f64 = 2.0;
const MANY_STARTS: usize = 20;

/// Lives while the selected tests run once, so that no fork server outlives a rebuild.
pub struct Launcher {
    servers: ForkServers,
    scratch: PathBuf,
    programs: Mutex<HashSet<PathBuf>>,
    expected_tests: AtomicUsize,
    started_tests: AtomicUsize,
}

impl Launcher {
    /// What tests compile into `scratch` is left out of [`Launcher::programs`], and is never
    /// forked, since the next command may replace it.
    pub fn new(scratch: &Path) -> Launcher {
        let (servers, programs, expected_tests, started_tests) = Default::default();
        Launcher {
            servers,
            scratch: scratch.to_owned(),
            programs,
            expected_tests,
            started_tests,
        }
    }

    /// Some ways to start a program faster pay only when many tests are to come.
    pub fn expect_tests(&self, count: usize) {
        self.expected_tests.store(count, Relaxed);
    }

    pub fn count_test(&self) {
        self.started_tests.fetch_add(1, Relaxed);
    }

    /// As a multiple of the work done so far. When nobody has said, as much again is the best guess.
    fn work_left(&self) -> f64 {
        let started = self.started_tests.load(Relaxed).max(1);
        let left = self.expected_tests.load(Relaxed).checked_sub(started);
        left.unwrap_or(started) as f64 / started as f64
    }

    pub fn start(&self, launch: &Launch, forking: &mut Forking) -> io::Result<Child> {
        let mut temporary = forking.output_folder.into_iter().chain([&*self.scratch]);
        if temporary.any(|folder| launch.program.starts_with(folder)) {
            return start_normally(launch);
        }
        let mut programs = self.programs.lock().unwrap();
        if !programs.contains(launch.program) {
            programs.insert(launch.program.to_owned());
        }
        drop(programs);

        let asked = Instant::now();
        if let Some((pid, forked)) = self.servers.fork(launch, forking, self.work_left()) {
            return Ok(Child::forked(pid, forked));
        }
        let held_up = asked.elapsed();
        let mut child = start_normally(launch)?;
        child.held_up = held_up;
        Ok(child)
    }

    /// The names that `fork` lacks, if starting these programs took most of the tests' CPU time.
    pub fn worth_forking(&self, cpu_seconds: f64) -> Vec<String> {
        if cpu_seconds < SHORT_RUN_SECONDS {
            return Vec::new();
        }
        let start_ups = self.servers.unlisted_start_ups(MANY_STARTS).into_iter();
        let mut by_name = start_ups.into_grouping_map().sum();
        by_name.retain(|_, seconds| *seconds > cpu_seconds / 20.0);
        match by_name.values().sum::<f64>() > cpu_seconds / 2.0 {
            true => by_name.into_keys().sorted().collect(),
            false => Vec::new(),
        }
    }

    /// The programs that were started so far.
    pub fn programs(&self) -> Vec<PathBuf> {
        self.programs.lock().unwrap().iter().cloned().collect()
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        family::sweep(&[], &Vec::new);
    }
}

fn start_normally(launch: &Launch) -> io::Result<Child> {
    let mut pauses = (0..10).map(|round| Duration::from_millis(1 << round));
    loop {
        let error = match Child::start(launch) {
            Ok(child) => return Ok(child),
            Err(error) => error,
        };
        match (error.raw_os_error(), pauses.next()) {
            // A script that a redirection has just written is "busy" while a process that another
            // thread is starting still has a copy of our descriptor.
            (Some(libc::ETXTBSY), Some(pause)) => thread::sleep(pause),
            // A shell takes an executable text file with no `#!` line for a script.
            (Some(libc::ENOEXEC), _) if is_text(launch.program) => {
                let words = [&["sh".into(), launch.program.into()], &launch.words[1..]].concat();
                return Child::start(&Launch {
                    program: Path::new("/bin/sh"),
                    words: &words,
                    ..*launch
                });
            }
            _ => return Err(error),
        }
    }
}

fn is_text(program: &Path) -> bool {
    let mut start = [1; 80];
    let read =
        std::fs::File::open(program).and_then(|mut file| io::Read::read(&mut file, &mut start));
    read.is_ok() && !start.contains(&0)
}
