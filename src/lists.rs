//! The files that enable tests: `Makefile.tests`, `CMakeLists.txt`, or one path a line.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

use crate::limits::COMMAND_BYTES;
use crate::outcome::Failure;
use crate::text::Source;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Make,
    CMake,
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Level(u32),
    /// Enabled by a plain list, which gives no level.
    Enabled,
    /// Kept in the tree on purpose, and never run.
    Disabled,
}

pub struct List {
    pub source: Arc<Source>,
    pub syntax: Syntax,
    pub entries: Vec<Entry>,
    /// Each group, with where its opening words end.
    pub groups: Vec<(Group, usize)>,
}

pub struct Entry {
    /// From the suite's root.
    pub path: PathBuf,
    pub group: Group,
    pub range: Range<usize>,
}

/// The first of `names` in `folder` that puts tests into levels.
pub fn find(folder: &Path, names: &[String]) -> Option<List> {
    let lists = names
        .iter()
        .filter_map(|name| List::parse(Source::read(&folder.join(name), name).ok()?).ok());
    lists.into_iter().find(|list| {
        list.groups
            .iter()
            .any(|(group, _)| matches!(group, Group::Level(_)))
    })
}

impl List {
    pub fn parse(source: Arc<Source>) -> Result<List, Failure> {
        source.refuse_bare_carriage_returns()?;
        let name = source.path.file_name().unwrap_or_default().as_bytes();
        let syntax = if name == b"CMakeLists.txt" || name.ends_with(b".cmake") {
            Syntax::CMake
        } else if name.starts_with(b"Makefile") || name.ends_with(b".mk") || name.ends_with(b".am")
        {
            Syntax::Make
        } else {
            Syntax::Plain
        };
        let mut list = List {
            source: Arc::clone(&source),
            syntax,
            entries: Vec::new(),
            groups: Vec::new(),
        };
        match syntax {
            Syntax::Make => list.take(make_assignments(&source))?,
            Syntax::CMake => list.take(cmake_assignments(&source))?,
            Syntax::Plain => {
                let lines = source.lines().map(|line| line.text.trim_ascii());
                for path in lines.filter(|line| !line.is_empty() && !line.starts_with(b"#")) {
                    let uncommented = path.split_str(" #").next().unwrap_or(path).trim_ascii();
                    list.add(uncommented, Group::Enabled, uncommented);
                }
            }
        }
        Ok(list)
    }

    fn add(&mut self, path: &[u8], group: Group, written: &[u8]) {
        let components = Path::new(OsStr::from_bytes(path)).components();
        let path = components
            .filter(|part| *part != Component::CurDir)
            .collect();
        self.entries.push(Entry {
            path,
            group,
            range: self.source.span_of(written).range,
        });
    }

    fn take(&mut self, assignments: Vec<Assignment>) -> Result<(), Failure> {
        let mut variables: HashMap<&[u8], Vec<u8>> = HashMap::new();
        for Assignment {
            name,
            opening,
            appends,
            words,
        } in assignments
        {
            let group = group_named(name);
            let mut value = variables
                .get(name)
                .filter(|_| appends)
                .cloned()
                .unwrap_or_default();
            self.groups
                .extend(group.map(|group| (group, self.source.span_of(opening).range.end)));
            for word in words {
                let expanded = match (expand(word, name, &variables), group) {
                    (Ok(expanded), _) => expanded,
                    (Err(problem), Some(Group::Level(_))) => {
                        return Err(self.source.span_of(word).failure(problem));
                    }
                    (Err(_), _) => continue,
                };
                match group {
                    Some(group) => expanded
                        .split_str("\n")
                        .filter(|path| !path.is_empty())
                        .for_each(|path| self.add(path, group, word)),
                    None if value.is_empty() => value = expanded,
                    None => value.extend([b"\n", &expanded[..]].concat()),
                }
            }
            variables.insert(name, value);
        }
        Ok(())
    }
}

struct Assignment<'a> {
    name: &'a [u8],
    /// The text that the values follow.
    opening: &'a [u8],
    appends: bool,
    words: Vec<&'a [u8]>,
}

fn group_named(variable: &[u8]) -> Option<Group> {
    let name = variable.to_str().ok()?.to_lowercase();
    let level = name.strip_prefix("regress_").or(name.strip_prefix("reg"));
    let level = level.and_then(|rest| rest.strip_suffix("_tests")?.parse().ok());
    level
        .map(Group::Level)
        .or(name.contains("disabled").then_some(Group::Disabled))
}

/// Replaces `$(name)` and `${name}`. A value's words are kept one a line.
fn expand(
    mut word: &[u8],
    assigned: &[u8],
    variables: &HashMap<&[u8], Vec<u8>>,
) -> Result<Vec<u8>, String> {
    let mut expanded = Vec::new();
    while let Some(at) = word.find("$(").into_iter().chain(word.find("${")).min() {
        let length = word[at..]
            .find_byteset(")}")
            .ok_or("this variable's name is never closed")?;
        let name = &word[at + 2..at + length];
        let value = variables
            .get(name)
            .map(Vec::as_slice)
            .or((name == assigned).then_some(&[]));
        let value = value
            .ok_or_else(|| format!("the variable `{}` is not set in this file", name.as_bstr()))?;
        expanded.extend([&word[..at], value].concat());
        word = &word[at + length + 1..];
        if expanded.len() > 16 * COMMAND_BYTES {
            return Err(format!(
                "this expands past the limit of {} bytes",
                16 * COMMAND_BYTES
            ));
        }
    }
    Ok([&expanded, word].concat())
}

fn make_assignments(source: &Source) -> Vec<Assignment<'_>> {
    let (mut assignments, mut continues) = (Vec::<Assignment>::new(), false);
    for line in source.lines() {
        let text = line.text.trim_ascii_end();
        let (was_continued, code) = (continues, text.split_str("#").next().unwrap_or(text));
        let mut values = code.strip_suffix(b"\\").unwrap_or(code);
        continues = text.ends_with(b"\\");
        if !was_continued {
            let Some((name, rest)) = values.split_once_str("=") else {
                continues = false;
                continue;
            };
            let (opening, appends) = (&values[..=name.len()], name.ends_with(b"+"));
            let name = name.trim_end_with(|c| "+:?".contains(c)).trim_ascii();
            assignments.push(Assignment {
                name,
                opening,
                appends,
                words: Vec::new(),
            });
            values = rest;
        }
        assignments
            .last_mut()
            .into_iter()
            .for_each(|last| last.words.extend(values.fields()));
    }
    assignments
}

fn cmake_assignments(source: &Source) -> Vec<Assignment<'_>> {
    let (mut assignments, mut rest) = (Vec::new(), &source.text[..]);
    let (mut command, mut args, mut depth): (&[u8], Vec<&[u8]>, usize) = (b"", Vec::new(), 0);
    while let Some((token, after)) = cmake_token(rest) {
        rest = after;
        match token {
            b"(" => depth += 1,
            b")" if depth == 1 => {
                let appends =
                    command.eq_ignore_ascii_case(b"list") && args.first() == Some(&&b"APPEND"[..]);
                let (all, is_set) = (
                    std::mem::take(&mut args),
                    command.eq_ignore_ascii_case(b"set"),
                );
                if let Some([name, words @ ..]) = all
                    .get(usize::from(appends)..)
                    .filter(|_| is_set || appends)
                {
                    assignments.push(Assignment {
                        name,
                        opening: name,
                        appends,
                        words: words.to_vec(),
                    });
                }
                depth = 0;
            }
            b")" => depth = depth.saturating_sub(1),
            _ if depth == 0 => command = token,
            _ => args.push(
                token
                    .strip_prefix(b"\"")
                    .and_then(|t| t.strip_suffix(b"\""))
                    .unwrap_or(token),
            ),
        }
    }
    assignments
}

/// The next word, quoted word or parenthesis, and the text after it.
fn cmake_token(mut text: &[u8]) -> Option<(&[u8], &[u8])> {
    loop {
        text = text.trim_ascii_start();
        let comment_end = match text {
            [b'#', b'[', b'[', ..] => "]]",
            [b'#', ..] => "\n",
            _ => break,
        };
        text = text.split_once_str(comment_end)?.1;
    }
    let length = match text.first()? {
        b'(' | b')' => 1,
        b'"' => 1 + (1..text.len()).find(|&at| text[at] == b'"' && text[at - 1] != b'\\')?,
        _ => text
            .find_byteset(b" \t\r\n()#")
            .unwrap_or(text.len())
            .max(1),
    };
    Some(text.split_at(length))
}
