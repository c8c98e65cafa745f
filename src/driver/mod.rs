//! A whole invocation: choosing the tests, running them here or on a cluster, and reporting.

mod batch;
mod choose;
mod invocation;
mod recording;
mod request;
mod resume;
mod slurm;
mod stand_in;
mod target;
mod tested;
mod watch;

pub use choose::seconds_in_reports;
pub use invocation::run;
pub use request::{Request, Slurm};
pub use slurm::run_task;
pub use stand_in::stand_in;
pub use target::Target;
pub use watch::watch;
