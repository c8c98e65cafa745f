//! From a command as its author wrote it to bash text: placeholders are filled so that a path
//! stays one word inside any quotes, and what the dialect takes as plain text is escaped.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use bstr::ByteSlice;

use super::{join, quote};
use crate::limits::{COMMAND_BYTES, NESTING};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Bash,
    /// A backtick or `$` inside double quotes is plain text.
    Scrubber,
    /// lit's own shell expands nothing but `*` and `?`, and takes a line end as a blank.
    Lit {
        /// Newer releases read `\$` inside double quotes as `$`.
        escapes_dollar: bool,
    },
}

/// For text that starts with a placeholder: its length, and the words that it stands for.
pub type Lookup<'a> = &'a dyn Fn(&[u8]) -> Option<(usize, Vec<OsString>)>;

/// Fills the placeholders of text that no shell will read, such as a path.
pub fn fill_text(mut rest: &[u8], lookup: Lookup) -> OsString {
    let mut filled = Vec::new();
    while let Some(&byte) = rest.first() {
        let (length, words) =
            lookup(rest).unwrap_or_else(|| (1, vec![OsString::from_vec(vec![byte])]));
        filled.extend(words.join(" ".as_ref()).as_bytes());
        rest = &rest[length..];
    }
    OsString::from_vec(filled)
}

pub fn fill_command(mut rest: &[u8], dialect: Dialect, lookup: Lookup) -> Result<Vec<u8>, String> {
    let mut out = Vec::with_capacity(rest.len() + 128);
    // The quotes, `$(` and backticks that are open, by the byte that will close each.
    let mut open: Vec<u8> = Vec::new();
    let is_lit = matches!(dialect, Dialect::Lit { .. });
    while let Some(&byte) = rest.first() {
        let quote_mark = open.last().copied().filter(|mark| b"'\"".contains(mark));
        if let Some((length, words)) = lookup(rest) {
            let text = quoted(&words, quote_mark);
            // Backticks strip a layer of backslashes before the command in them is read.
            match open.contains(&b'`') {
                true => out.extend(text.replace('\\', r"\\").replace('`', r"\`").bytes()),
                false => out.extend(text.bytes()),
            }
            rest = &rest[length..];
            if out.len() > COMMAND_BYTES {
                break;
            }
            continue;
        }
        if open.len() > NESTING {
            return Err(format!(
                "the command is nested deeper than the limit of {NESTING}"
            ));
        }
        let next = rest.get(1).copied();
        let mut taken = 1;
        match (quote_mark, byte) {
            (Some(mark), _) if mark == byte => _ = open.pop(),
            (Some(b'\''), _) => {}
            (None, b'\\') if lookup(&rest[1..]).is_some() => {
                rest = &rest[1..];
                continue;
            }
            (Some(_), b'\\') if lookup(&rest[1..]).is_some() => out.push(b'\\'),
            (Some(_), b'\\') if keeps_backslash(dialect, next) => out.push(b'\\'),
            // lit takes the first character of a word as it is.
            (None, b'\\') if is_lit && starts_word(&out) => out.push(b'\\'),
            (_, b'\\') => taken = rest.len().min(2),
            (Some(_), b'$' | b'`') if dialect != Dialect::Bash => out.push(b'\\'),
            (None, b'\n' | b'\r') if is_lit => {
                out.push(b' ');
                rest = &rest[1..];
                continue;
            }
            (None, _) if is_lit && b"$`(){}[]#~!".contains(&byte) => out.push(b'\\'),
            // An apostrophe in a comment opens no quote.
            (None, b'#') if starts_word(&out) => {
                taken = rest.find_byte(b'\n').unwrap_or(rest.len());
            }
            (_, b'$') if next == Some(b'(') => {
                open.push(b')');
                taken = 2;
            }
            (None, b')' | b'`') if open.last() == Some(&byte) => _ = open.pop(),
            (None, b'(') => open.push(b')'),
            (None, b'\'' | b'"') | (_, b'`') => open.push(byte),
            _ => {}
        }
        out.extend(&rest[..taken]);
        rest = &rest[taken..];
    }
    if out.len() > COMMAND_BYTES {
        return Err(format!(
            "the command is longer than the limit of {COMMAND_BYTES} bytes"
        ));
    }
    // lit's shell lets the end of the line close a quote.
    out.extend(open.last().filter(|_| is_lit));
    Ok(out)
}

/// Whether a backslash inside double quotes is plain text, where bash would take it as an escape.
fn keeps_backslash(dialect: Dialect, next: Option<u8>) -> bool {
    let Dialect::Lit { escapes_dollar } = dialect else {
        return false;
    };
    next == Some(b'`') || next == Some(b'$') && !escapes_dollar
}

fn starts_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', _] => false,
        _ => before.last().is_none_or(u8::is_ascii_whitespace),
    }
}

/// Inside quotes, a word that is not plain closes them and opens them again.
fn quoted(words: &[OsString], quote_mark: Option<u8>) -> String {
    let Some(mark) = quote_mark.map(char::from) else {
        return join(words);
    };
    let text = words.join(" ".as_ref());
    match quote(&text) {
        plain if *text == *plain => plain.into_owned(),
        quoted => format!("{mark}{quoted}{mark}"),
    }
}
