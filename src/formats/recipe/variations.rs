//! Other ways to run the same tests, for `init` to try when some of them fail.

use itertools::Itertools;

use super::starter_files::{KEYS, unknown_patterns};
use crate::formats::starter::{Draft, Guesses, Symptoms, Value, Variation};

/// The ways to name the test in a command. Programs print the name as they were given it.
const NAMES: [&str; 3] = ["%s", "%{name}", "%{path}"];
const WHITESPACE: [&str; 3] = ["trim", "collapse", "ignore"];
const MERGE: &str = " 2>&1";
const MERGED: &str = "standard error is part of the expected output";

/// Those that check less come last.
pub fn variations(draft: &Draft, guesses: &Guesses, symptoms: &Symptoms) -> Vec<Variation> {
    let mut all = of_companions(draft, guesses);
    let calls = of_calls(draft, guesses);
    // A diagnostic names the test, so neither change may gain anything without the other.
    let both = |call: &Variation| {
        Some(Variation::new(
            merged(&call.draft)?,
            format!("{}; {MERGED}", call.change),
        ))
    };
    let with_stderr = calls.iter().filter_map(both).collect_vec();
    let with_exits = calls.iter().flat_map(|call| {
        of_exits(&call.draft, &symptoms.exits)
            .into_iter()
            .map(|it| Variation {
                change: format!("{}; {}", call.change, it.change),
                ..it
            })
    });
    let with_exits = with_exits.collect_vec();
    all.extend(calls);
    all.extend(merged(draft).map(|draft| Variation::new(draft, MERGED)));
    all.extend(with_stderr);
    all.extend(of_exits(draft, &symptoms.exits));
    all.extend(with_exits);
    let current = WHITESPACE
        .iter()
        .position(|rule| draft.text("whitespace").as_deref() == Some(rule));
    let looser = WHITESPACE[current.map_or(0, |at| at + 1)..].iter();
    for rule in looser.filter(|_| symptoms.white_space) {
        let changed = draft.with(Value::text(rule).named("whitespace", ""));
        all.push(
            Variation::new(
                changed,
                format!("output is compared with `whitespace: {rule}`"),
            )
            .checking_less(current.is_none()),
        );
    }
    all
}

/// Each use of the files whose names do not tell their use.
fn of_companions(draft: &Draft, guesses: &Guesses) -> Vec<Variation> {
    let is_unused = |pattern: &&str| {
        KEYS.iter()
            .all(|(_, key, _)| draft.text(key).as_deref() != Some(pattern))
    };
    let free_keys = KEYS.iter().filter(|(_, key, _)| draft.text(key).is_none());
    let uses = unknown_patterns(guesses)
        .into_iter()
        .filter(is_unused)
        .cartesian_product(free_keys);
    uses.map(|(pattern, (_, key, meaning))| {
        Variation::new(
            draft.with(Value::quoted(pattern).named(key, meaning)),
            format!("{meaning}: `{pattern}`"),
        )
    })
    .collect()
}

/// The other ways to hand the test and its arguments to the program.
fn of_calls(draft: &Draft, guesses: &Guesses) -> Vec<Variation> {
    let command = draft.text("run").unwrap_or_default();
    let Some(name) = NAMES
        .into_iter()
        .find(|name| command.split(' ').contains(name))
    else {
        return Vec::new();
    };
    let naming = |other: &str| {
        let mut words = command
            .split(' ')
            .map(|word| if word == name { other } else { word });
        draft.with(Value::text(&words.join(" ")).named("run", ""))
    };
    let in_own_folder = match guesses.preset {
        Some(_) => naming("%{name}").with(Value::quoted("%S").named("cwd", "")),
        None => naming("%{name}").without("cwd"),
    };
    let mut all = vec![Variation::new(
        in_own_folder,
        "the program gets the test's file name",
    )];
    // The suite's folder, the project's, and those between them.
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
    if command.contains('<') {
        return all;
    }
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
    all
}

fn compares_stderr(draft: &Draft) -> bool {
    draft
        .text("run")
        .is_some_and(|command| command.contains(MERGE))
        || draft.text("golden-stderr").is_some()
}

/// The draft in which golden files hold standard error too, unless that is compared already.
fn merged(draft: &Draft) -> Option<Draft> {
    let command = draft
        .text("run")
        .filter(|_| draft.text("golden").is_some() && !compares_stderr(draft))?;
    Some(draft.with(Value::text(&(command + MERGE)).named("run", "")))
}

/// Only with standard error compared, so that a failure that is no part of the test still shows.
fn of_exits(draft: &Draft, exits: &[i32]) -> Vec<Variation> {
    let Some(base) = merged(draft).or(compares_stderr(draft).then(|| draft.clone())) else {
        return Vec::new();
    };
    let known: Vec<i32> = draft.get("exit").unwrap_or_default();
    let allowing = |exit: &i32| {
        let list = known.iter().chain([&0, exit]).sorted().dedup().join(", ");
        let changed = base.with(Value::Known(format!("[{list}]")).named("exit", ""));
        Variation::new(
            changed,
            format!("a test with the right output and standard error may exit with {exit}"),
        )
        .checking_less(known.is_empty())
    };
    exits
        .iter()
        .filter(|exit| **exit != 0 && !known.contains(exit))
        .map(allowing)
        .collect()
}
