//! Running commands: processes, the fork server and scratch folders. All unsafe code is here.

mod environment;
pub mod interrupt;
mod lock;
mod process;
mod shell;
mod workspace;

pub use environment::{Environment, is_executable};
pub use lock::{Busy, Lock, lacks_locks};
pub use process::{
    Captured, Exit, Forking, Guardian, Halt, Launcher, Limits, Usage, affordable_jobs,
    fork_obstacle, pause, with_libraries,
};
pub use shell::{
    Culprit, End, Execution, Executor, StartError, builtins, real_file_check, run_helper,
};
pub use workspace::Workspace;
