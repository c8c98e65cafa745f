//! Tags in `//` comments. This is not XML: a body may hold `<` and `>`.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::formats::typos;
use crate::text::{Problem, Source, Span, closest};

const NAMES: [&str; 4] = ["Expects", "Options", "CmdLine", "Title"];
const ATTRIBUTES: [&str; 3] = ["status", "id", "span"];

pub struct Tag {
    name: &'static str,
    attributes: Vec<(String, String)>,
    /// Trimmed.
    pub body: Span,
    pub whole: Span,
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<String> {
        self.attributes
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.clone())
    }
}

#[derive(Default)]
pub struct Tags {
    all: Vec<Tag>,
    pub typos: Vec<Problem>,
}

impl Tags {
    pub fn read(source: &Arc<Source>) -> Tags {
        let mut tags = Tags::default();
        for line in source.lines() {
            let Some(text) = tag_text(line) else {
                continue;
            };
            match tag(source, text) {
                Ok(tag) => tags.all.extend(tag),
                Err(problem) if tags.typos.len() < typos::MOST => {
                    tags.typos.push(source.span_of(text).problem(problem))
                }
                Err(_) => {}
            }
        }
        tags
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Tag> {
        self.all.iter().filter(move |tag| tag.name == name)
    }
}

/// The rest of the line, from a `<` that opens a comment.
fn tag_text(line: &[u8]) -> Option<&[u8]> {
    let (before, text) = line.find_iter("//").find_map(|at| {
        let after = &line[at + 2..];
        let text = after.strip_prefix(b"/").unwrap_or(after);
        let text = text.trim_start_with(char::is_whitespace);
        text.starts_with(b"<")
            .then(|| (&line[..at], text.trim_ascii_end()))
    })?;
    // An odd quote before it may be `'"'` or `\"`, so a string must also end after the tag.
    let is_in_string =
        before.find_iter("\"").count() % 2 == 1 && text.rfind("\"") > text.rfind(">");
    (!is_in_string).then_some(text)
}

/// `Ok(None)` for a tag that is none of ours.
fn tag(source: &Arc<Source>, text: &[u8]) -> Result<Option<Tag>, String> {
    let opened = text[1..].trim_ascii_start();
    let (written, rest) = opened.split_at(
        opened
            .iter()
            .take_while(|byte| byte.is_ascii_alphabetic())
            .count(),
    );
    let written = written.to_str_lossy();
    let Some(name) = closest(&written, NAMES, 0) else {
        let has_status = rest.to_ascii_lowercase().contains_str("status");
        return match closest(&written, ["Expects"], 2).filter(|_| has_status) {
            Some(name) => Err(format!(
                "`<{written}>` is not a known tag; did you mean `<{name}>`?"
            )),
            None => Ok(None),
        };
    };
    let parts = attributes(rest).and_then(|(attributes, rest)| {
        let body = match rest.strip_prefix(b">") {
            Some(open) => {
                &open[..open
                    .to_ascii_lowercase()
                    .rfind(format!("</{}", name.to_lowercase()))?]
            }
            None => &rest[..0],
        };
        Some((attributes, body))
    });
    let Some((attributes, body)) = parts else {
        // A title that runs over several lines is only prose.
        return if name == "Title" {
            Ok(None)
        } else {
            Err(format!(
                "this tag is never closed; end it with `</{name}>` on the same line"
            ))
        };
    };
    for (key, _) in attributes
        .iter()
        .filter(|(key, _)| closest(key, ATTRIBUTES, 0).is_none())
    {
        if let Some(likely) = closest(key, ATTRIBUTES, 1) {
            return Err(format!(
                "`{key}` is not a known attribute; did you mean `{likely}`?"
            ));
        }
    }
    Ok(Some(Tag {
        name,
        attributes,
        body: source.span_of(body.trim_ascii()),
        whole: source.span_of(text),
    }))
}

type Attributes = Vec<(String, String)>;

/// Reads up to the `>` or `/>` that ends them.
fn attributes(mut text: &[u8]) -> Option<(Attributes, &[u8])> {
    let mut attributes = Vec::new();
    loop {
        text = text.trim_ascii_start();
        if text.starts_with(b">") || text.starts_with(b"/>") {
            return Some((attributes, text));
        }
        let (name, rest) = text.split_at(text.find_byteset("=> \t").filter(|&length| length > 0)?);
        let Some(rest) = rest.trim_ascii_start().strip_prefix(b"=") else {
            text = rest;
            continue;
        };
        let (value, rest) = match rest.trim_ascii_start() {
            [quote @ (b'"' | b'\''), quoted @ ..] => quoted.split_once_str(&[*quote])?,
            bare => {
                let end = bare.find_byteset("> \t")?;
                bare.split_at(if bare[..=end].ends_with(b"/>") {
                    end - 1
                } else {
                    end
                })
            }
        };
        attributes.push((
            name.to_str_lossy().into(),
            value.trim_ascii().to_str_lossy().into(),
        ));
        text = rest;
    }
}
