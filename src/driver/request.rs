//! All that the command line asks of a run.

use super::Target;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use crate::report::Outputs;
use crate::run::Policy;
use crate::suite::Shard;

#[derive(Clone)]
pub struct Request {
    pub target: Target,
    pub policy: Policy,
    pub fail_fast: bool,
    pub only_failed: bool,
    pub resume: bool,
    pub shard: Shard,
    /// Earlier JSON reports, to balance the shards by.
    pub times: Vec<PathBuf>,
    pub slurm: Option<Slurm>,
    pub outputs: Outputs,
    /// Files that have just changed, whose tests go first.
    pub changed: HashSet<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Slurm {
    pub shards: usize,
    pub sbatch_options: Vec<OsString>,
}
