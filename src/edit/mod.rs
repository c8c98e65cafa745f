//! `bless`, `add` and `levels --apply`: the only code that writes to a test.

pub mod add;
pub mod bless;
mod checks;
mod directives;
mod file;
mod goldens;
pub mod ir_checks;
mod list;
mod literal_checks;
pub mod relevel;

use crate::outcome::Failure;

/// Why a test is left as it is.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    /// The failure behind the reason, when there is one to show.
    pub failure: Option<Box<Failure>>,
}

impl Refusal {
    fn because_of(reason: impl Into<String>, failure: Option<&Failure>) -> Refusal {
        Refusal {
            reason: reason.into(),
            failure: failure.cloned().map(Box::new),
        }
    }
}

impl<S: Into<String>> From<S> for Refusal {
    fn from(reason: S) -> Refusal {
        Refusal::because_of(reason, None)
    }
}
