//! Adding and removing the entries of a test list, in that list's own style.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use itertools::{Either, Itertools};

use crate::formats::Refusal;
use crate::suite::{Group, List, ListEntry, Syntax, Test};
use crate::text::{Edit, Snapshot, Source, Splice, spliced};

/// A test to list at its level, in place of its old entry.
pub struct Relisting<'a> {
    pub old_path: Option<&'a Path>,
    pub test: &'a Test,
}

pub fn relisted(file: &Snapshot, relistings: &[&Relisting]) -> Result<Edit, Refusal> {
    let list = List::parse(file.source()).map_err(|problem| problem.message)?;
    let entries = list.entries.iter();
    let listed = entries.map(|it| (&*it.path, it.group)).into_group_map();
    let is_done = |Relisting { old_path, test }: &Relisting| {
        let groups = listed.get(&*test.relative);
        old_path.is_none_or(|old| old == test.relative)
            && groups.is_some_and(|groups| groups.contains(&group_of(&list, test.level)))
    };
    let due = relistings.iter().filter(|it| !is_done(it));
    // A line of a plain list has no level, and may give arguments, so only its path changes.
    let (renamed, due): (HashMap<&Path, &Path>, Vec<&Relisting>) = due.partition_map(|it| match it
        .old_path
        .filter(|old| list.syntax == Syntax::Plain && listed.contains_key(old))
    {
        Some(old) => Either::Left((old, &*it.test.relative)),
        None => Either::Right(*it),
    });
    let new = due.iter().map(|it| (it.test.level, &*it.test.relative));
    let old = due.iter().filter_map(|it| it.old_path);
    let gone: HashSet<&Path> = old.chain(new.clone().map(|(_, path)| path)).collect();

    let (mut splices, mut kept) = (Vec::new(), Vec::new());
    for entry in &list.entries {
        if gone.contains(&*entry.path) {
            splices.push((extent(&list, entry), Vec::new()));
        } else if let Some(&path) = renamed.get(&*entry.path) {
            splices.push((entry.range.clone(), name(path).to_vec()));
            kept.push(path);
        } else {
            kept.push(&entry.path);
        }
    }
    let shorter = parse_like(&list, spliced(&list.source.text, splices))?;
    let result = parse_like(&list, with(&shorter, new.clone().collect()))?;
    let wanted = kept.into_iter().chain(new.map(|it| it.1));
    let actual = result.entries.iter().map(|it| &*it.path);
    if wanted.counts() != actual.counts() {
        let name = &file.name;
        return Err(format!("{name} cannot be updated safely; edit the list by hand").into());
    }
    Ok(file.with_source(&result.source.text)?)
}

/// Refuses a name that a list of this kind would read as something else.
pub fn refuse_unlistable(list: &List, path: &Path) -> Result<(), Refusal> {
    let alone = with(&parse_like(list, Vec::new())?, vec![(0, path)]);
    match parse_like(list, alone).as_ref().map(|it| &it.entries[..]) {
        Ok([entry]) if entry.path == path => Ok(()),
        _ => Err(format!(
            "{} would read this file's name as something else; rename the file",
            list.source.name
        )
        .into()),
    }
}

fn parse_like(list: &List, text: Vec<u8>) -> Result<List, Refusal> {
    let source = Source::new(&list.source.path, &list.source.name, text);
    Ok(List::parse(source).map_err(|problem| problem.message)?)
}

fn group_of(list: &List, level: u32) -> Group {
    match list.syntax {
        Syntax::Plain => Group::Enabled,
        Syntax::Make | Syntax::CMake => Group::Level(level),
    }
}

fn name(path: &Path) -> &[u8] {
    path.as_os_str().as_bytes()
}

fn line_at(list: &List, at: usize) -> Range<usize> {
    list.source.span(at..at).line_range()
}

/// What goes when an entry is removed.
fn extent(list: &List, entry: &ListEntry) -> Range<usize> {
    let (text, range) = (&list.source.text, entry.range.clone());
    let line = line_at(list, range.start);
    let is_alone =
        text[line.clone()].trim_with(|c| c.is_whitespace() || c == '"') == &text[range.clone()];
    match list.syntax {
        // With the backslash that leads to it.
        Syntax::Make => {
            let before = text[..range.start].trim_end_with(|c| c.is_whitespace() || c == '\\');
            before.len()..range.end
        }
        Syntax::CMake if !is_alone => range,
        _ => line.start..text.len().min(line.end + 1),
    }
}

/// Each path goes after the last entry of its level that sorts before it.
fn with(list: &List, new: Vec<(u32, &Path)>) -> Vec<u8> {
    let (style, mut splices) = (Style::of(list), Vec::<Splice>::new());
    let mut insert = |at: usize, text: Vec<u8>| splices.push((at..at, text));
    let level_in_list = |level| {
        if list.syntax == Syntax::Plain {
            0
        } else {
            level
        }
    };
    let new = new
        .iter()
        .map(|&(level, path)| (level_in_list(level), name(path)));
    for (level, names) in new.sorted().into_group_map().into_iter().sorted() {
        let group = group_of(list, level);
        let opening = list.groups.iter().find(|(each, _)| *each == group);
        if opening.is_none() && list.syntax != Syntax::Plain {
            // Before the other blocks, since whatever reads them may follow directly.
            let first = list.groups.first();
            let at = first.map_or(0, |&(_, end)| line_at(list, end).start);
            insert(at, style.block(level, &names));
            continue;
        }
        let own = list.entries.iter().filter(|entry| entry.group == group);
        let mut own = own.sorted_by_key(|entry| name(&entry.path)).peekable();
        let mut previous_end = None;
        for new in names {
            while let Some(entry) = own.next_if(|entry| name(&entry.path) < new) {
                previous_end = previous_end.max(Some(entry.range.end));
            }
            let after = previous_end.or(opening.map(|&(_, end)| end));
            insert(place(list, after), style.entry(new));
        }
    }
    spliced(&list.source.text, splices)
}

/// Where an entry goes that follows the word which ends at `after`, or else comes first.
fn place(list: &List, after: Option<usize>) -> usize {
    let text = &list.source.text;
    let Some(mut at) = after else {
        let first = list.entries.first();
        return first.map_or(text.len(), |it| line_at(list, it.range.start).start);
    };
    let line_end = line_at(list, at).end;
    at += usize::from(text.get(at) == Some(&b'"'));
    match list.syntax {
        Syntax::Plain => line_end + 1,
        // A comment stays with the entry that it follows.
        Syntax::CMake if text[at..line_end].trim_ascii().starts_with(b"#") => line_end,
        _ => at,
    }
}

struct Style<'a> {
    syntax: Syntax,
    indent: Option<&'a [u8]>,
}

impl Style<'_> {
    fn of(list: &List) -> Style<'_> {
        let starts = list.entries.iter().map(|entry| entry.range.start);
        let mut indents = starts.map(|at| &list.source.text[line_at(list, at).start..at]);
        Style {
            syntax: list.syntax,
            indent: indents.find(|before| before.trim_ascii().is_empty()),
        }
    }

    fn entry(&self, name: &[u8]) -> Vec<u8> {
        let indent = |usual: &'static [u8]| self.indent.unwrap_or(usual);
        match self.syntax {
            Syntax::Plain => [name, b"\n"].concat(),
            Syntax::Make => [b" \\\n", indent(b"\t"), name].concat(),
            Syntax::CMake if name.find_byteset(" \t()#").is_some() => {
                [b"\n", indent(b"  "), b"\"", name, b"\""].concat()
            }
            Syntax::CMake => [b"\n", indent(b"  "), name].concat(),
        }
    }

    fn block(&self, level: u32, names: &[&[u8]]) -> Vec<u8> {
        let (open, close) = match self.syntax {
            Syntax::Make => (format!("REG{level}_TESTS ="), "\n\n"),
            _ => (format!("set(regress_{level}_tests"), "\n)\n\n"),
        };
        let entries = names.iter().flat_map(|name| self.entry(name));
        open.bytes().chain(entries).chain(close.bytes()).collect()
    }
}
