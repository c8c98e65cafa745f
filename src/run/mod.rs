//! Scheduling plans, running them and judging what they did. Nothing here knows a suite or a format.

mod attempt;
mod candidates;
mod commands;
mod folders;
mod judge;
mod line_patterns;
mod messages;
mod output;
mod queue;
mod retry;
mod runner;
mod scheduler;
mod second_opinion;
mod text;

pub use folders::Folders;
pub use queue::Group;
pub use runner::{Policy, Runner};
pub use scheduler::{Progress, Scheduler};
pub use text::holds;
