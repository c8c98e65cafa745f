//! The keys that `init` writes for the files beside the tests.

use std::collections::HashSet;
use std::path::Path;

use itertools::Itertools;

use super::roles::Role;
use crate::formats::starter::{Guesses, StarterKey, Value, such_as};
use crate::paths::{name_of, relative};
use crate::text::{counted, yaml_list, yaml_quoted};

/// The key for each role, and what its files are.
pub const KEYS: [(Role, &str, &str); 4] = [
    (Role::Stdout, "golden", "expected output"),
    (Role::Stderr, "golden-stderr", "expected standard error"),
    (Role::Stdin, "stdin", "standard input"),
    (Role::Args, "args-file", "arguments"),
];
const HOW_TO_CHOOSE: &str = "choose with --golden PATTERN, or pass --golden '' for none";

/// Tests that differ from the others get an entry in `overrides`.
pub fn keys(guesses: &Guesses, overrides: &mut Vec<String>) -> Vec<StarterKey> {
    let mut keys = Vec::new();
    for (role, name, meaning) in KEYS {
        let patterns = guesses.search.patterns(guesses.tests, Some(role));
        if let Some(given) = guesses.given_golden.filter(|_| role == Role::Stdout) {
            keys.push(Value::quoted(given).named(name, meaning));
            continue;
        }
        let mut served = HashSet::new();
        for (pattern, tests) in &patterns {
            let (twice, new): (Vec<&Path>, Vec<&Path>) =
                tests.iter().partition(|test| served.contains(*test));
            let note = format!("{meaning}: `{pattern}`, for {}", counted(new.len(), "test"));
            if served.is_empty() {
                keys.push(Value::quoted(pattern).named(name, meaning).noting(note));
            } else if role == Role::Stdout && 2 * twice.len() > served.len() {
                // One of them may be what the program printed last time.
                let question = format!(
                    "both `{}` and `{pattern}` look like the expected output; {HOW_TO_CHOOSE}",
                    patterns[0].0
                );
                keys.push(Value::Unsure(question).named("", ""));
            } else if !new.is_empty() {
                overrides.push(format!(
                    "{{ match: {}, {name}: {} }}",
                    globs(guesses, &new),
                    yaml_quoted(pattern)
                ));
                keys.push(StarterKey::note(note));
            }
            if !twice.is_empty() {
                let tests = such_as("test", &twice);
                keys.push(StarterKey::note(format!(
                    "`{pattern}` is ignored for {tests}, because another file gives the {meaning}"
                )));
            }
            served.extend(new);
        }
    }
    keys.extend(exit_statuses(guesses, overrides));
    keys
}

/// No key reads an exit status from a file, so the numbers are copied.
fn exit_statuses(guesses: &Guesses, overrides: &mut Vec<String>) -> Option<StarterKey> {
    let status = |&test| {
        let file = guesses
            .search
            .companions(test)
            .iter()
            .find(|it| it.role == Some(Role::Exit))?;
        let text = std::fs::read_to_string(guesses.folder.join(&file.file)).ok()?;
        Some((text.trim().parse::<u8>().ok()?, test))
    };
    let by_status = guesses.tests.iter().filter_map(status).into_group_map();
    for (status, tests) in by_status.iter().sorted() {
        overrides.push(format!(
            "{{ match: {}, exit: {status} }}",
            globs(guesses, tests)
        ));
    }
    let (pattern, tests) = guesses
        .search
        .patterns(guesses.tests, Some(Role::Exit))
        .into_iter()
        .next()?;
    let copied = by_status.values().map(Vec::len).sum::<usize>();
    Some(StarterKey::note(format!(
        "exit status: {copied} of the {} `{pattern}` hold a number, which is copied into `overrides`",
        counted(tests.len(), "file")
    )))
}

/// The patterns of files that many tests have, and whose names do not say what they are.
pub fn unknown_patterns<'g>(guesses: &Guesses<'g>) -> Vec<&'g str> {
    let patterns = guesses.search.patterns(guesses.tests, None).into_iter();
    let is_code = |pattern: &str| [".o", ".h"].iter().any(|ending| pattern.ends_with(ending));
    patterns
        .filter(|(pattern, tests)| 4 * tests.len() > guesses.tests.len() && !is_code(pattern))
        .map(|(pattern, _)| pattern)
        .collect()
}

/// For tests with no known expectations: the question to ask, if some files may yet hold them.
pub fn doubt(guesses: &Guesses) -> Option<String> {
    let unknown = unknown_patterns(guesses);
    if !unknown.is_empty() {
        let candidates = unknown
            .iter()
            .map(|pattern| format!("`{pattern}`"))
            .join(" or ");
        return Some(format!(
            "{candidates} may be the expected output; {HOW_TO_CHOOSE}"
        ));
    }
    let stems: HashSet<_> = guesses
        .tests
        .iter()
        .map(|test| test.file_prefix())
        .collect();
    let orphans = guesses.search.orphans.iter().map(|file| file.as_path());
    let orphans = orphans
        .filter(|file| file.starts_with(guesses.root) || stems.contains(&file.file_prefix()))
        .collect_vec();
    (2 * orphans.len() > guesses.tests.len()).then(|| format!("there seems to be expected output in {}, but its file names do not follow those of the tests; {HOW_TO_CHOOSE}", such_as("file", &orphans)))
}

fn globs(guesses: &Guesses, tests: &[&Path]) -> String {
    let glob = |test: &&Path| globset::escape(&name_of(&relative(guesses.root, test)));
    yaml_list(&tests.iter().map(glob).collect_vec())
}
