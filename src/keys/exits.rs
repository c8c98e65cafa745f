//! The value of `exit`.

use std::borrow::Cow;
use std::fmt;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::values::FromText;
use crate::plan::{ExitRule, ExitSet};

/// One exit rule, or a list of statuses.
#[derive(Clone, Debug)]
pub struct Exits {
    text: String,
    pub value: ExitRule,
}

impl JsonSchema for Exits {
    fn schema_name() -> Cow<'static, str> {
        "Exits".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["string", "integer", "array"], "items": { "type": "integer" }, "title": ExitRule::EXPECTED })
    }
}

impl FromText for ExitRule {
    const EXPECTED: &'static str = "an exit status, a list of them, `nonzero` or `any`";

    fn from_text(text: &str) -> Result<Self, String> {
        let numbers: Option<Vec<i32>> = text
            .split(',')
            .map(|part| {
                part.trim()
                    .parse()
                    .ok()
                    .filter(|number| (-64..=255).contains(number))
            })
            .collect();
        match (text, numbers.as_deref()) {
            ("nonzero", _) => Ok(ExitRule::Nonzero),
            ("any", _) => Ok(ExitRule::Any),
            (_, Some(&[number])) => Ok(ExitRule::numbered(number)),
            (_, Some(numbers)) => Ok(ExitRule::OneOf(ExitSet::of(numbers))),
            _ => Err(format!("`{text}` is not {}", Self::EXPECTED)),
        }
    }
}

impl<'de> Deserialize<'de> for Exits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ExitsVisitor)
    }
}

struct ExitsVisitor;

impl<'de> Visitor<'de> for ExitsVisitor {
    type Value = Exits;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(ExitRule::EXPECTED)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Exits, E> {
        Ok(Exits {
            text: text.to_owned(),
            value: ExitRule::from_text(text).map_err(E::custom)?,
        })
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Exits, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Exits, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Exits, A::Error> {
        let numbers: Vec<i64> =
            std::iter::from_fn(|| items.next_element().transpose()).try_collect()?;
        self.visit_str(&numbers.iter().join(", "))
    }
}

impl Serialize for Exits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}
