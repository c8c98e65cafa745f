//! Reports. Each only reads events.

pub mod failure;
pub mod github;
pub mod html;
mod json;
pub mod junit;
pub mod merge;
mod outputs;
mod progress;
pub mod tap;
mod terminal;
mod wording;

pub use outputs::{Outputs, Reports, create};
pub use terminal::Verbosity;
