//! The kinds of value in `levels.yaml`. Each is checked while it is read, so that the error has a
//! line and a column.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytesize::ByteSize;
use globset::{Glob, GlobBuilder, GlobSet};
use regex::bytes::{Regex, RegexBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

use crate::limits::PATTERN_BYTES;
use crate::paths::name_of;
use crate::text::Pattern;

/// A value that is written as one piece of text.
pub trait FromText: Sized {
    const EXPECTED: &'static str;
    fn from_text(text: &str) -> Result<Self, String>;
}

/// A value together with the text that it was read from.
#[derive(Clone, Debug)]
pub struct Written<T> {
    pub text: String,
    pub value: T,
}

impl<T: FromText> Written<T> {
    pub fn new(text: &str) -> Result<Written<T>, String> {
        Ok(Written {
            text: text.to_owned(),
            value: T::from_text(text)?,
        })
    }
}

/// `0.5s`, `10m` or bare seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text.trim()).ok(),
    };
    parsed.ok_or_else(|| format!("`{text}` is not a valid duration; write it like `0.5s` or `10m`"))
}

impl FromText for Duration {
    const EXPECTED: &'static str = "a duration such as 0.5s or 10m";
    fn from_text(text: &str) -> Result<Self, String> {
        parse_duration(text)
    }
}

impl FromText for ByteSize {
    const EXPECTED: &'static str = "a size such as 4GiB";
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse()
            .map_err(|_| format!("`{text}` is not a valid size; write it like `500MiB` or `4GiB`"))
    }
}

impl FromText for Regex {
    const EXPECTED: &'static str = "a regular expression";
    fn from_text(text: &str) -> Result<Self, String> {
        if text.len() > PATTERN_BYTES {
            return Err(format!(
                "this pattern is longer than the pattern size limit of {PATTERN_BYTES} bytes"
            ));
        }
        let regex = RegexBuilder::new(text)
            .unicode(false)
            .multi_line(true)
            .crlf(true)
            .build();
        regex.map_err(|error| error.to_string())
    }
}

impl FromText for Arc<Pattern> {
    const EXPECTED: &'static str = "a regular expression";
    fn from_text(text: &str) -> Result<Self, String> {
        Pattern::new(text).map(Arc::new)
    }
}

impl FromText for Glob {
    const EXPECTED: &'static str = "a glob such as **/*.smt2";
    fn from_text(text: &str) -> Result<Self, String> {
        let mut glob = GlobBuilder::new(text.trim_start_matches("./"));
        glob.literal_separator(true)
            .build()
            .map_err(|error| error.to_string())
    }
}

impl FromText for String {
    const EXPECTED: &'static str = "text";
    fn from_text(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }
}

struct TextVisitor<T>(PhantomData<T>);

impl<T: FromText> Visitor<'_> for TextVisitor<T> {
    type Value = Written<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Written<T>, E> {
        Written::new(text).map_err(E::custom)
    }
}

impl<'de, T: FromText> Deserialize<'de> for Written<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(TextVisitor(PhantomData))
    }
}

impl<T> Serialize for Written<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<T: FromText> JsonSchema for Written<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::EXPECTED.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number"], "title": T::EXPECTED })
    }
}

/// A list, or one piece of text that `split` makes into a list.
fn list_or_text<'de, D: Deserializer<'de>, T: FromText>(
    deserializer: D,
    split: fn(&str) -> Option<Vec<String>>,
) -> Result<Vec<Written<T>>, D::Error> {
    struct ListVisitor<T>(fn(&str) -> Option<Vec<String>>, PhantomData<T>);

    impl<'de, T: FromText> Visitor<'de> for ListVisitor<T> {
        type Value = Vec<Written<T>>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            write!(f, "{}, or a list", T::EXPECTED)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
            let parts = self.0(text).ok_or_else(|| E::custom("a quote is never closed"))?;
            parts
                .iter()
                .map(|part| Written::new(part).map_err(E::custom))
                .collect()
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| items.next_element().transpose()).collect()
        }
    }

    deserializer.deserialize_any(ListVisitor(split, PhantomData))
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes a value in the schema")]
enum TextOrList {
    Text(String),
    List(Vec<Written<String>>),
}

/// Arguments: a list, or text that is split as a shell would split it.
#[derive(Clone, Debug, Default, JsonSchema)]
pub struct Words(#[schemars(with = "TextOrList")] pub Vec<OsString>);

impl Serialize for Words {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|word| name_of(word.as_ref())))
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let words = list_or_text::<D, String>(deserializer, shlex::split)?;
        Ok(Words(
            words.into_iter().map(|word| word.value.into()).collect(),
        ))
    }
}

/// One glob or a list. `*` does not cross `/`.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Globs {
    #[schemars(with = "TextOrList")]
    globs: Arc<[Written<Glob>]>,
    #[serde(skip)]
    set: Arc<OnceLock<GlobSet>>,
}

impl Globs {
    pub fn new<S: AsRef<str>>(patterns: impl IntoIterator<Item = S>) -> Result<Globs, String> {
        let globs = patterns
            .into_iter()
            .map(|pattern| Written::new(pattern.as_ref()));
        Ok(Globs {
            globs: globs.collect::<Result<_, _>>()?,
            set: Arc::default(),
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Glob> {
        self.globs.iter().map(|glob| &glob.value)
    }

    pub fn is_match(&self, path: &Path) -> bool {
        let build = || GlobSet::new(self.iter()).unwrap_or_default();
        self.set.get_or_init(build).is_match(path)
    }
}

impl<'de> Deserialize<'de> for Globs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let globs = list_or_text(deserializer, |text| Some(vec![text.to_owned()]))?;
        Ok(Globs {
            globs: globs.into(),
            set: Arc::default(),
        })
    }
}
