//! `*` and `?` in a word, and the classes of lit's shell.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::command::Word;

/// The paths that a word matches, in order, or the word itself when there are none.
pub fn expand(word: &Word, cwd: &Path, lit_shell: bool) -> Vec<OsString> {
    let mut found = Vec::new();
    if lit_shell && !word.wildcards.is_empty() {
        // lit hands the whole word to Python's `glob`, quoted or not, as an absolute path.
        let pattern = cwd.join(&word.text).into_os_string();
        let start = pattern.len() - word.text.len();
        let is_special = |at: usize| at >= start && b"*?[".contains(&pattern.as_bytes()[at]);
        found = matches(&pattern, cwd, is_special);
    }
    // Also where lit would stumble over a bracket in the test's own path.
    if found.is_empty() && !word.wildcards.is_empty() {
        found = matches(&word.text, cwd, |at| {
            word.wildcards.binary_search(&at).is_ok()
        });
    }
    if found.is_empty() {
        found.push(word.text.clone());
    }
    found
}

fn matches(pattern: &OsStr, cwd: &Path, is_special: impl Fn(usize) -> bool) -> Vec<OsString> {
    let on_disk = |path: &[u8]| cwd.join(OsStr::from_bytes(path));
    let (mut found, mut offset) = (vec![Vec::new()], 0);
    for part in pattern.as_bytes().split_str("/") {
        if offset > 0 {
            found.iter_mut().for_each(|path| path.push(b'/'));
        }
        match matcher(part, |at| is_special(offset + at)) {
            None => found.iter_mut().for_each(|path| path.extend(part)),
            Some(matcher) => {
                let children = |folder: &Vec<u8>| {
                    let entries = fs::read_dir(on_disk(folder))
                        .into_iter()
                        .flatten()
                        .flatten();
                    let names = entries.map(|entry| entry.file_name()).filter(|name| {
                        matcher.is_match(name.as_bytes())
                            && (part[0] == b'.' || name.as_bytes()[0] != b'.')
                    });
                    names
                        .map(|name| [folder, name.as_bytes()].concat())
                        .collect::<Vec<_>>()
                };
                found = found.iter().flat_map(children).collect();
            }
        }
        offset += part.len() + 1;
    }
    found.retain(|path| on_disk(path).symlink_metadata().is_ok());
    found.sort();
    found.into_iter().map(OsString::from_vec).collect()
}

/// `None` for a part of a path that has no wildcard.
fn matcher(part: &[u8], is_wildcard: impl Fn(usize) -> bool) -> Option<Regex> {
    (0..part.len()).any(&is_wildcard).then_some(())?;
    // A glob library would take only UTF-8, and match one byte of a character with `?`.
    let (mut regex, mut at) = (String::new(), 0);
    while let Some(&byte) = part.get(at) {
        let (piece, length) = match byte {
            b'*' if is_wildcard(at) => (".*".to_owned(), 1),
            b'?' if is_wildcard(at) => (r"[^\x80-\xbf][\x80-\xbf]*".to_owned(), 1),
            b'[' if is_wildcard(at) => class(&part[at..]).unwrap_or((escaped(byte), 1)),
            _ => (escaped(byte), 1),
        };
        regex += &piece;
        at += length;
    }
    Regex::new(&format!("(?s-u)^{regex}$")).ok()
}

/// The class that `text` starts with, and its length. A `]` that comes first is a member.
fn class(text: &[u8]) -> Option<(String, usize)> {
    let is_negated = text.get(1) == Some(&b'!');
    let start = 1 + usize::from(is_negated);
    let end = start + 1 + text.get(start + 1..)?.find_byte(b']')?;
    let members = (start..end).map(|at| match text[at] {
        b'-' if at > start && at + 1 < end => "-".to_owned(),
        byte => escaped(byte),
    });
    let negation = if is_negated { "^" } else { "" };
    Some((
        format!("[{negation}{}]", members.collect::<String>()),
        end + 1,
    ))
}

fn escaped(byte: u8) -> String {
    format!(r"\x{byte:02x}")
}
