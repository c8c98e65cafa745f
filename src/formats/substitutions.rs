//! A suite's substitutions, applied one after another as lit applies them.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::{Captures, Regex};

use crate::command::quote;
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
    let value_of = |text: &String, is_template: bool| {
        let text = binary.map_or_else(
            || text.clone(),
            |binary| with_binary(text, binary, is_template),
        );
        match keys.builtins {
            Some(true) => with_builtin_tools(&text),
            _ => text,
        }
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

/// A lit configuration names FileCheck, `not` and `count` by path. Ours stand in for them.
fn with_builtin_tools(text: &str) -> String {
    static TOOL_PATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)(^|[ |])/[!-~]*/(FileCheck|not|count)(?:-\d+)?( |$)")
            .expect("it is valid")
    });
    if !["/FileCheck", "/not", "/count"]
        .iter()
        .any(|name| text.contains(name))
    {
        return text.to_owned();
    }
    // Twice, because two tools in a row share the blank between them.
    TOOL_PATH
        .replace_all(&TOOL_PATH.replace_all(text, "$1$2$3"), "$1$2$3")
        .into_owned()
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
