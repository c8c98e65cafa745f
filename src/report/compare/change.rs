//! The ways in which a test can differ between two runs.

use crate::outcome::Kind;

/// In the order that reports list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    Broken,
    /// A test that only the second side has, and that fails there.
    AddedFailing,
    Slower,
    /// It needs more memory.
    Larger,
    Fixed,
    Faster,
    /// Any other change of status, such as `pass` to `skip` or `fail` to `timeout`.
    Changed,
    Added,
    Removed,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            ChangeKind::Broken => "newly broken",
            ChangeKind::AddedFailing => "added and failing",
            ChangeKind::Slower => "slower",
            ChangeKind::Larger => "larger",
            ChangeKind::Fixed => "fixed",
            ChangeKind::Faster => "faster",
            ChangeKind::Changed => "changed",
            ChangeKind::Added => "added",
            ChangeKind::Removed => "removed",
        }
    }

    pub fn is_worse(self) -> bool {
        matches!(
            self,
            ChangeKind::Broken | ChangeKind::AddedFailing | ChangeKind::Slower | ChangeKind::Larger
        )
    }

    pub fn is_better(self) -> bool {
        matches!(self, ChangeKind::Fixed | ChangeKind::Faster)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub kind: ChangeKind,
    /// A test with its suite, or all tests together.
    pub subject: String,
    /// The kind of a new failure, and why it failed.
    pub failure: Option<Kind>,
    pub reason: Option<String>,
    /// From what to what, such as `pass -> fail`.
    pub detail: String,
}
