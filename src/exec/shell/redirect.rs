//! Where a command's streams lead once its redirections are made.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::rc::Rc;
use std::sync::OnceLock;

use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};

use super::end::StartError;
use super::glob;
use crate::command::{Command, Redirect, Word};

#[derive(Clone)]
pub enum Sink {
    /// The next command of the pipeline, or the script's standard output.
    Output,
    /// The script's standard error.
    Errors,
    File(Rc<File>),
}

pub struct Streams {
    /// `None` leaves the input as the pipeline has it.
    pub input: Option<File>,
    pub outputs: [Sink; 2],
}

impl Streams {
    pub fn open(command: &Command, cwd: &Path) -> Result<Streams, StartError> {
        let mut streams = Streams {
            input: None,
            outputs: [Sink::Output, Sink::Errors],
        };
        for redirect in &command.redirects {
            match redirect {
                Redirect::Read(file) => {
                    streams.input = Some(open(file, cwd, File::options().read(true))?)
                }
                Redirect::Write { fd, file, append } => {
                    let mut options = File::options();
                    options
                        .create(true)
                        .write(true)
                        .append(*append)
                        .truncate(!append);
                    streams.outputs[fd - 1] = Sink::File(Rc::new(open(file, cwd, &mut options)?));
                }
                Redirect::Copy { fd, of } => {
                    streams.outputs[fd - 1] = streams.outputs[of - 1].clone()
                }
            }
        }
        Ok(streams)
    }
}

fn open(file: &Word, cwd: &Path, options: &mut OpenOptions) -> Result<File, StartError> {
    let [path] = &glob::expand(file, cwd, false)[..] else {
        return Err(StartError::AmbiguousRedirection(file.text.clone()));
    };
    // A named pipe must not block us, where no time limit could end the wait.
    let opened = options
        .custom_flags(libc::O_NONBLOCK)
        .open(cwd.join(path))
        .and_then(|file| {
            fcntl_setfl(&file, fcntl_getfl(&file)? - OFlags::NONBLOCK)?;
            Ok(file)
        });
    opened.map_err(|error| StartError::Redirection {
        file: file.text.clone(),
        error: error.to_string(),
    })
}

/// The empty input.
pub fn null<'a>() -> io::Result<BorrowedFd<'a>> {
    static NULL: OnceLock<File> = OnceLock::new();
    if let Some(null) = NULL.get() {
        return Ok(null.as_fd());
    }
    let opened = File::open("/dev/null")?;
    Ok(NULL.get_or_init(|| opened).as_fd())
}
