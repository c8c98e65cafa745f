//! Scripts and their lines.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::parse;
use super::syntax::{Command, Joint, Pipeline, Redirect, Word};
use crate::text::Span;

/// Lines that run in order until one fails, and share a folder and an environment.
#[derive(Clone, Debug)]
pub struct Script {
    pub lines: Vec<Line>,
    pub pipefail: bool,
    /// Whether `FileCheck`, `not` and `count` are ours.
    pub builtins: bool,
    /// The lines are for lit's own shell, which has its own globs, `mkdir` and `not`.
    pub lit_shell: bool,
    /// What runs bash, when the script needs bash and so cannot be wrapped command by command.
    pub bash_wrapper: Vec<OsString>,
    /// For a suite's own command: how many commands only prepare for the program under test. When
    /// one of them fails, that is never the failure that the test wants.
    pub preparations: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// As bash would take it.
    pub text: Vec<u8>,
    pub span: Option<Span>,
    /// `None` when only bash can run it.
    pub list: Option<Vec<(Joint, Pipeline)>>,
}

impl Line {
    pub fn parse(text: Vec<u8>, span: Option<Span>) -> Line {
        Line::parse_for(false, text, span)
    }

    pub fn parse_for(lit_shell: bool, text: Vec<u8>, span: Option<Span>) -> Line {
        Line {
            list: parse::parse(&text, lit_shell),
            text,
            span,
        }
    }

    /// One command whose words need no reading.
    pub fn of_words(words: &[OsString], span: Option<Span>) -> Line {
        Line {
            text: super::join(words).into(),
            span,
            list: Some(vec![(Joint::Always, Pipeline::of_words(words))]),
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
            file: Word::plain(file),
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
                    .map(Word::plain)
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

impl Script {
    pub fn new(lines: Vec<Line>) -> Script {
        Script {
            lines,
            pipefail: true,
            builtins: true,
            lit_shell: false,
            bash_wrapper: Vec::new(),
            preparations: None,
        }
    }

    /// `cd` and `export` last from line to line, so one line that needs bash takes all with it.
    pub fn needs_bash(&self) -> bool {
        self.lines.iter().any(|line| line.list.is_none())
    }

    /// lit's shell applies `not` itself, whatever program has that name.
    pub fn not_is_ours(&self) -> bool {
        self.builtins || self.lit_shell
    }

    /// Puts `wrapper` before each program that is under test, and says whether there was one.
    pub fn wrap(&mut self, wrapper: &[OsString], is_under_test: impl Fn(&OsStr) -> bool) -> bool {
        if wrapper.is_empty() || self.needs_bash() {
            self.bash_wrapper = wrapper.to_vec();
            return false;
        }
        let (mut is_wrapped, not_is_ours) = (false, self.not_is_ours());
        let pipelines = self
            .lines
            .iter_mut()
            .flat_map(|line| line.list.iter_mut().flatten());
        for command in pipelines.flat_map(|(_, pipeline)| &mut pipeline.commands) {
            let at = command.prefixes(not_is_ours).words;
            if command
                .words
                .get(at)
                .is_some_and(|word| is_under_test(&word.text))
            {
                command
                    .words
                    .splice(at..at, wrapper.iter().map(Word::plain));
                is_wrapped = true;
            }
        }
        is_wrapped
    }
}
