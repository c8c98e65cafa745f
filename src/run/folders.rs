//! The folders that differ from one checkout to the next, and the placeholders that expected
//! output has in their place.

use std::cmp::Reverse;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use itertools::Itertools;

use crate::paths::real;
use crate::plan::Run;

/// Longest first, since one may lie in another.
pub struct Folders<'a>(Vec<(PathBuf, &'a str)>);

impl<'a> Folders<'a> {
    /// Each with what stands for it. A program may also print a folder with its links followed.
    pub fn new<'p>(folders: impl IntoIterator<Item = (&'p Path, &'a str)>) -> Folders<'a> {
        let named = folders.into_iter().filter(|(it, _)| it.parent().is_some());
        let spellings = named.flat_map(|(it, name)| [(it.to_owned(), name), (real(it), name)]);
        let sorted = spellings.sorted_by_key(|(it, _)| Reverse(it.as_os_str().len()));
        Folders(sorted.dedup().collect())
    }

    pub fn of(run: &Run) -> Folders<'a> {
        let (home, root) = (&*run.options.home, &*run.options.root);
        let scratch = run.scratch.as_deref().map(|scratch| (scratch, "%T"));
        let outside = (!root.starts_with(home)).then_some((root, "%{root}"));
        Folders::new(
            [(home, "%{config}")]
                .into_iter()
                .chain(scratch)
                .chain(outside),
        )
    }

    /// How much of a text can be given to `replace_in` without what follows it.
    pub fn safe_length(&self, text: &[u8]) -> usize {
        let paths = || {
            self.0
                .iter()
                .map(|(folder, _)| folder.as_os_str().as_bytes())
        };
        // `replace_in` looks at up to two bytes beside a folder.
        let margin = paths().map(<[u8]>::len).max().unwrap_or(0) + 2;
        let end = &text[text.len().saturating_sub(2 * margin)..];
        match memchr::memrchr(b'\n', text) {
            Some(newline) => newline + 1,
            None if paths().any(|path| end.contains_str(path)) => 0,
            None => text.len().saturating_sub(margin),
        }
    }

    pub fn replace_in(&self, text: &[u8]) -> Vec<u8> {
        let replace = |text: Vec<u8>, (folder, name): &(PathBuf, &str)| {
            let path = folder.as_os_str().as_bytes();
            // `/src` is also the end of many other paths.
            let is_ambiguous = folder.components().count() <= 2;
            let (mut result, mut copied) = (Vec::new(), 0);
            for at in text.find_iter(path) {
                let (before, after) = (&text[..at], &text[at + path.len()..]);
                let goes_on = is_in_name(after.strip_prefix(b".").unwrap_or(after).first());
                if !(goes_on || is_ambiguous && is_in_name(before.last())) {
                    result.extend([&text[copied..at], name.as_bytes()].concat());
                    copied = at + path.len();
                }
            }
            [&result, &text[copied..]].concat()
        };
        self.0.iter().fold(text.to_vec(), replace)
    }
}

fn is_in_name(byte: Option<&u8>) -> bool {
    byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
}
