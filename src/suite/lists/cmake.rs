//! The `set(...)` and `list(APPEND ...)` commands of a CMake file.

use std::sync::Arc;

use bstr::ByteSlice;

use super::Group;
use super::variables::Assignment;
use crate::text::{Problem, Source};

pub fn assignments(source: &Arc<Source>) -> Result<Vec<Assignment<'_>>, Problem> {
    let (mut assignments, mut rest) = (Vec::new(), &source.text[..]);
    let (mut command, mut args, mut depth): (&[u8], Vec<&[u8]>, usize) = (b"", Vec::new(), 0);
    while let Some((token, after)) = token(rest) {
        rest = after;
        match token {
            b"(" => depth += 1,
            b")" if depth == 1 => {
                assignments.extend(assignment(command, &std::mem::take(&mut args)));
                depth = 0;
            }
            b")" => depth = depth.saturating_sub(1),
            _ if depth == 0 => command = token,
            [b'"', quoted @ .., b'"'] => args.push(quoted),
            _ => args.push(token),
        }
    }
    match args
        .iter()
        .find(|word| Group::named(word).and_then(Group::level).is_some())
    {
        Some(name) => Err(source
            .span_of(name)
            .problem("a `(` or a quote is never closed here; add the missing `)` or `\"`")),
        None => Ok(assignments),
    }
}

fn assignment<'a>(command: &[u8], args: &[&'a [u8]]) -> Option<Assignment<'a>> {
    let (name, words, appends) = match (&command.to_ascii_lowercase()[..], args) {
        (b"set", [name, words @ .., b"PARENT_SCOPE"] | [name, words @ ..]) => (name, words, false),
        (b"list", [b"APPEND", name, words @ ..]) => (name, words, true),
        _ => return None,
    };
    let words = words.iter().flat_map(|word| word.split_str(";")).collect();
    Some(Assignment {
        name,
        opening: name,
        appends,
        words,
    })
}

/// The next word, quoted word or parenthesis, and the text after it.
fn token(mut text: &[u8]) -> Option<(&[u8], &[u8])> {
    text = text.trim_ascii_start();
    while let Some(comment) = text.strip_prefix(b"#") {
        let end = bracket_end(comment).unwrap_or_else(|| "\n".to_owned());
        text = comment.split_once_str(&end)?.1.trim_ascii_start();
    }
    let length = match (text.first()?, bracket_end(text)) {
        (_, Some(end)) => text.find(&end)? + end.len(),
        (b'(' | b')', _) => 1,
        (b'"', _) => {
            let mut at = 1;
            while *text.get(at)? != b'"' {
                at += if text[at] == b'\\' { 2 } else { 1 };
            }
            at + 1
        }
        _ => text.find_byteset(b" \t\r\n()#").unwrap_or(text.len()),
    };
    Some(text.split_at(length))
}

/// What closes the `[[` or `[==[` that `text` starts with.
fn bracket_end(text: &[u8]) -> Option<String> {
    let inside = text.strip_prefix(b"[")?;
    let signs = inside.iter().take_while(|&&byte| byte == b'=').count();
    (inside.get(signs) == Some(&b'[')).then(|| format!("]{}]", "=".repeat(signs)))
}
