//! The blocks of a list.

use bstr::ByteSlice;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Level(u32),
    /// Enabled by a plain list, which gives no level.
    Enabled,
    /// Kept in the tree on purpose, and never run.
    Disabled,
}

impl Group {
    pub fn level(self) -> Option<u32> {
        match self {
            Group::Level(level) => Some(level),
            Group::Enabled | Group::Disabled => None,
        }
    }

    pub fn named(variable: &[u8]) -> Option<Group> {
        let name = variable.to_str().ok()?.to_lowercase();
        let level = name.strip_prefix("regress_").or(name.strip_prefix("reg"));
        let level = level.and_then(|rest| rest.strip_suffix("_tests")?.parse().ok());
        level
            .map(Group::Level)
            .or(name.contains("disabled").then_some(Group::Disabled))
    }
}
