//! Running a [`Script`](crate::command::Script), with bash only where the parser needs it.

mod bash;
mod blame;
pub mod builtins;
mod end;
mod execute;
mod glob;
mod helper;
mod pipeline;
mod read_file;
pub mod real_file_check;
mod redirect;
mod state;

pub use end::{Culprit, End, Execution, StartError};
pub use helper::run_helper;
pub use state::Executor;
