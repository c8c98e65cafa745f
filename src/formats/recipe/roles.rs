//! What the name of a file says about its use in a test.

use std::path::Path;

use crate::paths::{extension, parent};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Stdout,
    Stderr,
    /// It holds an exit status.
    Exit,
    Stdin,
    Args,
}

/// In a name with several of these words, such as `stderr.expected`, the first role here counts.
const WORDS: [(Role, &str); 5] = [
    (Role::Stderr, "stderr err"),
    (Role::Exit, "exit exitcode status retcode rc"),
    (
        Role::Stdout,
        "expected expect exp golden gold out output stdout ref reference ans answer ok good correct right result res oracle baseline",
    ),
    (Role::Stdin, "in input stdin inp"),
    (Role::Args, "args options opts flags"),
];
/// These say how a file is written, and not what it is for.
const NEUTRAL: [&str; 2] = ["txt", "json"];
const OUTPUT_FOLDERS: [&str; 7] = [
    "expected", "expect", "golden", "out", "output", "result", "baseline",
];

pub const SEPARATORS: [char; 3] = ['.', '_', '-'];

impl Role {
    pub fn is_expectation(self) -> bool {
        matches!(self, Role::Stdout | Role::Stderr | Role::Exit)
    }

    /// For a name or its end, such as `expected.out`. Every word of it must be known.
    pub fn of_words(text: &str) -> Option<Role> {
        let place = |word: &str| {
            WORDS
                .iter()
                .position(|(_, words)| words.split(' ').any(|it| it == word))
        };
        // `in2` is a second input.
        let words = text
            .split(SEPARATORS)
            .filter(|word| !NEUTRAL.contains(word));
        Some(
            WORDS[words
                .map(|word| place(word.trim_end_matches(char::is_numeric)))
                .min()??]
            .0,
        )
    }

    /// The role that a file has, whichever test it may belong to.
    pub fn of_file(file: &Path) -> Option<Role> {
        if !NEUTRAL.contains(&extension(file)) {
            return Role::of_words(extension(file));
        }
        let by_name = file
            .file_stem()?
            .to_str()?
            .rsplit_once('.')
            .and_then(|(_, word)| Role::of_words(word));
        let folder = parent(file)
            .file_name()
            .and_then(|name| name.to_str())
            .unwrap_or_default();
        by_name.or(OUTPUT_FOLDERS
            .contains(&folder.trim_end_matches('s'))
            .then_some(Role::Stdout))
    }
}
