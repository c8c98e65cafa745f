//! A suite's substitutions, applied one after another as lit applies them.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::{Captures, Regex};

use crate::command::{outline, quote};
use crate::keys::CommonKeys;
use crate::limits::COMMAND_BYTES;
use crate::text::Pattern;

#[derive(Clone, Debug)]
pub enum Substitution {
    Text {
        name: String,
        value: Vec<u8>,
    },
    Regex {
        pattern: Arc<Pattern>,
        template: String,
    },
}

impl Substitution {
    /// What it replaces, as written.
    pub fn pattern(&self) -> &str {
        match self {
            Substitution::Text { name, .. } => name,
            Substitution::Regex { pattern, .. } => pattern.as_str(),
        }
    }
}

/// The keys `substitutions` and `regex-substitutions`, in the order in which they apply.
/// `binary` takes the place of any program of its name that they give by a path.
pub fn in_order(keys: &CommonKeys, binary: Option<&Path>) -> Vec<Substitution> {
    let value_of = |text: &String, is_template: bool| match binary {
        Some(binary) => with_binary(text, binary, is_template),
        None => text.clone(),
    };
    // In the order written, except that `%cc_flags` must go before the `%cc` that it holds.
    let mut names: Vec<&String> = Vec::new();
    for name in keys.substitutions.keys().filter(|name| !name.is_empty()) {
        let at = names.iter().position(|other| name.contains(*other));
        names.insert(at.unwrap_or(names.len()), name);
    }
    let texts = names.into_iter().map(|name| Substitution::Text {
        name: name.clone(),
        value: value_of(&keys.substitutions[name], false).into(),
    });
    let regexes = keys
        .regex_substitutions
        .iter()
        .flat_map(|pairs| pairs.iter());
    let regexes = regexes.map(|(pattern, template)| Substitution::Regex {
        pattern: Arc::clone(&pattern.value),
        template: value_of(template, true),
    });
    texts.chain(regexes).collect()
}

fn with_binary(text: &str, binary: &Path, is_template: bool) -> String {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?-u)(^|[ '"=(|])(/(?u:[^ '"|)])+)"#).expect("it is valid"));
    let replace = |groups: &Captures| {
        let (before, path) = (&groups[1], Path::new(&groups[2]));
        if path.file_name() != binary.file_name() || path.is_dir() {
            return groups[0].to_owned();
        }
        let mark = if matches!(before, "'" | "\"") {
            before
        } else {
            ""
        };
        let word = match quote(binary) {
            plain if binary == Path::new(&*plain) => plain.into_owned(),
            quoted => format!("{mark}{quoted}{mark}"),
        };
        let backslash = if is_template { r"\\" } else { r"\" };
        format!(
            "{before}{}",
            word.replace('%', "%%").replace('\\', backslash)
        )
    };
    PATH.replace_all(text, replace).into_owned()
}

/// The paths by which the substitutions name FileCheck, `not` and `count`, each with its bare name.
pub fn tool_paths(substitutions: &[Substitution]) -> Vec<(OsString, String)> {
    static TOOL_PATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^/.*/(FileCheck|not|count)(?:-[0-9]+)?$").expect("it is valid")
    });
    let values = substitutions.iter().filter_map(|each| match each {
        Substitution::Text { value, .. } => value.to_str().ok(),
        Substitution::Regex { template, .. } => Some(template.as_str()),
    });
    let mentions_one = |text: &&str| {
        ["/FileCheck", "/not", "/count"]
            .iter()
            .any(|name| text.contains(name))
    };
    let words = values
        .filter(mentions_one)
        .flat_map(|text| text.split([' ', '|']));
    words
        .filter_map(|word| Some((word.into(), TOOL_PATH.captures(word)?[1].to_owned())))
        .collect()
}

/// Ours stand in where a command starts one of those. As an argument a path stays, since a program
/// such as llvm-reduce does not search `PATH`.
pub fn with_builtin_tools(mut command: Vec<u8>, tools: &[(OsString, String)]) -> Vec<u8> {
    // A program behind `not` shows only when that `not` has its bare name.
    while tools
        .iter()
        .any(|(path, _)| command.contains_str(path.as_encoded_bytes()))
    {
        let length = command.len();
        for call in outline(&command).into_iter().rev() {
            if let Some((_, name)) = tools.iter().find(|(path, _)| *path == call.words[0]) {
                command.splice(call.program, name.bytes());
            }
        }
        if command.len() == length {
            break;
        }
    }
    command
}

/// Stands for `%%` meanwhile, so that no substitution sees it. No command can hold this byte.
const PERCENT: &[u8] = b"\0";

pub fn hide_percents(text: &[u8]) -> Vec<u8> {
    text.replace("%%", PERCENT)
}

pub fn restore_percents(text: &[u8]) -> Vec<u8> {
    text.replace(PERCENT, "%%")
}

/// One round, on text whose percents are hidden.
pub fn round<'s>(
    mut text: Vec<u8>,
    substitutions: impl IntoIterator<Item = &'s Substitution>,
) -> Result<Vec<u8>, String> {
    let too_long =
        || format!("the substitutions make this longer than the limit of {COMMAND_BYTES} bytes");
    for substitution in substitutions {
        let replaced = match substitution {
            Substitution::Text { name, value } => match text.find_iter(name).count() {
                0 => continue,
                count if count * value.len() > COMMAND_BYTES => return Err(too_long()),
                _ => text.replace(name, value),
            },
            Substitution::Regex { pattern, template } => match pattern.replace(&text, template) {
                Ok(Cow::Borrowed(_)) => continue,
                Ok(Cow::Owned(replaced)) => replaced,
                Err(problem) => {
                    return Err(format!(
                        "the substitution `{}` failed: {problem}",
                        pattern.as_str()
                    ));
                }
            },
        };
        text = hide_percents(&replaced);
        if text.len() > COMMAND_BYTES {
            return Err(too_long());
        }
    }
    Ok(text)
}

pub fn apply(text: &[u8], substitutions: &[Substitution]) -> Result<Vec<u8>, String> {
    round(hide_percents(text), substitutions).map(|text| restore_percents(&text))
}
