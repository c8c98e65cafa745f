//! Running a program that is no test, with the same care for what it leaves behind.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::end::Execution;
use super::state::Executor;
use crate::command::{Line, Script};
use crate::exec::environment::Environment;
use crate::exec::interrupt::SHUTDOWN;
use crate::exec::process::{Forking, Launcher, Limits, Usage};

const OUTPUT_BYTES: u64 = 256 << 20;

pub fn run_helper(
    words: &[OsString],
    environment: &Arc<Environment>,
    cwd: &Path,
    time_limit: Option<Duration>,
) -> io::Result<Execution> {
    let mut executor = Executor {
        launcher: &Launcher::new(Path::new("/")),
        limits: Limits {
            deadline: None,
            memory_limit: None,
            output_limit: OUTPUT_BYTES,
            stop: &SHUTDOWN,
        },
        forking: Forking::default(),
        display_root: cwd,
        usage: Usage::default(),
        log: None,
    };
    executor.limits.restart_clock(time_limit);
    executor.execute(
        &Script::new(vec![Line::of_words(words, None)]),
        cwd,
        environment,
        None,
    )
}
