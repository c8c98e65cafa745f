//! Starting a program, by a fork server where that is allowed and safe.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::launch::{Forking, Launch};
use super::platform::ForkServers;
use super::{Child, family};

/// Lives while the selected tests run once, so that no fork server outlives a rebuild.
pub struct Launcher {
    servers: ForkServers,
    scratch: PathBuf,
    programs: Mutex<HashSet<PathBuf>>,
}

impl Launcher {
    /// What tests compile into `scratch` is left out of [`Launcher::programs`], and is never
    /// forked, since the next command may replace it.
    pub fn new(scratch: &Path) -> Launcher {
        let (servers, programs) = Default::default();
        Launcher {
            servers,
            scratch: scratch.to_owned(),
            programs,
        }
    }

    pub fn start(&self, launch: &Launch, forking: &mut Forking) -> io::Result<Child> {
        if launch.program.starts_with(&self.scratch) {
            return start_normally(launch);
        }
        let mut programs = self.programs.lock().unwrap();
        if !programs.contains(launch.program) {
            programs.insert(launch.program.to_owned());
        }
        drop(programs);

        let asked = Instant::now();
        if let Some((pid, forked)) = self.servers.fork(launch, forking) {
            return Ok(Child::forked(pid, forked));
        }
        let held_up = asked.elapsed();
        let mut child = start_normally(launch)?;
        child.held_up = held_up;
        Ok(child)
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
