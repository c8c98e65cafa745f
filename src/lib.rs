//! A regression harness for solvers and compilers whose tests carry their own expectations.
//!
//! The library serves the `regress` binary, and promises no stable interface.
//! `docs/architecture.md` describes its modules.

mod answers;
mod cli;
mod command;
mod driver;
mod edit;
mod events;
mod exec;
mod failure;
pub mod filecheck;
mod formats;
mod golden;
mod history;
mod init;
mod keys;
mod limits;
mod lint;
mod outcome;
mod paths;
mod plan;
mod reduce;
mod report;
mod run;
mod suite;
mod text;
mod verdict;

pub use cli::main;

/// What the fuzz targets call.
#[cfg(feature = "fuzzing")]
pub mod fuzzing {
    pub use crate::command::{Command, Line, outline, quote};
    pub use crate::exec::Workspace;
    pub use crate::plan::{Expectation, Plan};
    pub use crate::suite::{Config, List, Options, Origin, Planner, Test, load};
    pub use crate::text::Source;
}
