//! The checks for one function under one prefix.

use std::collections::HashMap;

use super::module::{Function, without_comment};
use super::patterns::{Patterns, literal};
use super::run::Run;
use super::values::{Context, Line, Value};

/// The function as every RUN line with this prefix printed it, if they all did and they agree.
pub fn common_function<'r, 'a>(
    runs: &'r [Run<'a>],
    prefix: &str,
    name: &str,
) -> Option<&'r Function<'a>> {
    let sharing = runs.iter().filter(|run| run.uses(prefix));
    let mut versions = sharing.map(|run| run.module.function(name));
    let last = versions.next_back()??;
    versions
        .all(|other| other.is_some_and(|other| have_same_checks(last, other)))
        .then_some(last)
}

/// The label and the body's checks, each ending in a newline.
pub fn checks(
    runs: &[Run],
    function: &Function,
    prefix: &str,
    old_checks: &[String],
    mut patterns: Patterns,
) -> String {
    let options = patterns.options;
    let texts = patterns.function(lines(function), old_checks);
    let Some((signature, body)) = texts.split_first() else {
        return String::new();
    };
    let mut out = String::new();
    let mut check = |kind, text: &str| out.extend(["; ", prefix, kind, text, "\n"]);

    if !function.attributes.is_empty() {
        check(": Function Attrs: ", function.attributes);
    }
    let is_ambiguous =
        |run: &Run| run.uses(prefix) && run.module.is_called_just_above(function.header.name());
    let keyword = match options.version {
        1 if options.function_signature || runs.iter().any(is_ambiguous) => {
            "define {{[^@]+}}".to_owned()
        }
        1 => String::new(),
        _ => format!("define {}", literal(function.header.result)),
    };
    // FileCheck allows no variables in a label.
    let (in_label, after_label) = match options.version {
        _ if !signature.contains("[[") => (signature.as_str(), ""),
        ..3 => ("", signature.as_str()),
        3.. => signature.split_at("(".len()),
    };
    let name = literal(function.header.printed_name);
    check("-LABEL: ", &format!("{keyword}@{name}{in_label}"));
    if !after_label.is_empty() {
        check("-SAME: ", after_label);
    }

    let mut after_gap = false;
    for text in body {
        match (text.is_empty(), after_gap) {
            (true, _) => {}
            (false, true) => check(":       ", text),
            (false, false) if options.is_filtered() => check(":  ", text),
            (false, false) => check("-NEXT:  ", text),
        }
        after_gap = text.is_empty();
    }
    if !body.is_empty() {
        out.push_str(";\n");
    }
    out
}

fn lines<'f>(function: &'f Function) -> impl Iterator<Item = &'f str> {
    let signature = without_comment(function.header.signature);
    std::iter::once(signature).chain(function.body.iter().map(|line| &**line))
}

/// Whether the two differ at most in the names of their arguments.
fn have_same_checks(one: &Function, other: &Function) -> bool {
    one == other
        || (one.attributes == other.attributes
            && one.header.result == other.header.result
            && one.header.signature != other.header.signature
            && with_numbered_arguments(one) == with_numbered_arguments(other))
}

#[derive(PartialEq)]
enum Token<'a> {
    Text(&'a str),
    Argument(usize),
}

fn with_numbered_arguments<'f>(function: &'f Function) -> Vec<Token<'f>> {
    let context = Context::Function {
        block_labels: false,
    };
    let mut arguments = HashMap::new();
    let mut tokens = Vec::new();
    for (number, text) in lines(function).enumerate() {
        let line = Line::scan(text, context);
        for (before, value) in line.values {
            let token = match value {
                Value::Global(global) => Token::Text(global.id),
                Value::Local(local) => {
                    if number == 0 {
                        arguments.entry(local.name).or_insert(tokens.len());
                    }
                    let argument = arguments.get(local.name).copied();
                    argument.map_or(Token::Text(local.name), Token::Argument)
                }
            };
            tokens.extend([Token::Text(before), token]);
        }
        tokens.push(Token::Text(line.tail));
    }
    tokens
}
