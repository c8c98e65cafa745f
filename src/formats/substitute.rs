//! A suite's substitutions, applied one after another as lit applies them.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::config::Substitution;
use crate::limits::COMMAND_BYTES;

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
