//! The text under test, in the form that patterns are matched against.

use std::borrow::Cow;
use std::ops::Range;

use super::options::Options;
use super::regex::Haystack;
use super::syntax::collapse_blanks;
use crate::text::with_lf;

pub struct Input {
    pub text: Vec<u8>,
    lowercase: Option<Vec<u8>>,
}

impl Input {
    pub fn new(mut text: Vec<u8>, options: &Options) -> Self {
        if let Cow::Owned(converted) = with_lf(&text) {
            text = converted;
        }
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
