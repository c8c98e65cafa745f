//! Reading YAML strictly: no key twice, and no more values than the limits allow.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;

use anyhow::{Result, anyhow, bail};
use regex::Regex;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor,
};

use crate::limits::{CONFIG_BYTES, CONFIG_VALUES, NESTING};
use crate::text::{closest, visible};

/// `name` is what errors call the file.
pub fn parse<T: DeserializeOwned>(text: &[u8], name: &str) -> Result<T> {
    if text.len() > CONFIG_BYTES {
        bail!("{name} is larger than the limit of {CONFIG_BYTES} bytes");
    }
    // Bytes of another encoding are at home in comments, and can match nothing elsewhere.
    let text = String::from_utf8_lossy(text);
    refuse_deep_brackets(&text, name)?;
    let (values, bytes) = (Cell::new(0), Cell::new(0));
    Audit {
        values: &values,
        bytes: &bytes,
    }
    .deserialize(serde_yaml::Deserializer::from_str(&text))
    .and_then(|()| serde_yaml::from_str(&text))
    .map_err(|error| explain(&error, &text, name))
}

/// The parser takes quadratic time over nested brackets, before any limit of its own applies.
fn refuse_deep_brackets(text: &str, name: &str) -> Result<()> {
    if text.matches(['[', '{']).count() <= NESTING {
        return Ok(());
    }
    // Strings, comments and escapes are matched only to pass over the brackets in them.
    let tokens = Regex::new(r#""(?:[^"\\]|\\.)*"|'[^']*'|(?:^| )#.*|\\.|[\[\]{}]"#)?;
    let mut depth = 0usize;
    for (number, line) in (1..).zip(text.lines()) {
        for token in tokens.find_iter(line) {
            match token.as_str() {
                "[" | "{" => depth += 1,
                "]" | "}" => depth = depth.saturating_sub(1),
                _ => continue,
            }
            if depth > NESTING {
                bail!("{name}:{number}: brackets are nested deeper than the limit of {NESTING}");
            }
        }
    }
    Ok(())
}

/// A longer list of valid names would bury the error.
const MOST_CHOICES: usize = 20;

/// serde speaks of Rust's types, and users write YAML.
const PLAIN_WORDS: [(&str, &str); 10] = [
    ("unknown field `", "unknown key `"),
    ("missing field `", "missing key `"),
    ("unknown variant `", "unknown value `"),
    ("invalid type: sequence", "found a list"),
    ("invalid type: map", "found keys with values"),
    ("invalid type: ", "found "),
    ("expected a sequence", "expected a list, such as [a, b]"),
    ("expected a map", "expected keys with their values"),
    ("expected u32", "expected a whole number"),
    ("expected a boolean", "expected true or false"),
];

fn explain(error: &serde_yaml::Error, text: &str, name: &str) -> anyhow::Error {
    let message = error.to_string();
    let Some(at) = error.location() else {
        let hint = if message.contains("repetition limit") {
            "its aliases expand past the limit: "
        } else {
            ""
        };
        return anyhow!("{name}: {hint}{message}");
    };
    let (number, column) = (at.line(), at.column());
    let mut message = message.replacen(&format!(" at line {number} column {column}"), "", 1);
    if let Some((complaint, choices)) = message.split_once(", expected one of ") {
        let unknown = complaint.split('`').nth(1).unwrap_or_default();
        if let Some(likely) = closest(unknown, choices.split('`').skip(1).step_by(2), 2) {
            message = format!("{complaint}; did you mean `{likely}`?");
        } else if choices.split(", ").count() > MOST_CHOICES {
            message = format!("{complaint}; `regress schema` lists the valid ones");
        }
    }
    for (jargon, plain) in PLAIN_WORDS {
        message = message.replacen(jargon, plain, 1);
    }
    let line = text.lines().nth(number - 1).unwrap_or_default();
    let hint = match line.chars().nth(column - 1) {
        Some('\t') => "\nindent YAML with spaces, not tabs",
        // The parser notices one only on a later line.
        _ if text.contains(":\u{a0}") => {
            "\na colon is followed by a no-break space; replace it with an ordinary space"
        }
        _ if message.contains("scanning an alias") => {
            "\nput quotes around a value that starts with `*`"
        }
        Some('%' | '*' | '@' | '`') => {
            "\nput quotes around a value that starts with this character"
        }
        _ => "",
    };
    let line = crate::text::clipped(line.as_bytes(), column);
    anyhow!(
        "{name}:{number}:{column}: {}\n{number:>5} | {line}{hint}",
        visible(&message)
    )
}

/// Walks a document with its aliases expanded, and keeps nothing.
#[derive(Clone, Copy)]
struct Audit<'a> {
    values: &'a Cell<usize>,
    bytes: &'a Cell<usize>,
}

impl Audit<'_> {
    fn count<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.values.set(self.values.get() + 1);
        self.bytes.set(self.bytes.get() + bytes);
        if self.values.get() > CONFIG_VALUES || self.bytes.get() > CONFIG_BYTES {
            return Err(E::custom(format!(
                "its aliases expand past the limit of {CONFIG_VALUES} values or {CONFIG_BYTES} bytes"
            )));
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Audit<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! count_scalars {
    ($($method:ident($($kind:ty)?)),*) => {$(
        fn $method<E: de::Error>(self $(, _: $kind)?) -> Result<(), E> {
            self.count(0)
        }
    )*};
}

impl<'de> Visitor<'de> for Audit<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value with no tag; put quotes around one that starts with `!`")
    }

    count_scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64)
    );
    count_scalars!(
        visit_i128(i128),
        visit_u128(u128),
        visit_unit(),
        visit_none()
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.count(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        self.count(0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut seen = HashSet::new();
        let mut length_if_new = |key: &str| match seen.insert(key.to_owned()) {
            true => Ok(key.len()),
            false => Err(format!("the key `{key}` is repeated; keep one")),
        };
        while let Some(bytes) = entries.next_key_seed(CheckedKey(&mut length_if_new))? {
            self.count(bytes)?;
            entries.next_value_seed(self)?;
        }
        self.count(0)
    }
}

/// Reads a key through a function. If that fails, the parser is still at the key, and so the error
/// points at it.
pub struct CheckedKey<F>(pub F);

impl<'de, T, F: FnOnce(&str) -> Result<T, String>> DeserializeSeed<'de> for CheckedKey<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Result<T, String>> Visitor<'_> for CheckedKey<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<T, E> {
        self.0(key).map_err(E::custom)
    }
}
