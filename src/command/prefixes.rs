//! `not` and `env` in front of a program. We apply them ourselves, which saves a process and
//! lets the program be a built-in or be forked.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use bstr::ByteSlice;

use super::syntax::Command;

/// Sets a variable, or removes it.
pub type Change = (OsString, Option<OsString>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inversion {
    Not,
    NotCrash,
    /// `!` in lit's shell, where it negates one command.
    Bang,
}

impl Inversion {
    /// LLVM's `not --crash` sets these, to spare an expected crash its slow report.
    pub const CRASH_VARIABLES: [&str; 2] =
        ["LLVM_DISABLE_CRASH_REPORT", "LLVM_DISABLE_SYMBOLIZATION"];
}

#[derive(Default)]
pub struct Prefixes {
    /// How many words they take up.
    pub words: usize,
    /// Outermost first.
    pub inversions: Vec<Inversion>,
    pub changes: Vec<Change>,
}

/// Reads `NAME=value`.
pub fn assignment(word: &[u8]) -> Option<Change> {
    let (name, value) = word.split_once_str("=")?;
    let is_name = name.first().is_some_and(|first| !first.is_ascii_digit())
        && name
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    is_name.then(|| {
        (
            OsStr::from_bytes(name).into(),
            Some(OsStr::from_bytes(value).into()),
        )
    })
}

impl Command {
    /// The program and its arguments, without `not` and `env` in front.
    pub fn invocation(&self) -> Vec<OsString> {
        let words = &self.words[self.prefixes(true).words..];
        words.iter().map(|word| word.text.clone()).collect()
    }

    /// Whether `not` stands in front of the program.
    pub fn is_inverted(&self) -> bool {
        !self.prefixes(true).inversions.is_empty()
    }

    pub fn prefixes(&self, not_is_ours: bool) -> Prefixes {
        let word = |at: usize| self.words.get(at).map(|word| word.text.as_bytes());
        let mut found = Prefixes {
            changes: self.assignments.clone(),
            ..Prefixes::default()
        };
        loop {
            let (mut next, mut changes, mut inversion) = (found.words + 1, Vec::new(), None);
            match word(found.words) {
                Some(b"not") if not_is_ours && word(next) == Some(b"--crash") => {
                    changes.extend(
                        Inversion::CRASH_VARIABLES.map(|name| (name.into(), Some("1".into()))),
                    );
                    (inversion, next) = (Some(Inversion::NotCrash), next + 1);
                }
                Some(b"not") if not_is_ours => inversion = Some(Inversion::Not),
                Some(b"!") => inversion = Some(Inversion::Bang),
                // lit's own `env` also takes `-u` after an assignment.
                Some(b"env") => loop {
                    if let (Some(b"-u"), Some(name)) = (word(next), word(next + 1)) {
                        changes.push((OsStr::from_bytes(name).into(), None));
                        next += 2;
                    } else if let Some(change) = word(next).and_then(assignment) {
                        changes.push(change);
                        next += 1;
                    } else {
                        break;
                    }
                },
                _ => return found,
            }
            // With no program after it, or with other options, it is itself the program.
            if word(next).is_none_or(|program| {
                program.starts_with(b"-") || program.contains(&b'=') && !program.starts_with(b"/")
            }) {
                return found;
            }
            found.words = next;
            found.changes.extend(changes);
            found.inversions.extend(inversion);
        }
    }
}
