//! What a test says about itself. Each reader adds what it finds.

use std::collections::HashSet;
use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use crate::plan::{ExpectedExit, LinePattern};
use crate::text::Span;

#[derive(Default)]
pub struct Stated {
    pub timeout: Option<Duration>,
    pub disabled_testers: HashSet<String>,
    /// Each is a run of its own.
    pub command_lines: Vec<(Vec<OsString>, Option<Span>)>,
    /// More arguments for the program under test, in every run.
    pub args: Vec<OsString>,
    /// Arguments for the program that `compile` has made.
    pub program_args: Vec<OsString>,
    /// What `compile` must do, when the test speaks of that.
    pub compiler: Option<CompilerResult>,
    pub exit: Option<ExpectedExit>,
    /// For standard output and standard error.
    pub streams: [StatedStream; 2],
}

pub struct CompilerResult {
    pub exit: ExpectedExit,
    pub patterns: Arc<[LinePattern]>,
}

#[derive(Default)]
pub struct StatedStream {
    /// Each expected line, with where it was written.
    pub lines: Vec<(Vec<u8>, Span)>,
    pub scrubber: Option<Span>,
}
