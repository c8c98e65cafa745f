//! Everything that is said about tests and their results. Each report only reads events.

pub mod compare;
mod describe;
mod diagnosis;
mod diff;
mod failure;
mod for_lit;
mod github;
mod html;
mod json;
mod junit;
pub mod merge;
mod outcome;
mod outputs;
mod paste;
mod plan;
mod progress;
mod stale;
mod tap;
mod terminal;
mod wording;

pub use diagnosis::{Diagnosis, diagnose};
pub use failure::render_failure;
pub use for_lit::ForLit;
pub use outcome::outcome_of;
pub use outputs::{Outputs, Reports, create};
pub use plan::describe_plan;
pub use terminal::Verbosity;
pub use wording::{headline, what_was_tested};
