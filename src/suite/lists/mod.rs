//! The files that enable tests: `Makefile.tests`, `CMakeLists.txt`, or one path a line.

mod cmake;
mod group;
mod make;
mod variables;

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
pub use group::Group;
use variables::{Assignment, Variables};

use crate::command;
use crate::paths::{normalized, parent};
use crate::text::{Problem, Source};

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Make,
    CMake,
    Plain,
}

pub struct List {
    pub source: Arc<Source>,
    pub syntax: Syntax,
    pub entries: Vec<ListEntry>,
    /// Each group, with where its opening words end.
    pub groups: Vec<(Group, usize)>,
}

pub struct ListEntry {
    /// From the suite's root.
    pub path: PathBuf,
    pub group: Group,
    /// Where the path stands.
    pub range: Range<usize>,
    /// What follows the path in a plain list.
    pub args: Vec<OsString>,
}

/// The first of `names` in `folder` that puts tests into levels. One that is broken is an error,
/// since going on without it would run the tests that it disables.
pub fn find_list(folder: &Path, names: &[String]) -> Result<Option<List>, Problem> {
    for name in names.iter().filter(|name| folder.join(name).is_file()) {
        let list = List::parse(Source::read(&folder.join(name), name)?)?;
        if list.groups.iter().any(|(group, _)| group.level().is_some()) {
            return Ok(Some(list));
        }
    }
    Ok(None)
}

impl Syntax {
    fn of(file: &Path) -> Syntax {
        let name = file
            .file_name()
            .unwrap_or_default()
            .as_bytes()
            .to_ascii_lowercase();
        match name.rsplit_str(".").next() {
            _ if name == b"cmakelists.txt" => Syntax::CMake,
            _ if name.starts_with(b"makefile") => Syntax::Make,
            Some(b"cmake") => Syntax::CMake,
            Some(b"mk" | b"am") => Syntax::Make,
            _ => Syntax::Plain,
        }
    }
}

impl List {
    pub fn parse(source: Arc<Source>) -> Result<List, Problem> {
        source.refuse_bare_carriage_returns()?;
        let mut list = List {
            source: Arc::clone(&source),
            syntax: Syntax::of(&source.path),
            entries: Vec::new(),
            groups: Vec::new(),
        };
        match list.syntax {
            Syntax::Make => list.take(make::assignments(&source))?,
            Syntax::CMake => list.take(cmake::assignments(&source)?)?,
            Syntax::Plain => {
                let paths = source.lines().map(uncommented);
                for line in paths.filter(|line| !line.is_empty()) {
                    let (path, args) = split_off_args(line, parent(&source.path));
                    let args = command::split(args).ok_or_else(|| {
                        source
                            .span_of(args)
                            .problem("a quote is never closed; add the closing quote")
                    })?;
                    list.add(path, Group::Enabled, path, args);
                }
            }
        }
        Ok(list)
    }

    fn add(&mut self, written_path: &[u8], group: Group, word: &[u8], args: Vec<OsString>) {
        let path = normalized(Path::new(OsStr::from_bytes(written_path)));
        let range = self.source.span_of(word).range;
        self.entries.push(ListEntry {
            path,
            group,
            range,
            args,
        });
    }

    fn take(&mut self, assignments: Vec<Assignment>) -> Result<(), Problem> {
        let mut variables = Variables::default();
        for assignment in assignments {
            let Some(group) = Group::named(assignment.name) else {
                variables.assign(&assignment);
                continue;
            };
            self.groups
                .push((group, self.source.span_of(assignment.opening).range.end));
            // Its tests are entered here, so where its name is used later it adds nothing.
            variables.clear(assignment.name);
            for word in assignment.words {
                match variables.expand(word) {
                    Ok(paths) => {
                        for path in paths.split_str("\n").filter(|path| !path.is_empty()) {
                            self.add(path, group, word, Vec::new());
                        }
                    }
                    Err(_) if group == Group::Disabled => {}
                    Err(problem) => return Err(self.source.span_of(word).problem(problem)),
                }
            }
        }
        Ok(())
    }
}

/// A path may hold blanks too. So the first word is the path only if the whole line names no file,
/// and that word has an extension or is followed by an option.
fn split_off_args<'a>(line: &'a [u8], folder: &Path) -> (&'a [u8], &'a [u8]) {
    let (first, rest) = line.split_at(line.find_byteset(" \t").unwrap_or(line.len()));
    let looks_like_path = Path::new(OsStr::from_bytes(first)).extension().is_some()
        || rest.trim_ascii().starts_with(b"-");
    match !rest.is_empty() && looks_like_path && !folder.join(OsStr::from_bytes(line)).exists() {
        true => (first, rest),
        false => line.split_at(line.len()),
    }
}

/// A line of a plain list. A `#` inside a word is part of the path.
fn uncommented(line: &[u8]) -> &[u8] {
    let starts_word = |&at: &usize| at == 0 || line[at - 1].is_ascii_whitespace();
    let end = line.find_iter("#").find(starts_word).unwrap_or(line.len());
    line[..end].trim_ascii()
}
