//! The keys of `levels.yaml` that belong to no format, and the means to define more.

mod common;
mod exits;
mod group;
mod parallel;
mod testers;
mod values;
mod version;

pub use common::{CommonKeys, FeatureProbe, RegexSubstitution, Typos};
pub use exits::Exits;
pub(crate) use group::key_group;
pub use group::{Entry, KeyGroup, Layer, key_name, switched_on};
pub use testers::{Build, Condition, TesterCommand, TesterKeys};
pub use values::{FromText, Globs, Words, Written, parse_duration};
pub use version::Version;
