//! The tests that a command is about.

use std::path::PathBuf;

use anyhow::Result;

use crate::edit::recover;
use crate::suite::{Config, Options, Origin, Wanted, load};

/// Which tests, as every command that takes `[LEVEL] [PATH]...` is told it.
#[derive(Clone)]
pub struct Target {
    pub origin: Origin,
    /// Absolute.
    pub paths: Vec<PathBuf>,
    pub options: Options,
    pub wanted: Wanted,
    /// No level was named, and no path: the configuration's `default-level` applies.
    pub at_default_level: bool,
    pub jobs: usize,
}

impl Target {
    pub fn load(&self) -> Result<(Config, Wanted)> {
        let config = load(&self.origin, &self.paths, &self.options)?;
        recover(&config)?;
        let mut wanted = self.wanted.clone();
        if self.at_default_level {
            wanted.levels = 0..=config.default_level;
        }
        Ok((config, wanted))
    }
}
