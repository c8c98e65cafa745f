//! Boolean expressions over features: `!`, `&&`, `||`, parentheses, and names that may hold
//! `{{regex}}`.

use std::collections::BTreeSet;

use crate::limits::NESTING;
use crate::text::Pattern;

/// `on_name` is told each name that holds no regular expression.
pub fn evaluate(
    text: &str,
    features: &BTreeSet<String>,
    on_name: &mut dyn FnMut(&str),
) -> Result<bool, String> {
    let mut parser = Parser {
        rest: text,
        features,
        on_name,
    };
    let value = parser.any(0)?;
    match parser.rest.trim() {
        "" => Ok(value),
        rest => Err(format!("expected `&&`, `||` or a comma before `{rest}`")),
    }
}

struct Parser<'a> {
    rest: &'a str,
    features: &'a BTreeSet<String>,
    on_name: &'a mut dyn FnMut(&str),
}

impl Parser<'_> {
    fn take(&mut self, token: &str) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn any(&mut self, depth: usize) -> Result<bool, String> {
        let mut value = self.all(depth)?;
        while self.take("||") {
            value |= self.all(depth)?;
        }
        Ok(value)
    }

    fn all(&mut self, depth: usize) -> Result<bool, String> {
        let mut value = self.operand(depth)?;
        while self.take("&&") {
            value &= self.operand(depth)?;
        }
        Ok(value)
    }

    fn operand(&mut self, depth: usize) -> Result<bool, String> {
        if depth > NESTING {
            Err(format!("this is nested deeper than the limit of {NESTING}"))
        } else if self.take("!") {
            Ok(!self.operand(depth + 1)?)
        } else if self.take("(") {
            let value = self.any(depth + 1)?;
            if self.take(")") {
                Ok(value)
            } else {
                Err("a `(` is never closed".to_owned())
            }
        } else {
            self.name()
        }
    }

    fn name(&mut self) -> Result<bool, String> {
        let start = self.rest.trim_start();
        let (mut rest, mut regex) = (start, String::new());
        loop {
            let after =
                rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-+=._".contains(c));
            regex += &regex::escape(&rest[..rest.len() - after.len()]);
            rest = after;
            let Some((inner, after)) = rest
                .strip_prefix("{{")
                .and_then(|open| open.split_once("}}"))
            else {
                break;
            };
            regex += &format!("(?:{inner})");
            rest = after;
        }
        self.rest = rest;
        match &start[..start.len() - rest.len()] {
            "" if rest.is_empty() => Err("expected a feature at the end".to_owned()),
            "" => Err(format!("expected a feature at `{rest}`")),
            name if !name.contains("{{") => {
                (self.on_name)(name);
                Ok(name == "true" || self.features.contains(name))
            }
            _ => {
                let pattern = Pattern::new(&format!("^{regex}$"))?;
                let mut names = self.features.iter().map(String::as_str).chain(["true"]);
                names.try_fold(false, |found, name| {
                    Ok(found || pattern.is_match(name.as_bytes())?)
                })
            }
        }
    }
}
