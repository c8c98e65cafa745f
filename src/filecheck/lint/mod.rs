//! Finds checks that never run.

mod line;
mod typos;
mod unused;

pub use line::Finding;
pub use typos::typos;
pub use unused::unused_checks;
