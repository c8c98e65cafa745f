//! Tests through the real binary, with real programs.

mod earned;
mod editing;
mod formats;
mod manual;
mod nightly;
#[allow(dead_code, reason = "the `tools` tests use the rest")]
mod pages;
mod support;
mod survival;
mod triage;
mod wording;
