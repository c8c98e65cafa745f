//! What came of a script.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use crate::command::Inversion;
use crate::exec::environment::Environment;
use crate::exec::process::{Captured, Exit, Halt};
use crate::filecheck::FailedCheck;

#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Exited(Exit),
    Halted(Halt),
    /// This is no verdict on the program.
    NotStarted(StartError),
}

/// Why a command did not start.
#[derive(Clone, Debug, PartialEq)]
pub enum StartError {
    NotFound(OsString),
    /// The file is there, and the system would not run it.
    Refused {
        program: OsString,
        error: String,
    },
    Redirection {
        file: OsString,
        error: String,
    },
    /// A wildcard in a redirection matches several files.
    AmbiguousRedirection(OsString),
    /// With the complaint that bash printed, if we saw it.
    InBash(Option<Vec<u8>>),
}

/// The command that decided how a line ended.
#[derive(Clone, Debug)]
pub enum Culprit {
    Program {
        name: OsString,
        exit: Exit,
        /// The outermost `not` in front of it.
        inversion: Option<Inversion>,
        /// Set when the program is our FileCheck.
        failed_check: Option<FailedCheck>,
    },
    /// A pipeline after `!` succeeded.
    Negation,
    /// `cd` did not find this folder.
    NoFolder(OsString),
}

/// The last line that ran, and what came of it.
pub struct Execution {
    pub end: End,
    pub line: usize,
    /// Where that line started.
    pub cwd: PathBuf,
    pub environment: Arc<Environment>,
    pub stdout: Captured,
    pub stderr: Captured,
    /// With its position among the commands of the line. Bash tells only of a failed preparation.
    pub culprit: Option<(usize, Culprit)>,
}
