//! Other ways to run the same tests, for `init` to try when some of them fail.

use itertools::Itertools;

use super::starter_files::{KEYS, unknown_patterns};
use crate::formats::starter::{Draft, Guesses, Symptoms, Value, Variation};

/// The ways to name the test in a command. Programs print the name as they were given it.
const NAMES: [&str; 3] = ["%s", "%{name}", "%{path}"];
const WHITESPACE: [&str; 3] = ["trim", "collapse", "ignore"];
const MERGE: &str = " 2>&1";

/// Those that check less come last.
pub fn variations(draft: &Draft, guesses: &Guesses, symptoms: &Symptoms) -> Vec<Variation> {
    let mut all = Vec::new();
    for pattern in unknown_patterns(guesses).into_iter().filter(|pattern| {
        KEYS.iter()
            .all(|(_, key, _)| draft.text(key).as_deref() != Some(pattern))
    }) {
        for (_, key, meaning) in KEYS.iter().filter(|(_, key, _)| draft.text(key).is_none()) {
            let changed = draft.with(Value::quoted(pattern).named(key, meaning));
            all.push(Variation::new(changed, format!("{meaning}: `{pattern}`")));
        }
    }
    let Some(command) = draft.text("run") else {
        return all;
    };
    let running = |command: &str| draft.with(Value::text(command).named("run", ""));
    if let Some(name) = NAMES
        .into_iter()
        .find(|name| command.split(' ').contains(name))
    {
        let naming = |other: &str| {
            running(
                &command
                    .split(' ')
                    .map(|word| if word == name { other } else { word })
                    .join(" "),
            )
        };
        let in_own_folder = match guesses.preset {
            Some(_) => naming("%{name}").with(Value::quoted("%S").named("cwd", "")),
            None => naming("%{name}").without("cwd"),
        };
        all.push(Variation::new(
            in_own_folder,
            "the program gets the test's file name",
        ));
        // The project's folder, the suite's, and those between them.
        for folder in guesses
            .root
            .ancestors()
            .filter_map(|folder| folder.to_str())
        {
            let folder = if folder.is_empty() { "." } else { folder };
            let changed =
                naming("%{path}").with(Value::text(&folder.replace('%', "%%")).named("cwd", ""));
            all.push(Variation::new(
                changed,
                format!("the program starts in `{folder}`, and gets the test's path from there"),
            ));
        }
        if !command.contains('<') {
            if guesses.given_command.is_none() && draft.text("stdin").is_none() {
                all.push(Variation::new(
                    naming("< %s"),
                    "the program reads the test from standard input",
                ));
            }
            let has_args = draft.text("args-file").is_some()
                || draft
                    .items("rules")
                    .iter()
                    .any(|rule| rule.contains(" args: "));
            if has_args && !command.contains("%{args}") {
                all.push(Variation::new(
                    naming(&format!("%{{args}} {name}")),
                    "a test's arguments come before its name",
                ));
            }
        }
    }

    let judges_stderr = command.contains(MERGE) || draft.text("golden-stderr").is_some();
    let merged = if judges_stderr {
        draft.clone()
    } else {
        running(&(command + MERGE))
    };
    if draft.text("golden").is_some() {
        all.push(Variation::new(
            merged.clone(),
            "standard error is part of the expected output",
        ));
        // With standard error compared, a failure that is no part of the test still shows.
        let known: Vec<i32> = draft.get("exit").unwrap_or_default();
        for exit in symptoms.exits.iter().filter(|exit| !known.contains(exit)) {
            let list = known.iter().chain([&0, exit]).sorted().dedup().join(", ");
            let changed = merged.with(Value::Known(format!("[{list}]")).named("exit", ""));
            all.push(
                Variation::new(
                    changed,
                    format!("a test with the right output and standard error may exit with {exit}"),
                )
                .checking_less(known.is_empty()),
            );
        }
    }
    let current = WHITESPACE
        .iter()
        .position(|rule| draft.text("whitespace").as_deref() == Some(rule));
    for rule in WHITESPACE[current.map_or(0, |at| at + 1)..]
        .iter()
        .filter(|_| symptoms.white_space)
    {
        let changed = draft.with(Value::text(rule).named("whitespace", ""));
        all.push(
            Variation::new(
                changed,
                format!("white space is compared as by `whitespace: {rule}`"),
            )
            .checking_less(current.is_none()),
        );
    }
    all
}
