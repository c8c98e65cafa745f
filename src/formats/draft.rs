//! One run while a format is writing it: its placeholders, and the commands made with them.

use std::cell::Cell;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Subject, programs, substitute};
use crate::config::Tester;
use crate::outcome::Failure;
use crate::paths::{anchored, suffixed};
use crate::plan::{ExitRule, Run, Step};
use crate::shell::{self, Dialect, Line, Script};
use crate::text::Span;

pub struct Draft<'a> {
    pub subject: &'a Subject<'a>,
    pub tester: &'a Tester,
    scratch: PathBuf,
    uses_scratch: Cell<bool>,
    /// The suite's, the test's own and the tester's.
    pub args: Vec<OsString>,
    /// The last two of those, which set this run apart.
    label: String,
}

impl<'a> Draft<'a> {
    /// `number` counts the test's runs from 0.
    pub fn new(
        subject: &'a Subject,
        tester: &'a Tester,
        number: usize,
        own_args: &[OsString],
    ) -> Draft<'a> {
        let distinct = [own_args, &tester.args].concat();
        Draft {
            subject,
            tester,
            scratch: match number {
                0 => subject.scratch.clone(),
                _ => suffixed(&subject.scratch, &format!(".{number}")),
            },
            uses_scratch: Cell::new(false),
            label: shell::join(&distinct),
            args: [&subject.settings.args[..], &distinct].concat(),
        }
    }

    pub fn scratch(&self) -> &Path {
        self.uses_scratch.set(true);
        &self.scratch
    }

    /// The test's file name, in a form that no program takes for an option.
    pub fn file_name(&self) -> OsString {
        let name = self.subject.source.path.file_name().unwrap_or_default();
        let guard = if name.as_bytes().starts_with(b"-") {
            "./"
        } else {
            ""
        };
        [OsStr::new(guard), name].join("".as_ref())
    }

    /// The wrapper, the binary and the arguments.
    pub fn command(&self) -> Vec<OsString> {
        let settings = self.subject.settings;
        settings
            .wrapper
            .iter()
            .chain(&settings.binary)
            .chain(&self.args)
            .cloned()
            .collect()
    }

    /// The path that `%s`, `%S`, `%t` or `%T` stands for.
    pub fn path_of(&self, letter: u8) -> Option<PathBuf> {
        let test = &self.subject.source.path;
        match letter {
            b's' => Some(test.clone()),
            b'S' => Some(self.subject.folder().to_owned()),
            b't' => Some(suffixed(&self.scratch().join(test.file_name()?), ".tmp")),
            b'T' => Some(self.scratch().to_owned()),
            _ => None,
        }
    }

    /// The placeholders that all formats share.
    pub fn placeholder(&self, text: &[u8]) -> Option<(usize, Vec<OsString>)> {
        let settings = self.subject.settings;
        let name = match text.strip_prefix(b"%")? {
            [b'%', ..] => return Some((2, vec!["%".into()])),
            [b'{', rest @ ..] => &rest[..rest.iter().take(16).position(|&byte| byte == b'}')?],
            [letter, ..] => return Some((2, vec![self.path_of(*letter)?.into()])),
            [] => return None,
        };
        let words = match name {
            b"name" => vec![self.file_name()],
            b"stem" => vec![self.subject.source.path.file_stem()?.into()],
            b"root" => vec![settings.root.clone().into()],
            b"config" => vec![settings.home.clone().into()],
            b"binary" => vec![settings.binary.clone()?],
            b"tester" => vec![(&self.tester.name).into()],
            b"args" => self.args.clone(),
            b"command" if settings.binary.is_some() => self.command(),
            _ => return None,
        };
        Some((name.len() + 3, words))
    }

    /// Text from the configuration, with its substitutions and placeholders filled.
    pub fn text(&self, template: &[u8]) -> Result<OsString, Failure> {
        let text = substitute::apply(template, &self.subject.settings.substitutions)
            .map_err(Failure::new)?;
        Ok(shell::fill_text(&text, &|rest| self.placeholder(rest)))
    }

    /// A relative path starts at the test's folder.
    pub fn path(&self, template: &str) -> Result<PathBuf, Failure> {
        Ok(anchored(
            self.subject.folder(),
            self.text(template.as_bytes())?,
        ))
    }

    /// Where commands start: in `usual`, unless the suite says otherwise.
    pub fn cwd(&self, usual: impl FnOnce() -> PathBuf) -> Result<PathBuf, Failure> {
        let settings = self.subject.settings;
        match &settings.cwd {
            Some(template) => Ok(anchored(&settings.home, self.text(template.as_bytes())?)),
            None => Ok(usual()),
        }
    }

    pub fn script(&self, lines: Vec<Line>) -> Script {
        let settings = self.subject.settings;
        Script {
            pipefail: settings.pipefail,
            builtins: settings.builtins,
            ..Script::new(lines)
        }
    }

    /// Bash text for a command whose substitutions are still to be made.
    pub fn fill(&self, command: &[u8], dialect: Dialect) -> Result<Vec<u8>, String> {
        let command = substitute::apply(command, &self.subject.settings.substitutions)?;
        shell::fill_command(&command, dialect, &|rest| self.placeholder(rest))
    }

    /// A command that the configuration gives.
    pub fn configured(&self, command: &str, dialect: Dialect) -> Result<Script, Failure> {
        let command = programs::anchor(command, &self.subject.settings.home);
        // A YAML block ends in a line end, which alone is no reason to start bash.
        let text = self.fill(command.trim_end_matches('\n').as_bytes(), dialect);
        let line = Line::parse(text.map_err(Failure::new)?, None);
        if line.is_empty() {
            return Err(Failure::new(
                "a command in the configuration is empty, so it checks nothing",
            ));
        }
        Ok(self.script(vec![line]))
    }

    /// The test's own scrubber, or else `fallback` from the configuration.
    pub fn scrubber(
        &self,
        own: Option<&Span>,
        fallback: Option<&String>,
    ) -> Result<Option<Script>, Failure> {
        let Some(span) = own else {
            return fallback
                .map(|command| self.configured(command, Dialect::Scrubber))
                .transpose();
        };
        let text = self
            .fill(span.bytes(), Dialect::Scrubber)
            .map_err(|problem| span.failure(problem))?;
        Ok(Some(
            self.script(vec![Line::parse(text, Some(span.clone()))]),
        ))
    }

    /// Puts the suite's wrapper before the program under test: the `binary` if the suite names
    /// one, and otherwise every program that is no utility.
    pub fn wrapped(&self, mut script: Script) -> Script {
        let settings = self.subject.settings;
        script.wrap(&settings.wrapper, |program| {
            let name = Path::new(OsStr::from_bytes(program)).file_name();
            match &settings.binary {
                Some(binary) => name == Path::new(binary).file_name(),
                None => !settings
                    .utilities
                    .iter()
                    .any(|utility| name == Some(utility.as_ref())),
            }
        });
        script
    }

    /// A step that only has to succeed.
    pub fn step(&self, script: Script, cwd: PathBuf) -> Step {
        Step {
            script,
            cwd,
            needs: None,
            exit: ExitRule::SUCCESS.into(),
            expectations: Vec::new(),
        }
    }

    pub fn finish(self, steps: Vec<Step>, own_timeout: Option<Duration>) -> Result<Run, Failure> {
        let mut variables = self.tester.variable_templates.clone();
        for value in variables.iter_mut().filter_map(|(_, value)| value.as_mut()) {
            *value = self.text(value.as_bytes())?;
        }
        Ok(Run {
            tester: self.tester.name.clone(),
            environment: self.tester.environment.with(&variables),
            rules: Arc::clone(&self.tester.rules),
            timeout: self.subject.settings.timeout_for(own_timeout),
            scratch: self.uses_scratch.get().then_some(self.scratch),
            args: self.label,
            steps,
        })
    }
}
