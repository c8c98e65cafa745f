//! A regression harness for solvers and compilers whose tests carry their own expectations.
//!
//! It is built like a compiler. `docs/architecture.md` describes the stages:
//!
//! ```text
//! config -> discover -> formats -> plan -> run -> outcome -> events -> report
//! ```
//!
//! The library serves the `regress` binary, and promises no stable interface.

pub mod cli;
pub mod compare;
pub mod config;
pub mod discover;
pub mod driver;
pub mod edit;
pub mod environment;
pub mod events;
pub mod filecheck;
pub mod formats;
pub mod history;
pub mod init;
pub mod limits;
pub mod lint;
pub mod lists;
pub mod outcome;
pub mod paths;
pub mod plan;
pub mod process;
pub mod report;
pub mod run;
pub mod shell;
pub mod text;
pub mod workspace;
