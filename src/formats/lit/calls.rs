//! What a script's FileCheck calls ask for.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

use crate::command::{Outlined, Script, outline};
use crate::filecheck::Options;

/// The options of a command that is a call of FileCheck.
pub fn check_call(words: &[OsString]) -> Option<Options> {
    is_file_check(words.first()?).then(|| Options::parse(&words[1..]).ok())?
}

fn is_file_check(word: &OsString) -> bool {
    Path::new(word)
        .file_name()
        .is_some_and(|name| name.as_bytes().starts_with(b"FileCheck"))
        || is_port(word)
}

/// Some projects use the port of FileCheck to Python, which spells its name in lower case.
pub fn is_port(word: &OsString) -> bool {
    Path::new(word).ends_with("filecheck")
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
            let mut calls: Vec<Options> = line
                .commands()
                .filter_map(|command| check_call(&command.invocation()))
                .collect();
            if calls.is_empty() {
                calls = self.indirect_calls(&line.text);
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

    /// For a line that bash runs, or that hands FileCheck to another program or shell.
    fn indirect_calls(&mut self, text: &[u8]) -> Vec<Options> {
        let mut calls = Vec::new();
        for Outlined {
            words, plain_words, ..
        } in outline(text)
        {
            for (at, word) in words.iter().enumerate() {
                let call = if ["FileCheck ", "filecheck "]
                    .iter()
                    .any(|name| word.as_bytes().contains_str(name))
                {
                    // Each round takes off a layer of quotes, so this ends.
                    if at < plain_words && word.len() < text.len() {
                        calls.extend(self.indirect_calls(word.as_bytes()));
                        continue;
                    }
                    None
                } else if (Path::new(word).ends_with("FileCheck") || is_port(word))
                    && at + 1 < words.len()
                {
                    check_call(&words[at..]).filter(|_| plain_words == words.len())
                } else {
                    continue;
                };
                self.has_unreadable_call |= call.is_none();
                calls.extend(call);
            }
        }
        calls
    }
}
