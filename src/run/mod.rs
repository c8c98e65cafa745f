//! The back end: scheduling plans, running them and judging what they did.

mod attempt;
mod commands;
mod diff;
mod engine;
mod handed;
mod judge;
mod line_patterns;
mod pass;
mod queue;
mod repeat;
mod sections;

pub use attempt::{Attempt, Observed, Options};
pub use engine::Engine;
pub use handed::hand_to_lit;
pub use judge::wanted_exit;
pub use pass::{Pass, in_parallel};
pub use repeat::Policy;
