//! What a test says about itself. Each reader adds what it finds.

use std::collections::HashSet;
use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use super::keys::RecipeKeys;
use super::rule_keys::Stage;
use crate::exec::Exit;
use crate::keys::switched_on;
use crate::plan::{ExpectedExit, ExpectedMessage, LinePattern, Reader};
use crate::text::Span;

#[derive(Default)]
pub struct Stated {
    pub timeout: Option<Duration>,
    pub disabled_testers: HashSet<String>,
    /// Each is a run of its own.
    pub command_lines: Vec<(Vec<OsString>, Option<Span>)>,
    /// More arguments for the program under test, in every run.
    pub args: Vec<OsString>,
    /// Arguments for the program that `compile` has made.
    pub program_args: Vec<OsString>,
    /// What `compile` must do, when the test speaks of that.
    pub compiler: Option<CompilerResult>,
    /// Commands that take the place of the suite's.
    pub compile: Option<String>,
    pub run: Option<String>,
    pub stdin: Option<Vec<u8>>,
    pub messages: Vec<ExpectedMessage>,
    /// For the command that prints the messages.
    pub exit_with_messages: Option<ExpectedExit>,
    pub exit: Option<ExpectedExit>,
    /// For standard output and standard error.
    pub streams: [StatedStream; 2],
}

pub struct CompilerResult {
    pub exit: ExpectedExit,
    pub patterns: Arc<[LinePattern]>,
}

#[derive(Default)]
pub struct StatedStream {
    pub lines: Vec<StatedLine>,
    pub scrubber: Option<Span>,
    /// A rule of the suite can describe it, so it is judged even when it has no line.
    pub has_rule: bool,
}

#[derive(Clone)]
pub struct StatedLine {
    pub text: Vec<u8>,
    pub span: Span,
    pub reader: Reader,
}

impl Stated {
    /// `compile` and `run`. A test that the compiler must reject is not run.
    pub fn commands<'a>(&'a self, keys: &'a RecipeKeys) -> (Option<&'a str>, Option<&'a str>) {
        let command = |own: &'a Option<String>, configured| {
            switched_on(if own.is_some() { own } else { configured })
        };
        let compile = command(&self.compile, &keys.compile);
        let must_be_rejected = compile.is_some()
            && self
                .compiler_exit(keys)
                .is_some_and(|exit| !exit.rule.accepts(Exit::SUCCESS));
        (
            compile,
            command(&self.run, &keys.run).filter(|_| !must_be_rejected),
        )
    }

    /// How the test says that `compile` must exit, where the suite has that command.
    pub fn compiler_exit(&self, keys: &RecipeKeys) -> Option<&ExpectedExit> {
        let has_messages = keys
            .messages
            .as_ref()
            .is_some_and(|messages| messages.of == Stage::Compile);
        self.exit_with_messages
            .as_ref()
            .filter(|_| has_messages)
            .or(self.compiler.as_ref().map(|compiler| &compiler.exit))
    }
}
