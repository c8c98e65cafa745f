//! POSIX extended regular expressions over bytes: the leftmost match wins, then the longest.
//!
//! The usual crates do not fit. They prefer the first alternative to the longest, have no
//! back-references, and take longer to compile a check than this takes to match it.

mod bracket;
mod byte_set;
mod machine;
mod parse;
mod program;
mod search;
mod visited;

pub use machine::{Haystack, Machine};
pub use parse::{Anchor, Regex};
pub use program::Program;
