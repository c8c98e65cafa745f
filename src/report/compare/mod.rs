//! What changed between two sets of results: statuses, and CPU time beyond the noise.

mod change;
mod comparison;
mod costs;
mod html;
mod text;
mod timing;

pub use comparison::compare;
pub use html::write_html;
pub use text::write_text;
pub use timing::Threshold;
