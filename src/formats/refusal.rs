//! Why an edit is not made.

use crate::failure::Failure;

/// Why a test is left as it is.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    /// The failure behind the reason, when there is one to show.
    pub failure: Option<Box<Failure>>,
}

impl Refusal {
    pub fn because_of(reason: impl Into<String>, failure: Option<&Failure>) -> Refusal {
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

/// For what stops a whole command.
impl From<Refusal> for anyhow::Error {
    fn from(refusal: Refusal) -> anyhow::Error {
        anyhow::Error::msg(refusal.reason)
    }
}
