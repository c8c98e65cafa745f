//! From `RUN:` lines to commands: definitions, conditionals, substitutions and placeholders.

use std::borrow::Cow;
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::conditionals;
use super::keywords::{Keywords, Statement};
use crate::command::{self, Dialect, Line};
use crate::formats::budget::Budget;
use crate::formats::features::Features;
use crate::formats::run_builder::RunBuilder;
use crate::formats::substitutions::{Substitution, with_builtin_tools};
use crate::limits::{DEFINITIONS, NESTING};
use crate::paths::real;
use crate::text::Problem;

pub fn lines(
    builder: &RunBuilder,
    keywords: &Keywords,
    features: &Features,
) -> Result<Vec<Line>, Problem> {
    let settings = &builder.test.settings;
    let mut substitutions = Cow::Borrowed(&settings.substitutions[..]);
    let lit_shell = settings.keys.lit.has_lit_shell();
    let (mut lines, mut budget) = (Vec::new(), Budget::default());
    for text in settings.keys.lit.preamble.iter().flatten() {
        let command =
            command(builder, text.as_bytes(), &substitutions, features).map_err(Problem::new)?;
        lines.push(Line::parse_for(lit_shell, command, None));
    }
    for Statement {
        keyword,
        text,
        span,
    } in &keywords.script
    {
        let done = match *keyword {
            "RUN:" => command(builder, text, &substitutions, features).and_then(|text| {
                budget.spend(text.len() + 1)?;
                lines.push(Line::parse_for(lit_shell, text, Some(span.clone())));
                Ok(())
            }),
            "DEFINE:" if substitutions.len() >= settings.substitutions.len() + DEFINITIONS => Err(
                format!("this test defines more names than the limit of {DEFINITIONS}"),
            ),
            _ => define(
                builder,
                substitutions.to_mut(),
                text,
                *keyword == "REDEFINE:",
            ),
        };
        done.map_err(|problem| span.problem(problem))?;
    }
    Ok(lines)
}

fn command(
    builder: &RunBuilder,
    text: &[u8],
    substitutions: &[Substitution],
    features: &Features,
) -> Result<Vec<u8>, String> {
    let settings = &builder.test.settings;
    let round = |text| {
        crate::formats::substitutions::round(conditionals::resolve(text, features)?, substitutions)
    };
    let mut text = round(crate::formats::substitutions::hide_percents(text))?;
    if let Some(limit) = settings
        .keys
        .lit
        .expansion_limit
        .map(|limit| limit.min(NESTING as u32))
    {
        for rounds in 1.. {
            let next = round(text.clone())?;
            if next == text {
                break;
            } else if rounds >= limit {
                return Err(format!(
                    "the substitutions are still expanding after the limit of {limit} rounds; check for one that refers to itself"
                ));
            }
            text = next;
        }
    }
    let dialect = if settings.keys.lit.has_lit_shell() {
        Dialect::Lit {
            escapes_dollar: settings.keys.lit.escapes_dollar == Some(true),
        }
    } else {
        text = with_files_read_by_bash(text);
        Dialect::Bash
    };
    let lookup = |rest: &[u8]| {
        let is_folder = || {
            ["%T", "%/T", "%:T", "%{T:", "%{/T:"]
                .iter()
                .any(|form| rest.starts_with_str(form))
        };
        if settings.keys.lit.folder_placeholder == Some(false) && is_folder() {
            return None;
        }
        builder
            .placeholder(rest)
            .or_else(|| standard(builder, rest).map(|(n, word)| (n, vec![word])))
    };
    command::fill_command(
        crate::formats::substitutions::restore_percents(&text).trim_ascii(),
        dialect,
        &lookup,
    )
    .map(|command| with_builtin_tools(command, &settings.tool_paths))
}

/// `%{readfile:PATH}`. Bash would go on without the file, so the line also tests that it exists.
fn with_files_read_by_bash(text: Vec<u8>) -> Vec<u8> {
    static READ_FILE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)%\{readfile:((?:%\{[^}]*\}|[^}])*)\}").expect("it is valid")
    });
    if !text.contains_str("%{readfile:") {
        return text;
    }
    let mut filled = READ_FILE
        .replace_all(&text, &b"$$(cat $1)"[..])
        .into_owned();
    for groups in READ_FILE.captures_iter(&text) {
        groups.expand(b" && test -e $1", &mut filled);
    }
    filled
}

/// lit's placeholders beyond those that all formats share.
fn standard(builder: &RunBuilder, text: &[u8]) -> Option<(usize, OsString)> {
    let text = text.strip_prefix(b"%")?;
    let path = |letter: &u8| builder.path_of(if *letter == b'p' { b'S' } else { *letter });
    let (length, word): (usize, OsString) = match text {
        [b'{', rest @ ..] => {
            let name = &rest[..rest.iter().take(32).position(|&byte| byte == b'}')?];
            let word = match name {
                b"pathsep" => ":".into(),
                b"fs-src-root" | b"fs-tmp-root" | b"fs-sep" => "/".into(),
                b"s:stem" => builder.test.source.path.file_stem()?.into(),
                b"t:stem" | b"s:basename" => builder.test.source.path.file_name()?.into(),
                [letter, form @ ..] | [b'/', letter, form @ ..] if form == b":real" => {
                    real(&path(letter)?).into()
                }
                [b'/', letter, form @ ..] if form == b":regex_replacement" => OsString::from_vec(
                    path(letter)?
                        .as_os_str()
                        .as_bytes()
                        .replace("@", r"\@")
                        .replace("&", r"\&"),
                ),
                _ => return None,
            };
            (name.len() + 2, word)
        }
        _ if text.starts_with(b"basename_t") => (
            "basename_t".len(),
            builder.test.source.path.file_name()?.into(),
        ),
        [b'/', b'e', b't', ..] => (3, path(&b't')?.into()),
        [b'/', letter, ..] => (2, path(letter)?.into()),
        [b':', letter, ..] => (2, path(letter)?.strip_prefix("/").ok()?.into()),
        [letter, ..] => (1, path(letter)?.into()),
        [] => return None,
    };
    Some((length + 1, word))
}

fn define(
    builder: &RunBuilder,
    substitutions: &mut Vec<Substitution>,
    text: &[u8],
    redefines: bool,
) -> Result<(), String> {
    let (name, value) = text
        .split_once_str("=")
        .ok_or("write a definition as `%{name} = value`")?;
    let name = name.trim_ascii().to_str_lossy().into_owned();
    let inner = name
        .strip_prefix("%{")
        .and_then(|rest| rest.strip_suffix('}'))
        .unwrap_or_default();
    if !inner.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        || !inner
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
    {
        return Err(format!(
            "`{name}` is not a valid name; write `%{{name}}` with letters, digits, `-`, `_` and `:`"
        ));
    }

    let holders: Vec<usize> = (0..substitutions.len())
        .filter(|&at| substitutions[at].pattern().contains(&name))
        .collect();
    let is_standard = standard(builder, name.as_bytes()).is_some();
    let at = match (&holders[..], redefines) {
        ([], false) if !is_standard => 0,
        (_, false) => {
            return Err(format!(
                "`{name}` is already defined; use `REDEFINE:` to change it"
            ));
        }
        ([], true) if is_standard => substitutions.len(),
        ([], true) => {
            return Err(format!(
                "`{name}` is not defined; use `DEFINE:` for a new name"
            ));
        }
        (&[at], true) if substitutions[at].pattern() == name => {
            substitutions.remove(at);
            at
        }
        (_, true) => {
            return Err(format!(
                "`{name}` is only part of another substitution's pattern, so it cannot be redefined"
            ));
        }
    };
    substitutions.insert(
        at,
        Substitution::Text {
            name,
            value: value.trim_ascii().to_vec(),
        },
    );
    Ok(())
}
