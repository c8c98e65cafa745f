//! The text under test, in the form that patterns are matched against.

use std::ops::Range;

use memchr::memchr;

use super::options::Options;
use super::regex::Haystack;
use super::syntax::collapse_blanks;

pub struct Input {
    pub text: Vec<u8>,
    lowercase: Option<Vec<u8>>,
}

impl Input {
    pub fn new(mut text: Vec<u8>, options: &Options) -> Self {
        drop_returns_before_newlines(&mut text);
        if !options.strict_whitespace {
            collapse_blanks(&mut text, 0);
        }
        let lowercase = options.ignore_case.then(|| text.to_ascii_lowercase());
        Self { text, lowercase }
    }

    pub fn haystack(&self, range: Range<usize>) -> Haystack<'_> {
        Haystack {
            folded: &self.lowercase.as_ref().unwrap_or(&self.text)[range.clone()],
            exact: &self.text[range],
        }
    }
}

fn drop_returns_before_newlines(text: &mut Vec<u8>) {
    let Some(first) = memchr(b'\r', text) else {
        return;
    };
    let mut kept = first;
    for index in first..text.len() {
        text[kept] = text[index];
        kept += usize::from(!text[index..].starts_with(b"\r\n"));
    }
    text.truncate(kept);
}
