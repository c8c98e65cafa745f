//! Words in and out of shell text.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use bstr::ByteSlice;
use itertools::Itertools;

use crate::text::visible;

/// The word as printable text that bash reads back unchanged. `shlex` would leave control
/// characters in it, which are not safe to print or to paste.
pub fn quote<T: AsRef<OsStr> + ?Sized>(word: &T) -> Cow<'_, str> {
    let bytes = word.as_ref().as_bytes();
    let is_plain = |c: char| c.is_alphanumeric() || "_-+=.,/:@%".contains(c);
    match str::from_utf8(bytes) {
        Ok(text) if !text.is_empty() && text.chars().all(is_plain) => text.into(),
        Ok(text) if visible(text) == text => format!("'{}'", text.replace('\'', r"'\''")).into(),
        _ => {
            let mut text = String::from("$'");
            for &byte in bytes {
                match byte {
                    b' '..=b'~' if !b"'\\!".contains(&byte) => text.push(byte.into()),
                    _ => _ = write!(text, "\\x{byte:02x}"),
                }
            }
            (text + "'").into()
        }
    }
}

pub fn join<T: AsRef<OsStr>>(words: &[T]) -> String {
    words.iter().map(quote).join(" ")
}

/// Splits at blanks and removes quotes, with no expansion. `None` for an unclosed quote.
pub fn split(text: &[u8]) -> Option<Vec<OsString>> {
    // shlex would drop the rest after a `#`, so that hides as a byte which no argument can hold.
    let words = shlex::bytes::split(&text.replace("#", "\0"))?;
    Some(
        words
            .iter()
            .map(|word| OsString::from_vec(word.replace("\0", "#")))
            .collect(),
    )
}
