//! The keys of `levels.yaml` that belong to no format, and the means to define more.

mod common;
mod group;
mod parallel;
mod testers;
mod values;

pub use common::{CommonKeys, FeatureProbe, RegexSubstitution, Typos};
pub(crate) use group::key_group;
pub use group::{Entry, KeyGroup, Layer, key_name, switched_on};
pub use testers::{Condition, TesterCommand, TesterKeys};
pub use values::{Globs, Words, Written, parse_duration};
