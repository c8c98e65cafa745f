//! The parts of a parsed command.

use std::ffi::OsString;

use super::prefixes::Change;

/// How a pipeline depends on the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    Always,
    And,
    Or,
}

#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    pub negated: bool,
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    pub assignments: Vec<Change>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub text: OsString,
    /// Where `*` and `?` stand outside quotes.
    pub wildcards: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Redirect {
    Read(Word),
    Write {
        fd: usize,
        file: Word,
        append: bool,
    },
    /// `fd` becomes a copy of `of`. Both are 1 or 2.
    Copy {
        fd: usize,
        of: usize,
    },
}

impl Pipeline {
    pub fn of_words(words: &[OsString]) -> Pipeline {
        let command = Command {
            words: words.iter().map(Word::plain).collect(),
            ..Command::default()
        };
        Pipeline {
            negated: false,
            commands: vec![command],
        }
    }
}

impl Command {
    /// Whether its standard error goes to a file.
    pub fn saves_errors(&self) -> bool {
        let mut is_file = [false; 2];
        for redirect in &self.redirects {
            match *redirect {
                Redirect::Read(_) => {}
                Redirect::Write { fd, .. } => is_file[fd - 1] = true,
                Redirect::Copy { fd, of } => is_file[fd - 1] = is_file[of - 1],
            }
        }
        is_file[1]
    }
}

impl Word {
    pub fn plain(text: impl Into<OsString>) -> Word {
        Word {
            text: text.into(),
            wildcards: Vec::new(),
        }
    }
}
