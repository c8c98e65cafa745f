//! Turns an outcome into messages.

mod dump;
mod excerpt;
mod explain;
mod listing;
mod nearest;
mod render;
mod source;

pub use render::report;
pub use source::Source;
