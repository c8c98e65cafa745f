//! Launching, capturing and killing. All unsafe and platform code is here.

mod capture;
mod child;
mod exit;
mod family;
mod guardian;
mod helper;
pub mod interrupt;
mod launcher;
mod libraries;
mod resources;
mod supervise;
mod watch;

#[cfg_attr(linux_glibc, path = "linux/mod.rs")]
#[cfg_attr(not(linux_glibc), path = "portable.rs")]
mod platform;

pub use capture::{Capture, Captured};
pub use child::Child;
pub use exit::{Exit, Usage};
pub use family::has_orphans;
pub use guardian::Guardian;
pub use helper::run_helper;
pub use launcher::{Launch, Launcher};
pub use libraries::with_libraries;
pub use resources::affordable_jobs;
pub use supervise::supervise;
pub use watch::{Halt, Watch};
