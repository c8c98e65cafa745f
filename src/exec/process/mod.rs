//! Starting processes, capturing what they print, and killing them.

mod capture;
mod child;
mod exit;
mod family;
mod guardian;
mod launch;
mod launcher;
mod libraries;
mod limits;
pub mod pause;
mod resources;
mod supervise;

#[cfg_attr(linux_glibc, path = "linux/mod.rs")]
#[cfg_attr(not(linux_glibc), path = "portable.rs")]
mod platform;

pub use capture::{Capture, Captured};
pub use child::Child;
pub use exit::{Exit, Usage};
pub use family::{Leftovers, has_orphans};
pub use guardian::Guardian;
pub use launch::{Forking, Launch};
pub use launcher::Launcher;
pub use libraries::with_libraries;
pub use limits::{Halt, Limits};
pub use platform::fork_obstacle;
pub use resources::affordable_jobs;
pub use supervise::supervise;
