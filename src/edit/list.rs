//! Adding and removing the entries of a test list, in that list's own style.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

use crate::formats::Refusal;
use crate::suite::{Group, List, ListEntry, Syntax};
use crate::text::{Edit, Snapshot, Source};

/// The edit after which `to` is listed at `level`, and `from` no longer is.
pub fn relisted(
    list: &Snapshot,
    from: Option<&Path>,
    to: &Path,
    level: u32,
) -> Result<Edit, Refusal> {
    let parse = |text: Vec<u8>| {
        List::parse(Source::new(&list.path, &list.name, text))
            .map_err(|failure| Refusal::from(failure.message))
    };
    let mut parsed = parse(list.source().text.clone())?;
    let others = |list: &List| {
        list.entries
            .iter()
            .filter(|entry| entry.path != to && Some(&*entry.path) != from)
            .count()
    };
    let is_listed = |entry: &ListEntry| entry.path == to && entry.group == group_of(&parsed, level);
    if from.is_none_or(|from| from == to) && parsed.entries.iter().any(is_listed) {
        return Ok(list.with_source(&parsed.source.text)?);
    }
    let before = others(&parsed);
    while let Some(at) = parsed
        .entries
        .iter()
        .position(|entry| entry.path == to || Some(&*entry.path) == from)
    {
        parsed = parse(without(&parsed, at))?;
    }
    let parsed = parse(with(&parsed, to, level))?;
    if others(&parsed) != before || !parsed.entries.iter().any(|entry| entry.path == to) {
        return Err(format!(
            "{} cannot take this name; rename the file, or edit the list by hand",
            list.name
        )
        .into());
    }
    Ok(list.with_source(&parsed.source.text)?)
}

fn group_of(list: &List, level: u32) -> Group {
    match list.syntax {
        Syntax::Plain => Group::Enabled,
        Syntax::Make | Syntax::CMake => Group::Level(level),
    }
}

fn without(list: &List, entry: usize) -> Vec<u8> {
    let (text, range) = (&list.source.text, list.entries[entry].range.clone());
    let line = list.source.span(range.clone()).line_range();
    let is_alone =
        text[line.clone()].trim_with(|c| c.is_whitespace() || c == '"') == &text[range.clone()];
    let gone = match list.syntax {
        // With the backslash that leads to it.
        Syntax::Make => {
            text[..range.start]
                .trim_end_with(|c| c.is_whitespace() || c == '\\')
                .len()..range.end
        }
        Syntax::CMake if !is_alone => range,
        _ => line.start..text.len().min(line.end + 1),
    };
    [&text[..gone.start], &text[gone.end..]].concat()
}

/// After the last entry of its level that sorts before it.
fn with(list: &List, path: &Path, level: u32) -> Vec<u8> {
    let (text, name) = (&list.source.text, path.as_os_str().as_bytes());
    let insert = |at: usize, parts: &[&[u8]]| [&text[..at], &parts.concat(), &text[at..]].concat();
    let group = group_of(list, level);
    let previous = list
        .entries
        .iter()
        .rfind(|entry| entry.group == group && entry.path.as_os_str().as_bytes() < name);
    let line_of = |at: usize| list.source.span(at..at).line_range();
    if list.syntax == Syntax::Plain {
        let after_previous = previous.map(|entry| line_of(entry.range.end).end + 1);
        let before_first = list.entries.first().map(|it| line_of(it.range.start).start);
        return insert(
            after_previous.or(before_first).unwrap_or(text.len()),
            &[name, b"\n"],
        );
    }

    let is_make = list.syntax == Syntax::Make;
    let indents = list
        .entries
        .iter()
        .map(|entry| &text[line_of(entry.range.start).start..entry.range.start]);
    let indent = indents
        .into_iter()
        .find(|before| before.trim_ascii().is_empty())
        .unwrap_or(if is_make { b"\t" } else { b"  " });
    let quote: &[u8] = if !is_make && name.find_byteset(" \t()#").is_some() {
        b"\""
    } else {
        b""
    };
    let entry = [
        if is_make { &b" \\\n"[..] } else { b"\n" },
        indent,
        quote,
        name,
        quote,
    ]
    .concat();
    let opening = list
        .groups
        .iter()
        .find(|(each, _)| *each == group)
        .map(|&(_, end)| end);
    let Some(mut at) = previous.map(|previous| previous.range.end).or(opening) else {
        // Before the other blocks, since whatever reads them may follow directly.
        let at = list
            .groups
            .first()
            .map_or(0, |&(_, end)| line_of(end).start);
        let (open, close) = if is_make {
            (format!("REG{level}_TESTS ="), "\n\n")
        } else {
            (format!("set(regress_{level}_tests"), "\n)\n\n")
        };
        return insert(at, &[open.as_bytes(), &entry, close.as_bytes()]);
    };
    at += usize::from(text.get(at) == Some(&b'"'));
    // A comment stays with the entry that it follows.
    let rest = &text[at..line_of(at).end];
    insert(
        if !is_make && rest.trim_ascii().starts_with(b"#") {
            at + rest.len()
        } else {
            at
        },
        &[&entry],
    )
}
