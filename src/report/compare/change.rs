//! The ways in which a test can differ between two runs.

/// In the order that reports list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    Broken,
    /// A test that only the second side has, and that fails there.
    AddedFailing,
    Slower,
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
            ChangeKind::Broken | ChangeKind::AddedFailing | ChangeKind::Slower
        )
    }

    pub fn is_better(self) -> bool {
        matches!(self, ChangeKind::Fixed | ChangeKind::Faster)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub kind: ChangeKind,
    pub suite: String,
    pub test: String,
    /// From what to what, such as `pass -> fail`.
    pub detail: String,
}
