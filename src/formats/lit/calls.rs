//! What a script's FileCheck calls ask for.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

use crate::filecheck::Options;
use crate::shell::{self, Command, Line, Script};

/// The options of a command that is a call of FileCheck.
pub fn check_call(command: &Command) -> Option<Options> {
    let words = command.invocation();
    let name = Path::new(words.first()?).file_name()?.as_bytes();
    name.starts_with(b"FileCheck")
        .then(|| Options::parse(&words[1..]).ok())?
}

/// The prefixes with which a script reads one file's checks.
#[derive(Default)]
pub struct CheckPrefixes {
    pub checks: Vec<String>,
    pub comments: Vec<String>,
    /// A call reads some other file, which may be a copy or a part of this one, or could not be
    /// read at all. Its prefixes are then here.
    pub elsewhere: Vec<String>,
    pub has_unreadable_call: bool,
}

impl CheckPrefixes {
    pub fn add(&mut self, script: &Script, file: &Path) {
        for line in &script.lines {
            let mut calls: Vec<Options> = line.commands().filter_map(check_call).collect();
            if calls.is_empty() {
                calls = self.calls_in_text(line);
            }
            for Options {
                check_file,
                check_prefixes,
                comment_prefixes,
                ..
            } in calls
            {
                let is_own =
                    check_file.is_some_and(|checks| checks.file_name() == file.file_name());
                let prefixes = if is_own {
                    &mut self.checks
                } else {
                    &mut self.elsewhere
                };
                prefixes.extend(check_prefixes);
                self.comments.extend(comment_prefixes);
            }
        }
        for list in [&mut self.checks, &mut self.comments, &mut self.elsewhere] {
            list.sort_unstable();
            list.dedup();
        }
    }

    /// For a line that bash reads, or that hands a command to another shell.
    fn calls_in_text(&mut self, line: &Line) -> Vec<Options> {
        let parse = |after: &[u8]| {
            let args = &after[..after.find_byteset("|;&<>)`").unwrap_or(after.len())];
            let words: Vec<OsString> = shell::split(args)
                .or_else(|| shell::split(&args.replace("'", "").replace("\"", "")))?;
            Options::parse(&words)
                .ok()
                .filter(|_| !args.contains(&b'$'))
        };
        let calls: Vec<Option<Options>> = line
            .text
            .split_str("FileCheck ")
            .skip(1)
            .map(parse)
            .collect();
        self.has_unreadable_call |= calls.iter().any(Option::is_none);
        calls.into_iter().flatten().collect()
    }
}
