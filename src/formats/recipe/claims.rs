//! When the keys of a recipe have an effect.

use std::env;
use std::os::unix::ffi::OsStrExt;

use bstr::ByteSlice;
use itertools::Itertools;

use super::keys::RecipeKeys;
use super::rule_keys::Rule;
use super::steps::{check_step, prefix_of};
use super::style::Style;
use super::{companions, program};
use crate::command::{is_shell_word, outline};
use crate::formats::claim::{Candidate, Claim, Flaw, Strength};
use crate::formats::run_builder::RunBuilder;
use crate::formats::settings::Settings;
use crate::keys::{TesterCommand, switched_on};
use crate::plan::{Step, Stream};

pub fn claims(style: Style, keys: &RecipeKeys) -> Vec<Claim> {
    let mut claims = Vec::new();
    // Tests that expect messages may well print nothing else. One that does fails without its file.
    let needs_file =
        |key: &str| key != "checks" && !(key.starts_with("golden") && keys.messages.is_some());
    for (key, pattern) in companions::patterns(keys).filter(|(key, _)| needs_file(key)) {
        let mend = if key.starts_with("golden") {
            "correct it, remove the key, or write the files with `regress bless`"
        } else {
            "correct it or remove the key"
        };
        let (complaint, pattern) = (
            format!("no test has a file `{pattern}`; {mend}"),
            pattern.to_owned(),
        );
        let exists = move |test: &Candidate| {
            companions::named_by(&pattern, &test.file).any(|file| file.symlink_metadata().is_ok())
        };
        claims.push(Claim::new(&[key], complaint, exists).with(Strength::UnlessEditing));
    }
    for (at, rule) in keys.infer.iter().flatten().enumerate() {
        claims.extend(Claim::of_globs(
            &["infer", &at.to_string(), "files"],
            &rule.files,
        ));
    }
    for (at, check) in keys.checks.iter().flatten().enumerate() {
        let wanted = prefix_of(check)
            .map(|prefix| format!("`{prefix}:` lines"))
            .into_iter();
        let wanted = wanted
            .chain(
                check
                    .golden
                    .iter()
                    .map(|pattern| format!("a file `{pattern}`")),
            )
            .join(" or ");
        let (complaint, check) = (
            format!("this check applies to no test, since none has {wanted}"),
            check.clone(),
        );
        let applies = move |test: &Candidate| {
            let Some(file) = test.read() else {
                return false;
            };
            file.settings.testers.iter().any(|tester| {
                !matches!(
                    check_step(&RunBuilder::new(&file, tester, 0, &[]), &check),
                    Ok(None)
                )
            })
        };
        claims.push(
            Claim::new(&["checks", &at.to_string()], complaint, applies).with(Strength::WholeSuite),
        );
    }
    for (key, scrubber, stream) in [
        ("scrubber", &keys.scrubber, Stream::Stdout),
        ("error-scrubber", &keys.error_scrubber, Stream::Stderr),
    ] {
        let complaint = format!(
            "no test compares its {} with anything, so `{key}` has no effect",
            stream.name()
        );
        let is_compared = move |test: &Candidate| {
            let compares = |step: &Step| {
                step.text(stream).is_some() || stream == Stream::Stdout && step.against.is_some()
            };
            test.has_run(|run| run.steps.iter().any(compares))
        };
        claims.extend(
            switched_on(scrubber)
                .map(|_| Claim::new(&[key], complaint, is_compared).with(Strength::UnlessEditing)),
        );
    }
    let mut needs = |key: &str, is_given: bool, other: &str, has: fn(&RecipeKeys) -> bool| {
        let complaint = format!("`{key}` has no effect without `{other}`");
        claims.extend(is_given.then(|| {
            Claim::new(&[key], complaint, move |test| {
                has(&test.file.settings.keys.recipe)
            })
        }));
    };
    needs(
        "artifact",
        switched_on(&keys.artifact).is_some(),
        "compile",
        |keys| switched_on(&keys.compile).is_some(),
    );
    needs(
        "exit",
        keys.exit.is_some() && style == Style::Expects,
        "run",
        |keys| switched_on(&keys.run).is_some(),
    );
    let expects_messages = keys
        .rules
        .iter()
        .flat_map(|rules| rules.iter())
        .any(|rule| rule.message.is_some());
    needs("rules", expects_messages, "messages", |keys| {
        keys.messages.is_some()
    });
    claims
}

/// A rule that guards against something, as `refuse` and `ignore` do, need never match.
pub fn of_rules(keys: &RecipeKeys) -> Vec<Claim> {
    let rules = keys.rules.iter().flat_map(|rules| rules.iter()).enumerate();
    let claim = |(at, rule): (usize, &Rule)| {
        let pattern = rule.pattern.text.clone();
        Claim::new(
            &["rules", &at.to_string(), "pattern"],
            format!(
                "the rule `{pattern}` is never used: no line matches it, or an earlier rule matches first"
            ),
            move |test| {
                test.read().is_some_and(|file| {
                    super::rules::matches(&file)
                        .iter()
                        .any(|found| found.rule.pattern.text == pattern)
                })
            },
        )
    };
    rules
        .filter(|(_, rule)| rule.refuse.is_none() && !rule.ignore)
        .map(claim)
        .collect()
}

pub fn flaws(settings: &Settings) -> Vec<Flaw> {
    let keys = &settings.keys.recipe;
    let flaw = |key, message: String| Flaw {
        key,
        message,
        unless_alone: false,
    };
    let mut flaws = Vec::new();
    for (name, advice) in &keys.refuse_env {
        if !advice.is_empty() && env::var_os(name).is_some_and(|value| !value.is_empty()) {
            flaws.push(flaw(
                "refuse-env",
                format!("the variable {name} is set, but regress does not read it; {advice}"),
            ));
        }
    }
    let chosen = || settings.testers.iter().filter(|tester| tester.chosen);
    for tester in chosen().filter(|tester| !tester.keys.args.0.is_empty()) {
        let takes_args = |command: &TesterCommand| {
            command.run.contains("%{args}") || command.run.contains("%{command}")
        };
        if tester
            .keys
            .commands
            .as_ref()
            .is_some_and(|commands| !commands.iter().any(takes_args))
        {
            flaws.push(flaw("testers", format!("no command of the tester `{}` takes its `args`; write `%{{args}}` where they belong", tester.name)));
        }
    }

    let commands = [("compile", &keys.compile), ("run", &keys.run)].into_iter();
    let commands = commands
        .filter_map(|(key, command)| {
            Some((
                key,
                program::substituted(switched_on(command)?, settings).ok()?,
            ))
        })
        .collect_vec();
    // An empty command is an error of each test.
    let Some((key, first)) = commands
        .first()
        .filter(|(_, text)| !outline(text).is_empty())
    else {
        return flaws;
    };
    let has_args = !settings.args.is_empty()
        || chosen().any(|tester| tester.keys.commands.is_none() && !tester.keys.args.0.is_empty());
    flaws.extend(
        program::place(first.clone(), settings, true, has_args, &[])
            .err()
            .map(|message| flaw(key, message)),
    );

    let variables = settings
        .testers
        .iter()
        .flat_map(|tester| &tester.variable_templates)
        .filter_map(|(_, value)| value.as_ref());
    let checks = keys
        .checks
        .iter()
        .flatten()
        .map(|check| check.run.as_bytes());
    let texts = commands
        .iter()
        .map(|(_, text)| &text[..])
        .chain(checks)
        .chain(variables.map(|value| value.as_bytes()));
    let texts = texts.map(|text| text.replace("%%", "")).collect_vec();
    let mentions = |placeholder: &str| texts.iter().any(|text| text.contains_str(placeholder));
    let has_input = keys.stdin.is_some()
        || keys.args_file.is_some()
        || keys
            .rules
            .iter()
            .flat_map(|rules| rules.iter())
            .any(|rule| rule.stdin.is_some());
    if !has_input
        && !["%s", "%{name}", "%{stem}", "%{path}"]
            .into_iter()
            .any(mentions)
    {
        let reaches_folder = mentions("%S")
            || settings
                .keys
                .common
                .cwd
                .as_ref()
                .is_none_or(|cwd| cwd.contains("%S"));
        let starts_program = commands
            .iter()
            .flat_map(|(_, text)| outline(text))
            .any(|command| !is_shell_word(&command.words[0]));
        let message = "the command never names the test, so every test would do the same; add `%s`, or `< %s`".to_owned();
        flaws.push(Flaw {
            unless_alone: reaches_folder && starts_program,
            ..flaw(key, message)
        });
    }
    flaws
}
