//! Tests through the real binary, with real programs.

mod editing;
mod formats;
mod manual;
mod nightly;
mod pages;
mod support;
mod survival;
