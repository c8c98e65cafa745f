//! lit's keywords. As in lit, one counts wherever it stands in a line, comment or not.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use aho_corasick::{AhoCorasick, MatchKind};
use bstr::ByteSlice;

use super::expression;
use crate::formats::typos::{Name, is_number};
use crate::limits::COMMAND_BYTES;
use crate::text::{Problem, Source, Span};

/// Each keyword that takes a value, with a test of whether some text could be that value.
pub(super) static NAMES: [Name; 7] = [
    Name::new("RUN", |value| {
        value.contains_str("%s") || value.contains_str("%t") || value.contains_str("| FileCheck")
    }),
    Name::new("DEFINE", |value| value.starts_with(b"%{")),
    Name::new("REDEFINE", |value| value.starts_with(b"%{")),
    Name::new("REQUIRES", are_features),
    Name {
        is_common_word: true,
        ..Name::new("UNSUPPORTED", are_features)
    },
    Name::new("XFAIL", are_features),
    Name::new("ALLOW_RETRIES", is_number),
];

/// Every keyword as a test spells it.
pub(super) static KEYWORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let with_value = NAMES.iter().map(|each| format!("{}:", each.name));
    with_value.chain(["END.".to_owned()]).collect()
});

pub(super) static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(&*KEYWORDS)
        .expect("they are few and short")
});

#[derive(Default)]
pub struct Keywords {
    pub(super) script: Vec<Statement>,
    pub(super) requires: Vec<Expression>,
    pub(super) unsupported: Vec<Expression>,
    pub(super) xfail: Vec<Expression>,
    pub(super) retries: Option<u32>,
}

/// A `RUN:`, `DEFINE:` or `REDEFINE:`, with its continuation lines joined.
pub(super) struct Statement {
    pub keyword: &'static str,
    pub text: Vec<u8>,
    /// Its first line.
    pub span: Span,
}

pub(super) struct Expression {
    pub text: String,
    pub span: Span,
}

impl Keywords {
    pub fn read(source: &Arc<Source>) -> Result<Keywords, Problem> {
        let (mut found, mut retries) = (Keywords::default(), None);
        let (text, mut at, mut line) = (&source.text, 0, 1);
        while let Some(hit) = FINDER.find(aho_corasick::Input::new(text).range(at..)) {
            line += memchr::memchr_iter(b'\n', &text[at..hit.start()]).count();
            at = text[hit.end()..]
                .find_byte(b'\n')
                .map_or(text.len(), |length| hit.end() + length);
            let value = text[hit.end()..at].trim_ascii_end();
            let span = source.span_of(value.trim_ascii_start());
            match KEYWORDS[hit.pattern()].as_str() {
                "END." if value.is_empty() => break,
                "END." => {}
                "REQUIRES:" => add_expressions(&mut found.requires, &span),
                "UNSUPPORTED:" => add_expressions(&mut found.unsupported, &span),
                "XFAIL:" => add_expressions(&mut found.xfail, &span),
                "ALLOW_RETRIES:" if retries.is_some() => {
                    return Err(span.problem("a test may have only one `ALLOW_RETRIES:` line"));
                }
                "ALLOW_RETRIES:" => {
                    let number = span
                        .bytes()
                        .to_str()
                        .ok()
                        .and_then(|text| text.parse().ok());
                    retries =
                        Some(number.ok_or_else(|| span.problem("ALLOW_RETRIES takes a number"))?);
                }
                keyword => found.add_statement(keyword, with_line_numbers(value, line), span)?,
            }
        }
        found.retries = retries;

        let unfinished = found
            .script
            .iter()
            .find(|statement| statement.text.ends_with(b"\\"));
        if let Some(Statement { keyword, span, .. }) = unfinished {
            return Err(span.problem(format!(
                "this line ends in `\\`, but no `{keyword}` line continues it"
            )));
        }
        for Expression { text, span } in found
            .expressions()
            .filter(|expression| expression.text != "*")
        {
            expression::evaluate(text, &BTreeSet::new(), &mut |_| {})
                .map_err(|problem| span.problem(problem))?;
        }
        Ok(found)
    }

    pub(super) fn has_command(&self) -> bool {
        self.script
            .iter()
            .any(|statement| statement.keyword == "RUN:")
    }

    pub(super) fn has_conditional(&self) -> bool {
        self.script
            .iter()
            .any(|statement| statement.text.contains_str("%if "))
    }

    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.requires
            .iter()
            .chain(&self.unsupported)
            .chain(&self.xfail)
    }

    /// The features that its expressions name.
    pub fn feature_names(&self) -> Vec<(String, Span)> {
        let mut names = Vec::new();
        for Expression { text, span } in self.expressions() {
            _ = expression::evaluate(text, &BTreeSet::new(), &mut |name| {
                names.push((name.to_owned(), span.clone()))
            });
        }
        names
    }

    fn add_statement(
        &mut self,
        keyword: &'static str,
        text: Vec<u8>,
        span: Span,
    ) -> Result<(), Problem> {
        let open = self
            .script
            .last_mut()
            .filter(|last| last.keyword == keyword && last.text.ends_with(b"\\"));
        let Some(open) = open else {
            self.script.push(Statement {
                keyword,
                text,
                span,
            });
            return Ok(());
        };
        open.text.pop();
        if keyword == "RUN:" {
            open.text.extend(text);
        } else if text.is_empty() {
            return Err(span.problem("the line that continues a definition is empty"));
        } else {
            open.text.truncate(open.text.trim_ascii_end().len());
            open.text.extend([b" ", text.trim_ascii_start()].concat());
        }
        if open.text.len() > COMMAND_BYTES {
            return Err(open.span.problem(format!(
                "this command is longer than the limit of {COMMAND_BYTES} bytes"
            )));
        }
        Ok(())
    }
}

fn are_features(value: &[u8]) -> bool {
    let is_expression = |part: &str| {
        part.trim() == "*" || expression::evaluate(part, &BTreeSet::new(), &mut |_| {}).is_ok()
    };
    !value.ends_with(b".")
        && value
            .to_str()
            .is_ok_and(|text| text.split(',').all(is_expression))
}

fn add_expressions(list: &mut Vec<Expression>, line: &Span) {
    for part in line
        .bytes()
        .split_str(",")
        .map(<[u8]>::trim_ascii)
        .filter(|part| !part.is_empty())
    {
        match list.last_mut().filter(|last| last.text.ends_with('\\')) {
            Some(open) => {
                open.text.pop();
                open.text += &part.to_str_lossy();
            }
            None => list.push(Expression {
                text: part.to_str_lossy().into(),
                span: line.source.span_of(part),
            }),
        }
    }
}

/// Fills `%(line)`, `%(line+1)` and `%(line-1)`.
fn with_line_numbers(mut text: &[u8], line: usize) -> Vec<u8> {
    let mut filled = Vec::with_capacity(text.len());
    while let Some((before, after)) = text.split_once_str("%(line") {
        filled.extend(before);
        let number = after[..after.len().min(32)]
            .find_byte(b')')
            .and_then(|length| {
                let offset = match after[..length].to_str().ok()?.replace(' ', "") {
                    _ if length == 0 => 0,
                    signed if signed.starts_with(['+', '-']) => signed.parse::<i32>().ok()?,
                    _ => return None,
                };
                Some((line as i64 + i64::from(offset), &after[length + 1..]))
            });
        let (replacement, rest) = number.map_or(("%(line".to_owned(), after), |(n, rest)| {
            (n.to_string(), rest)
        });
        filled.extend(replacement.bytes());
        text = rest;
    }
    filled.extend(text);
    filled
}
