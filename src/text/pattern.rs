//! Regular expressions as Python, Perl and .NET users write them.

use std::borrow::Cow;
use std::sync::OnceLock;

use bstr::ByteSlice;
use fancy_regex::{Captures, Expr, Regex, RegexBuilder};

use crate::limits::{PATTERN_BYTES, PATTERN_STEPS};

/// Parsed at once and compiled on first use: a lit configuration has hundreds of patterns, and
/// a test needs a few.
#[derive(Debug)]
pub struct Pattern {
    written: String,
    translated: String,
    /// Text that every match contains.
    needle: String,
    compiled: OnceLock<Result<Regex, String>>,
}

impl Pattern {
    pub fn new(written: &str) -> Result<Pattern, String> {
        if written.len() > PATTERN_BYTES {
            return Err(format!(
                "it is longer than the pattern size limit of {PATTERN_BYTES} bytes"
            ));
        }
        let translated = translate(written);
        let tree = Expr::parse_tree(&translated).map_err(|error| error.to_string())?;
        let needle = literals(&tree.expr).into_iter().max_by_key(String::len);
        Ok(Pattern {
            written: written.to_owned(),
            translated,
            needle: needle.unwrap_or_default(),
            compiled: OnceLock::new(),
        })
    }

    pub fn as_str(&self) -> &str {
        &self.written
    }

    fn regex(&self) -> Result<&Regex, String> {
        let build = || {
            RegexBuilder::new(&self.translated)
                .backtrack_limit(PATTERN_STEPS)
                .build()
        };
        self.compiled
            .get_or_init(|| build().map_err(explain))
            .as_ref()
            .map_err(String::clone)
    }

    /// Texts that every match contains.
    pub fn literals(&self) -> Vec<String> {
        Expr::parse_tree(&self.translated).map_or(Vec::new(), |tree| literals(&tree.expr))
    }

    /// A quick test that rules most texts out.
    pub fn may_match(&self, text: &[u8]) -> bool {
        text.contains_str(&self.needle)
    }

    pub fn is_match(&self, text: &[u8]) -> Result<bool, String> {
        if !self.may_match(text) {
            return Ok(false);
        }
        self.regex()?
            .is_match(&*text.to_str_lossy())
            .map_err(explain)
    }

    /// Replaces every match. In `template`, `\1` and `\g<name>` are groups, as in Python.
    pub fn replace<'t>(&self, text: &'t [u8], template: &str) -> Result<Cow<'t, [u8]>, String> {
        if !text.contains_str(&self.needle) {
            return Ok(Cow::Borrowed(text));
        }
        let (regex, mut replaced) = (self.regex()?, Vec::new());
        for chunk in text.utf8_chunks() {
            let (valid, mut copied) = (chunk.valid(), 0);
            for groups in regex.captures_iter(valid) {
                let groups = groups.map_err(explain)?;
                let Some(whole) = groups.get(0) else { continue };
                replaced.extend(&valid.as_bytes()[copied..whole.start()]);
                replaced.extend(fill(template, &groups).bytes());
                copied = whole.end();
            }
            replaced.extend(&valid.as_bytes()[copied..]);
            replaced.extend(chunk.invalid());
        }
        Ok(Cow::Owned(replaced))
    }
}

fn explain(error: fancy_regex::Error) -> String {
    match error {
        fancy_regex::Error::RuntimeError(_) => {
            format!("the pattern passed the matching limit of {PATTERN_STEPS} steps")
        }
        other => other.to_string(),
    }
}

/// Makes literal what those languages take literally and Rust does not: `\<`, `\>`, a `{` that
/// starts no count, and `[`, `&` and `~` in a class.
fn translate(pattern: &str) -> String {
    let (mut out, mut rest, mut class_start) = (String::new(), pattern, None);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match (c, class_start) {
            ('\\', _) => {
                let mut taken = rest.chars().next().map_or(0, char::len_utf8);
                if rest.starts_with("p{") || rest.starts_with("P{") || rest.starts_with("x{") {
                    taken = rest.find('}').map_or(taken, |end| end + 1);
                }
                if !rest.starts_with(['<', '>']) {
                    out.push('\\');
                }
                out += &rest[..taken];
                rest = &rest[taken..];
            }
            ('[', None) => {
                out.push('[');
                class_start = Some(out.len() + usize::from(rest.starts_with('^')));
            }
            ('[', Some(_)) if rest.starts_with(':') && rest.contains(":]") => {
                let end = rest.find(":]").map_or(0, |end| end + 2);
                out.extend(["[", &rest[..end]]);
                rest = &rest[end..];
            }
            (']', Some(start)) if out.len() > start => {
                out.push(']');
                class_start = None;
            }
            ('[' | ']' | '&' | '~', Some(_)) => out.extend(['\\', c]),
            ('{', None) if !starts_count(rest) => out += "\\{",
            _ => out.push(c),
        }
    }
    out
}

fn starts_count(after_brace: &str) -> bool {
    let rest = after_brace.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    let count = &after_brace[..after_brace.len() - rest.len()];
    rest.starts_with('}') && !count.trim_matches(',').is_empty() && count.matches(',').count() <= 1
}

fn literals(expr: &Expr) -> Vec<String> {
    match expr {
        Expr::Literal { val, casei: false } => vec![val.clone()],
        Expr::Group(inner) => literals(inner),
        Expr::Concat(parts) => {
            let is_literal = |part: &Expr| matches!(part, Expr::Literal { casei: false, .. });
            let runs = parts.chunk_by(|a, b| is_literal(a) && is_literal(b));
            runs.flat_map(|run| match run {
                [part] => literals(part),
                _ => vec![run.iter().flat_map(literals).collect()],
            })
            .collect()
        }
        _ => Vec::new(),
    }
}

fn fill(template: &str, groups: &Captures<str>) -> String {
    let group = |name: &str| match name.parse() {
        Ok(number) => groups.get(number).map_or("", |found| found.as_str()),
        Err(_) => groups.name(name).map_or("", |found| found.as_str()),
    };
    let (mut out, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('\\') {
        out += before;
        let named = after
            .strip_prefix("g<")
            .and_then(|name| name.split_once('>'));
        let (text, remainder) = match (after.chars().next(), named) {
            (_, Some((name, remainder))) => (group(name), remainder),
            (Some('1'..='9'), _) => (group(&after[..1]), &after[1..]),
            (Some('n'), _) => ("\n", &after[1..]),
            (Some('t'), _) => ("\t", &after[1..]),
            (Some('\\'), _) => ("\\", &after[1..]),
            _ => ("\\", after),
        };
        out += text;
        rest = remainder;
    }
    out + rest
}
