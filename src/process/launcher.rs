//! Starting a program, by a fork server where that is allowed and safe.

use std::collections::HashSet;
use std::ffi::{CString, OsString};
use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::platform::ForkServers;
use super::{Child, family};

#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub program: &'a Path,
    /// With the program's own name first.
    pub words: &'a [OsString],
    pub environment: &'a [CString],
    /// Tells equal environments that many commands share. No other is worth a fork server.
    pub shared_as: Option<u64>,
    pub cwd: &'a Path,
    pub streams: [BorrowedFd<'a>; 3],
}

/// Lives for one pass over the tests, so that no fork server outlives a rebuild.
#[derive(Default)]
pub struct Launcher {
    servers: ForkServers,
    scratch: Option<PathBuf>,
    programs: Mutex<HashSet<PathBuf>>,
}

impl Launcher {
    /// What tests compile into `scratch` is left out of [`Launcher::programs`].
    pub fn new(scratch: &Path) -> Launcher {
        let (servers, programs) = Default::default();
        Launcher {
            servers,
            scratch: Some(scratch.to_owned()),
            programs,
        }
    }

    /// `forkable` lists the file names of the programs that a fork server may serve.
    pub fn start(&self, launch: &Launch, forkable: &[String]) -> io::Result<Child> {
        if !self
            .scratch
            .as_ref()
            .is_some_and(|scratch| launch.program.starts_with(scratch))
        {
            let mut programs = self.programs.lock().unwrap();
            if !programs.contains(launch.program) {
                programs.insert(launch.program.to_owned());
            }
        }
        if let Some((pid, forked)) = self.servers.fork(launch, forkable) {
            return Ok(Child::forked(pid, forked));
        }
        match Child::start(launch) {
            // A shell takes an executable text file with no `#!` line for a script.
            Err(error)
                if error.raw_os_error() == Some(libc::ENOEXEC) && is_text(launch.program) =>
            {
                let words = [&["sh".into(), launch.program.into()], &launch.words[1..]].concat();
                Child::start(&Launch {
                    program: Path::new("/bin/sh"),
                    words: &words,
                    ..*launch
                })
            }
            started => started,
        }
    }

    /// The programs that were started so far.
    pub fn programs(&self) -> Vec<PathBuf> {
        self.programs.lock().unwrap().iter().cloned().collect()
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        family::sweep(None, &Vec::new);
    }
}

fn is_text(program: &Path) -> bool {
    let mut start = [1; 80];
    let read =
        std::fs::File::open(program).and_then(|mut file| io::Read::read(&mut file, &mut start));
    read.is_ok() && !start.contains(&0)
}
