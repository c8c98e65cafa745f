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
mod lines;
mod lint;
mod matcher;
mod number_format;
mod numeric;
mod options;
mod outcome;
mod pattern;
mod regex;
mod report;
mod syntax;
mod variables;
mod verdict;
mod verify;

pub use directive::{check_lines, split_suffix};
pub use invocation::{Invocation, run};
pub use lint::{Finding, typos, unused_checks};
pub use options::{DumpFilter, DumpInput, Options, default_comment_prefixes, has_unknown_option};
pub use pattern::literal_pattern;
pub use verdict::{FailedCheck, NearMiss, Verdict};
