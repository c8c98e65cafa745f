//! The keys that `init` writes.

use super::style::Style;
use crate::command::quote;
use crate::formats::starter::{Guesses, StarterKey, Value};
use crate::text::{yaml_list, yaml_quoted};

pub fn keys(style: Style, guesses: &Guesses) -> Vec<StarterKey> {
    let given = guesses.given_program.clone();
    match style {
        Style::Directives => {
            let binary = given
                .or(guesses.named_program.clone())
                .or(guesses.only_program.clone());
            vec![
                Value::text_or(binary, "path/to/program")
                    .named("binary", "a name on PATH, or a path from this file"),
            ]
        }
        Style::Expects => expects(guesses.has_preset, given),
        Style::Golden => golden(guesses),
    }
}

fn expects(has_preset: bool, compiler: Option<String>) -> Vec<StarterKey> {
    let command = |compiler: &str| format!("{} %{{name}} -o %t.exe", quote(compiler));
    let mut keys = match has_preset {
        true => Vec::from_iter(compiler.map(|binary| Value::text(&binary).named("binary", ""))),
        false => vec![
            Value::text_or(
                compiler.as_deref().map(command),
                &command("path/to/compiler"),
            )
            .named("compile", ""),
            Value::Known(yaml_quoted("%t.exe")).named("artifact", "an error test must not make it"),
            Value::Known(yaml_quoted("%t.exe")).named("run", ""),
        ],
    };
    keys.push(Value::Example("100").named(
        "exit",
        "what a test's program returns when all is well, if not 0",
    ));
    keys
}

fn golden(guesses: &Guesses) -> Vec<StarterKey> {
    let program = guesses
        .given_program
        .as_ref()
        .or(guesses.only_program.as_ref());
    let run = guesses
        .given_command
        .map(str::to_owned)
        .or(program.map(|program| format!("{} %s", quote(program))));
    let golden = match &guesses.golden {
        Some(pattern) => Value::Known(yaml_quoted(pattern)).named(
            "golden",
            "the expected output; a test with no such file must print nothing",
        ),
        None => Value::Example("\"%s.expected\"").named(
            "golden",
            "to check the output too, set this and run `regress bless`",
        ),
    };
    let (globs, comment) = (&guesses.rejected, "inputs that must be rejected");
    let overrides = match globs.is_empty() {
        true => {
            Value::Example("[{ match: [\"bad/**\"], exit: nonzero }]").named("overrides", comment)
        }
        false => StarterKey {
            note: Some(format!(
                "by their names, {} are taken for {comment}",
                globs.join(" and ")
            )),
            ..Value::Known(format!(
                "[{{ match: {}, exit: nonzero }}]",
                yaml_list(globs)
            ))
            .named("overrides", comment)
        },
    };
    vec![
        Value::text_or(run, "path/to/program %s").named("run", "%s is the test; it must exit 0"),
        golden,
        overrides,
    ]
}
