//! Running a program that is no test, with the same care for what it leaves behind.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;

use super::{Capture, Exit, Launch, Launcher, Usage, Watch, supervise};
use crate::environment::Environment;

/// How it ended, and both ends of what it printed. Only Ctrl-C limits it.
pub fn run_helper(words: &[OsString], environment: &Environment) -> io::Result<(Exit, Vec<u8>)> {
    let cwd = std::env::current_dir()?;
    let program = environment
        .find_program(&words[0], &cwd)
        .ok_or(io::ErrorKind::NotFound)?;
    let (null, mut output) = (File::open("/dev/null")?, Capture::new()?);
    let launcher = Launcher::new(Path::new("/"));
    let launch = Launch {
        program: &program,
        words,
        environment: environment.entries(),
        shared_as: None,
        cwd: &cwd,
        streams: [null.as_fd(), output.writer(), output.writer()],
    };
    let children = vec![launcher.start(&launch, &[])?];
    let mut watch = Watch {
        deadline: None,
        memory_limit: None,
        output_limit: u64::MAX,
        stop: Default::default(),
    };
    match supervise(
        children,
        &mut [&mut output],
        &mut watch,
        &mut Usage::default(),
    )? {
        Ok(exits) => Ok((exits[0], output.captured.ends()?)),
        Err(_) => Err(io::ErrorKind::Interrupted.into()),
    }
}
