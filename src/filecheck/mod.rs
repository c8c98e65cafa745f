//! LLVM's FileCheck, as a library over bytes.
//!
//! A call reads its `options`, parses the `check_file`, has `verify` walk the checks over the
//! `input`, and hands the `outcome` to the `report`. It shares no state with other calls and prints
//! nothing, so any number can run in one process.

mod check_file;
mod directive;
mod input;
mod invocation;
pub mod limits;
mod lint;
mod matcher;
mod numeric;
mod options;
mod outcome;
mod pattern;
mod regex;
mod report;

mod syntax;
mod variables;
mod verify;

pub use invocation::{FailedCheck, Invocation, Verdict, run};
pub use lint::{Finding, check_lines, typos, unused_checks};
pub use options::{DumpFilter, DumpInput, Options, default_comment_prefixes};
pub use pattern::literal_pattern;
