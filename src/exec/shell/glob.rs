//! `*` and `?` in a word.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::command::Word;

/// The paths that a word matches, in order, or the word itself when there are none.
pub fn expand(word: &Word, cwd: &Path) -> Vec<OsString> {
    let matches = if word.wildcards.is_empty() {
        Vec::new()
    } else {
        matches(word, cwd)
    };
    if matches.is_empty() {
        vec![word.text.clone()]
    } else {
        matches
    }
}

fn matches(word: &Word, cwd: &Path) -> Vec<OsString> {
    let on_disk = |path: &[u8]| cwd.join(OsStr::from_bytes(path));
    let (mut found, mut offset) = (vec![Vec::new()], 0);
    for part in word.text.as_bytes().split_str("/") {
        if offset > 0 {
            found.iter_mut().for_each(|path| path.push(b'/'));
        }
        match matcher(part, |at| {
            word.wildcards.binary_search(&(offset + at)).is_ok()
        }) {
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
    let pieces = part.iter().enumerate().map(|(at, byte)| match byte {
        b'*' if is_wildcard(at) => ".*".to_owned(),
        b'?' if is_wildcard(at) => r"[^\x80-\xbf][\x80-\xbf]*".to_owned(),
        _ => format!(r"\x{byte:02x}"),
    });
    Regex::new(&format!("(?s-u)^{}$", pieces.collect::<String>())).ok()
}
