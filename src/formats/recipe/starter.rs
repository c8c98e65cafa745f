//! The keys that `init` writes.

use std::collections::HashMap;

use super::keys::RecipeKeys;
use super::spellings::{Convention, rules_of};
use super::starter_files;
use super::style::Style;
use crate::command::{outline, quote};
use crate::formats::keys::Keys;
use crate::formats::starter::{Draft, Guesses, Preset, StarterKey, Value};
use crate::keys::switched_on;
use crate::text::{counted, yaml_list, yaml_quoted, yaml_text};

pub fn keys(style: Style, guesses: &Guesses) -> Vec<StarterKey> {
    let mut keys = match (style, guesses.preset) {
        (Style::Expects, _) => expects(guesses),
        (Style::Golden, Some(preset)) => program_of_preset(preset, guesses),
        (Style::Directives, Some(preset)) if guesses.given_command.is_some() => {
            program_of_preset(preset, guesses)
        }
        (Style::Directives, _) if guesses.given_command.is_none() => {
            let binary = guesses
                .given_program
                .as_ref()
                .or(guesses.named_program.as_ref());
            let binary = program(
                binary.cloned(),
                guesses.only_program.clone(),
                "path/to/program",
            );
            vec![binary.named("binary", "a name on PATH, or a path from this file")]
        }
        _ => {
            let command = |program: &String| format!("{} %s", quote(program));
            let given = guesses
                .given_command
                .map(str::to_owned)
                .or(guesses.given_program.as_ref().map(command));
            vec![
                program(
                    given,
                    guesses.only_program.as_ref().map(command),
                    "path/to/program %s",
                )
                .named("run", ""),
            ]
        }
    };
    let mut overrides = Vec::new();
    keys.extend(starter_files::keys(guesses, &mut overrides));
    if guesses.tests.is_empty() {
        let comment = Value::quoted("#").named("comment", "how a comment starts in a test");
        keys.extend(guesses.preset.is_none().then_some(comment));
    } else if style == Style::Golden {
        keys.extend(rules(guesses.convention));
        let Convention { preset, spellings } = guesses.convention;
        let has_comments = preset.is_some() || !spellings.is_empty();
        if !has_comments && !keys.iter().any(|key| key.name.starts_with("golden")) {
            keys.push(match starter_files::doubt(guesses) {
                Some(question) => Value::Unsure(question).named("golden", ""),
                None => Value::Example("\"%s.expected\"")
                    .named(
                        "golden",
                        "to check the output too, set this and run `regress bless`",
                    )
                    .noting(
                        "no expected output was found, so only exit statuses are checked"
                            .to_owned(),
                    ),
            });
        }
        if !has_comments && !guesses.rejected.is_empty() {
            overrides.insert(
                0,
                format!(
                    "{{ match: {}, exit: nonzero }}",
                    yaml_list(&guesses.rejected)
                ),
            );
            let globs = guesses.rejected.join(" and ");
            keys.push(StarterKey::note(format!(
                "judging by their names, {globs} are inputs that must be rejected"
            )));
        }
    }
    keys.extend((!overrides.is_empty()).then(|| Value::List(overrides).named("overrides", "")));
    keys
}

fn program(given: Option<String>, guessed: Option<String>, placeholder: &str) -> Value {
    match (given, guessed) {
        (Some(given), _) => Value::text(&given),
        (None, Some(guessed)) => Value::Guessed(yaml_text(&guessed)),
        (None, None) => Value::Placeholder(yaml_text(placeholder)),
    }
}

/// What makes a preset run the user's program, and not its own.
fn program_of_preset(preset: &Preset, guesses: &Guesses) -> Vec<StarterKey> {
    let Some(command) = guesses.given_command else {
        let has_none = preset.keys.common.binary.is_none();
        let given = guesses
            .given_program
            .clone()
            .or(guesses.named_program.clone());
        let binary = (given.is_some() || has_none)
            .then(|| program(given, guesses.only_program.clone(), "path/to/program"));
        return Vec::from_iter(binary.map(|binary| binary.named("binary", "")));
    };
    // The preset's `binary` would take the place of the command's program.
    let first = outline(command.as_bytes())
        .into_iter()
        .next()
        .filter(|_| preset.keys.common.binary.is_some());
    let binary =
        first.map(|first| Value::text(&first.words[0].to_string_lossy()).named("binary", ""));
    let key = if switched_on(&preset.keys.recipe.compile).is_some() {
        "compile"
    } else {
        "run"
    };
    binary
        .into_iter()
        .chain([Value::text(command).named(key, "")])
        .collect()
}

fn expects(guesses: &Guesses) -> Vec<StarterKey> {
    let compiler = guesses.given_program.as_deref();
    let command = |compiler: &str| format!("{} %{{name}} -o %t.exe", quote(compiler));
    let mut keys = match guesses.preset {
        Some(_) => Vec::from_iter(compiler.map(|binary| Value::text(binary).named("binary", ""))),
        None => vec![
            program(compiler.map(command), None, &command("path/to/compiler")).named("compile", ""),
            Value::quoted("%t.exe").named(
                "artifact",
                "a test that expects an error must not create this file",
            ),
            Value::quoted("%t.exe").named("run", ""),
        ],
    };
    keys.push(Value::Example("100").named(
        "exit",
        "what a test's program returns when all is well, if not 0",
    ));
    keys
}

/// The rules that need no trial, of those that `init` would write for these comments.
pub fn keys_for_comments(mut convention: Convention) -> Keys {
    convention.spellings.retain(|(it, _)| it.is_unmistakable());
    let yaml = Draft(rules(&convention)).yaml("it");
    let suites: HashMap<String, Option<RecipeKeys>> =
        serde_yaml::from_str(&yaml).expect("our own rules are valid");
    Keys {
        recipe: suites.into_values().flatten().next().unwrap_or_default(),
        ..Keys::default()
    }
}

/// A comment whose meaning is unknown gets a rule that refuses it, so that it is not overlooked.
fn rules(Convention { preset, spellings }: &Convention) -> Vec<StarterKey> {
    let (mut keys, mut rules) = (Vec::new(), Vec::new());
    if let Some((preset, lines)) = preset {
        keys.push(StarterKey::note(format!(
            "the rules of the preset `{}` read {}",
            preset.name,
            counted(*lines, "comment")
        )));
        // A suite's `rules` replace those of its preset.
        rules.extend(
            rules_of(preset)
                .iter()
                .filter_map(|rule| serde_json::to_string(rule).ok()),
        );
    }
    for (spelling, lines) in spellings {
        let unknown = (
            "unknown, so those tests are errors until its rule is filled in",
            "refuse: say in the rules of levels.yaml what this comment means",
        );
        let (means, effects) = spelling
            .guess()
            .filter(|_| preset.is_none())
            .unwrap_or(unknown);
        keys.push(StarterKey::note(format!(
            "{spelling} in {}: {means}",
            counted(*lines, "comment")
        )));
        rules.push(format!(
            "{{ pattern: '{}', {effects} }}",
            spelling.pattern()
        ));
    }
    let needs_messages = preset.is_none() && rules.iter().any(|rule| rule.contains(" message: "));
    keys.extend((!spellings.is_empty()).then(|| Value::List(rules).named("rules", "")));
    let whole_stream = format!("{{ patterns: [{}] }}", yaml_quoted(r"(?s)(?<text>\S.*)"));
    keys.extend(needs_messages.then(|| {
        Value::Known(whole_stream).named("messages", "all of standard error is one message")
    }));
    keys
}
