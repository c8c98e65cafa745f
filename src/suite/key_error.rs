//! An error that is found after `levels.yaml` was read, and that still names its line.

use std::path::Path;
use std::{env, fmt};

use anyhow::anyhow;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, de};

use super::yaml::CheckedKey;
use crate::paths::shortened;
use crate::text::{clipped, read_text, visible_path};

#[derive(Debug)]
pub struct KeyError {
    /// The keys and list positions that lead to the value.
    pub path: Vec<String>,
    pub message: String,
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl KeyError {
    /// The number and the text of the line that has the key, or else the nearest one above it.
    pub fn line_in(&self, file: &Path) -> (usize, String) {
        let text = read_text(file).unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        let place_of = |length| {
            Seek(&self.path[..length])
                .deserialize(serde_yaml::Deserializer::from_str(&text))
                .err()?
                .location()
        };
        let number = (1..=self.path.len())
            .rev()
            .find_map(place_of)
            .map_or(1, |at| at.line());
        (
            number,
            clipped(
                text.lines().nth(number - 1).unwrap_or_default().as_bytes(),
                0,
            ),
        )
    }

    pub fn in_file(&self, file: &Path) -> anyhow::Error {
        let (name, (number, line)) = (
            shortened(&env::current_dir().unwrap_or_default(), file),
            self.line_in(file),
        );
        anyhow!(
            "{}:{number}: {}\n{number:>5} | {line}",
            visible_path(&name),
            self.message
        )
    }
}

/// The parser gives positions only with its errors, so this fails when it reaches the end of a path.
struct Seek<'a>(&'a [String]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("more of the path")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (first, rest) = self
            .0
            .split_first()
            .ok_or_else(|| de::Error::custom("here"))?;
        let leads_on = |key: &str| {
            if key == first && rest.is_empty() {
                Err("here".to_owned())
            } else {
                Ok(key == first)
            }
        };
        while let Some(leads_on) = map.next_key_seed(CheckedKey(leads_on))? {
            match leads_on {
                true => map.next_value_seed(Seek(rest))?,
                false => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (first, rest) = self
            .0
            .split_first()
            .ok_or_else(|| de::Error::custom("here"))?;
        for _ in 0..first.parse().unwrap_or(0) {
            items.next_element::<IgnoredAny>()?;
        }
        items.next_element_seed(Seek(rest))?;
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(())
    }
}
