//! What lasts from one command to the next.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::end::Culprit;
use crate::command::Script;
use crate::exec::environment::Environment;
use crate::exec::process::{Capture, Forking, Launcher, Leftovers, Limits, Usage};

/// Runs the scripts of one run.
pub struct Executor<'a> {
    pub launcher: &'a Launcher,
    pub limits: Limits<'a>,
    pub forking: Forking<'a>,
    /// Paths in messages start here.
    pub display_root: &'a Path,
    pub usage: Usage,
    /// When it is `Some`, each line that ran is added with what it printed.
    pub log: Option<Vec<(String, Vec<u8>)>>,
}

/// One script, while it runs.
pub(super) struct Shell<'s, 'a> {
    pub script: &'s Script,
    pub executor: &'s mut Executor<'a>,
    pub cwd: PathBuf,
    /// What `pushd` has saved.
    pub earlier_folders: Vec<PathBuf>,
    /// Set when what one command leaves running may serve a later one.
    pub leftovers: Option<Leftovers>,
    pub environment: Arc<Environment>,
    /// Its commands share it, so each reads what those before it have left.
    pub stdin: Option<File>,
    pub stdout: Capture,
    pub stderr: Capture,
    /// With its position in the pipeline that ran last.
    pub culprit: Option<(usize, Culprit)>,
}
