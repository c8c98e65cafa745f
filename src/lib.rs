//! A regression harness for solvers and compilers whose tests carry their own expectations.

pub mod events;
pub mod outcome;
pub mod report;
pub mod text;
