//! The simple variables that Make and CMake share: `$(name)` and `${name}`.

use std::collections::HashMap;

use bstr::ByteSlice;
use bytesize::ByteSize;

use crate::limits::LIST_EXPANSION_BYTES;
use crate::text::clipped;

pub struct Assignment<'a> {
    pub name: &'a [u8],
    /// The text that the values follow.
    pub opening: &'a [u8],
    pub appends: bool,
    pub words: Vec<&'a [u8]>,
}

/// Words, one a line. Most variables of a build file have nothing to do with tests, so what is
/// wrong with one matters only when a list uses it.
type Value = Result<Vec<u8>, String>;

#[derive(Default)]
pub struct Variables<'a> {
    values: HashMap<&'a [u8], Value>,
    /// The bytes that uses of variables have stood for so far.
    expanded: usize,
}

impl<'a> Variables<'a> {
    pub fn clear(&mut self, name: &'a [u8]) {
        self.values.insert(name, Ok(Vec::new()));
    }

    pub fn assign(&mut self, assignment: &Assignment<'a>) {
        // The words may use the variable itself, even before it is set.
        self.values.entry(assignment.name).or_insert(Ok(Vec::new()));
        let words: Result<Vec<_>, _> = assignment
            .words
            .iter()
            .map(|word| self.expand(word))
            .collect();
        let earlier = self
            .values
            .remove(assignment.name)
            .filter(|_| assignment.appends);
        let value = earlier.unwrap_or(Ok(Vec::new())).and_then(|mut value| {
            for word in words? {
                value.extend((!value.is_empty()).then_some(b'\n'));
                value.extend(word);
            }
            Ok(value)
        });
        self.values.insert(assignment.name, value);
    }

    pub fn expand(&mut self, mut word: &[u8]) -> Value {
        let mut text = Vec::new();
        while let Some(at) = word.windows(2).position(|two| two == b"$(" || two == b"${") {
            let length = word[at..]
                .find_byteset(")}")
                .ok_or("this variable's name is never closed; add the missing `)` or `}`")?;
            let name = &word[at + 2..at + length];
            let unset = || {
                format!(
                    "the variable `{}` is not set earlier in this file; set it above this line, or write out the paths",
                    clipped(name, 0)
                )
            };
            let value = self.values.get(name).ok_or_else(unset)?;
            let value = value.as_ref().map_err(String::clone)?;
            self.expanded += value.len();
            if self.expanded > LIST_EXPANSION_BYTES {
                let limit = ByteSize(LIST_EXPANSION_BYTES as u64);
                return Err(format!(
                    "the variables expand past the limit of {limit}; write out the paths instead"
                ));
            }
            text.extend([&word[..at], value].concat());
            word = &word[at + length + 1..];
        }
        text.extend(word);
        Ok(text)
    }
}
