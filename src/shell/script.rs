//! Commands as data.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::{builtins, parse};
use crate::environment::Change;
use crate::text::Span;

/// Lines that run in order until one fails, and share a folder and an environment.
#[derive(Clone, Debug)]
pub struct Script {
    pub lines: Vec<Line>,
    pub pipefail: bool,
    /// Whether `FileCheck`, `not` and `count` are ours.
    pub builtins: bool,
    /// What runs bash, when the script needs bash and so cannot be wrapped command by command.
    pub bash_wrapper: Vec<OsString>,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// As bash would take it.
    pub text: Vec<u8>,
    pub span: Option<Span>,
    /// `None` when only bash can run it.
    pub(super) list: Option<Vec<(Joint, Pipeline)>>,
}

/// How a pipeline depends on the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Joint {
    Always,
    And,
    Or,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pipeline {
    pub negated: bool,
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    pub(super) assignments: Vec<Change>,
    pub(super) words: Vec<Word>,
    pub(super) redirects: Vec<Redirect>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Word {
    pub text: OsString,
    /// Where `*` and `?` stand outside quotes.
    pub wildcards: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Redirect {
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

impl Word {
    pub fn plain(text: &OsString) -> Word {
        Word {
            text: text.clone(),
            wildcards: Vec::new(),
        }
    }
}

impl Line {
    pub fn parse(text: Vec<u8>, span: Option<Span>) -> Line {
        Line {
            list: parse::parse(&text),
            text,
            span,
        }
    }

    /// One command whose words need no reading.
    pub fn of_words(words: &[OsString], span: Option<Span>) -> Line {
        let command = Command {
            words: words.iter().map(Word::plain).collect(),
            ..Command::default()
        };
        let pipeline = Pipeline {
            negated: false,
            commands: vec![command],
        };
        Line {
            text: super::join(words).into(),
            span,
            list: Some(vec![(Joint::Always, pipeline)]),
        }
    }

    /// Whether it holds nothing but blanks or a comment.
    pub fn is_empty(&self) -> bool {
        self.list.as_ref().is_some_and(Vec::is_empty)
    }

    /// Every command of the line. There are none when only bash can read it.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.list
            .iter()
            .flatten()
            .flat_map(|(_, pipeline)| &pipeline.commands)
    }

    /// This line with its last command left out, and what that command would have read written to
    /// `file`. `named_input` is a file that the command reads in place of its standard input.
    pub fn saving_last_input(&self, named_input: Option<&Path>, file: &Path) -> Option<Line> {
        let mut list = self.list.clone()?;
        let commands = &mut list.last_mut()?.1.commands;
        let mut last = commands.pop()?;
        let save = Redirect::Write {
            fd: 1,
            file: Word::plain(&file.into()),
            append: false,
        };
        last.redirects
            .retain(|redirect| matches!(redirect, Redirect::Read(_)));
        match commands
            .last_mut()
            .filter(|_| named_input.is_none() && last.redirects.is_empty())
        {
            // First, so that a `2>&1` after it follows it into the file as it did into the pipe.
            Some(writer) => writer.redirects.insert(0, save),
            None => {
                last.words = ["cat".as_ref()]
                    .into_iter()
                    .chain(named_input)
                    .map(|word| Word::plain(&word.into()))
                    .collect();
                last.redirects.push(save);
                commands.push(last);
            }
        }
        let mut line = Line {
            text: Vec::new(),
            span: self.span.clone(),
            list: Some(list),
        };
        line.text = line.to_string().into();
        Some(line)
    }
}

impl Command {
    /// The program and its arguments, without `not` and `env` in front.
    pub fn invocation(&self) -> Vec<OsString> {
        self.words[self.prefixes(true).words..]
            .iter()
            .map(|word| word.text.clone())
            .collect()
    }

    /// Whether `not` stands in front of the program.
    pub fn is_inverted(&self) -> bool {
        !self.prefixes(true).inversions.is_empty()
    }
}

impl Script {
    pub fn new(lines: Vec<Line>) -> Script {
        Script {
            lines,
            pipefail: true,
            builtins: true,
            bash_wrapper: Vec::new(),
        }
    }

    /// `cd` and `export` last from line to line, so one line that needs bash takes all with it.
    pub fn needs_bash(&self) -> bool {
        self.lines.iter().any(|line| line.list.is_none())
    }

    /// Puts `wrapper` before each program that is under test.
    pub fn wrap(&mut self, wrapper: &[OsString], is_under_test: impl Fn(&[u8]) -> bool) {
        if wrapper.is_empty() {
            return;
        }
        if self.needs_bash() {
            self.bash_wrapper = wrapper.to_vec();
            return;
        }
        let pipelines = self
            .lines
            .iter_mut()
            .flat_map(|line| line.list.iter_mut().flatten());
        for command in pipelines.flat_map(|(_, pipeline)| &mut pipeline.commands) {
            let at = command.prefixes(self.builtins).words;
            let Some(program) = command.words.get(at).map(|word| &word.text) else {
                continue;
            };
            if !builtins::is_builtin(program, self.builtins) && is_under_test(program.as_bytes()) {
                command
                    .words
                    .splice(at..at, wrapper.iter().map(Word::plain));
            }
        }
    }
}
