//! One run while a format is writing it: its placeholders, and the commands made with them.

use std::cell::{Cell, RefCell};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::settings::Tester;
use super::testers::args_of;
use super::{TestFile, substitutions};
use crate::command::{self, Line, Script};
use crate::paths::{anchored, relative, suffixed};
use crate::plan::{ExitRule, Run, Skip, Step};
use crate::text::Problem;

pub struct RunBuilder<'a> {
    pub test: &'a TestFile<'a>,
    pub tester: &'a Tester,
    /// Holds `%t` in place of the scratch folder. Other tests share it, so it is never cleared.
    pub output_folder: Option<PathBuf>,
    scratch: PathBuf,
    uses_scratch: Cell<bool>,
    is_wrapped: Cell<bool>,
    takes_args: Cell<bool>,
    /// Where the commands that are being made will start.
    start: RefCell<Option<PathBuf>>,
    /// The suite's, the test's own and the tester's.
    pub args: Vec<OsString>,
    /// The last two of those, which set this run apart.
    label: String,
}

impl<'a> RunBuilder<'a> {
    /// `number` counts the test's runs from 0.
    pub fn new(
        test: &'a TestFile,
        tester: &'a Tester,
        number: usize,
        own_args: &[OsString],
    ) -> RunBuilder<'a> {
        let [first, last] = args_of(tester, test);
        RunBuilder {
            test,
            tester,
            scratch: match number {
                0 => test.scratch.clone(),
                _ => suffixed(&test.scratch, &format!(".{number}")),
            },
            output_folder: None,
            uses_scratch: Cell::new(false),
            is_wrapped: Cell::new(false),
            takes_args: Cell::new(false),
            start: RefCell::default(),
            label: command::join(&[&first, own_args, &last].concat()),
            args: [&first, &test.settings.args, own_args, &last].concat(),
        }
    }

    pub fn scratch(&self) -> &Path {
        self.uses_scratch.set(true);
        &self.scratch
    }

    pub fn file_name(&self) -> OsString {
        unlike_an_option(self.test.source.path.file_name().unwrap_or_default())
    }

    fn path_from_start(&self) -> OsString {
        let path = &self.test.source.path;
        self.start.borrow().as_ref().map_or(path.into(), |start| {
            unlike_an_option(relative(start, path).as_ref())
        })
    }

    /// The wrapper, the binary and the arguments.
    pub fn command(&self) -> Vec<OsString> {
        let settings = &self.test.settings;
        self.is_wrapped.set(!settings.wrapper.is_empty());
        self.takes_args.set(true);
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
        let test = &self.test.source.path;
        let output = || {
            self.output_folder
                .as_deref()
                .unwrap_or_else(|| self.scratch())
        };
        match letter {
            b's' => Some(test.clone()),
            b'S' => Some(self.test.folder().to_owned()),
            b't' => Some(suffixed(&output().join(test.file_name()?), ".tmp")),
            b'T' => Some(output().to_owned()),
            _ => None,
        }
    }

    /// The placeholders that all formats share.
    pub fn placeholder(&self, text: &[u8]) -> Option<(usize, Vec<OsString>)> {
        let settings = &self.test.settings;
        let name = match text.strip_prefix(b"%")? {
            [b'%', ..] => return Some((2, vec!["%".into()])),
            [b'{', rest @ ..] => &rest[..rest.iter().take(16).position(|&byte| byte == b'}')?],
            [letter, ..] => return Some((2, vec![self.path_of(*letter)?.into()])),
            [] => return None,
        };
        let words = match name {
            b"name" => vec![self.file_name()],
            b"stem" => vec![self.test.source.path.file_stem()?.into()],
            b"root" => vec![settings.root.clone().into()],
            b"config" => vec![settings.home.clone().into()],
            b"binary" => vec![settings.binary.clone()?],
            b"tester" => vec![(&self.tester.name).into()],
            b"path" => vec![self.path_from_start()],
            b"args" => {
                self.takes_args.set(true);
                self.args.clone()
            }
            b"command" if settings.binary.is_some() => self.command(),
            _ => return None,
        };
        Some((name.len() + 3, words))
    }

    /// Text from the configuration, with its substitutions and placeholders filled.
    pub fn text(&self, template: &[u8]) -> Result<OsString, Problem> {
        let text = substitutions::apply(template, &self.test.settings.substitutions)
            .map_err(Problem::new)?;
        Ok(command::fill_text(&text, &|rest| self.placeholder(rest)))
    }

    /// A relative path starts at the test's folder.
    pub fn path(&self, template: &str) -> Result<PathBuf, Problem> {
        Ok(anchored(
            self.test.folder(),
            self.text(template.as_bytes())?,
        ))
    }

    /// Where commands start: in `usual`, unless the suite says otherwise.
    pub fn cwd(&self, usual: impl FnOnce() -> PathBuf) -> Result<PathBuf, Problem> {
        let settings = &self.test.settings;
        let cwd = match &settings.keys.common.cwd {
            Some(template) => anchored(&settings.home, self.text(template.as_bytes())?),
            None => usual(),
        };
        self.start.replace(Some(cwd.clone()));
        Ok(cwd)
    }

    pub fn script(&self, lines: Vec<Line>) -> Script {
        let settings = &self.test.settings;
        Script {
            pipefail: settings.keys.common.pipefail == Some(true),
            builtins: settings.has_builtins(),
            ..Script::new(lines)
        }
    }

    /// Puts the suite's wrapper before the program under test: the `binary` if the suite names
    /// one, and otherwise every program that is no utility.
    pub fn wrapped(&self, mut script: Script) -> Script {
        let settings = &self.test.settings;
        let is_wrapped = script.wrap(&settings.wrapper, |program| match settings.binary {
            Some(_) => settings.is_binary(program),
            None => !settings.is_utility(program),
        });
        self.is_wrapped.set(self.is_wrapped.get() || is_wrapped);
        script
    }

    /// A step that only has to succeed.
    pub fn step(&self, script: Script, cwd: PathBuf) -> Step {
        Step {
            script,
            cwd,
            stdin: None,

            exit: ExitRule::SUCCESS.into(),
            expectations: Vec::new(),
            against: None,
        }
    }

    /// The `skip-when` rules that can hold with this build's features.
    fn skips(&self) -> Vec<Skip> {
        let has = |name: &String| {
            self.test
                .features()
                .is_ok_and(|features| features.has(name))
        };
        let rules = self
            .test
            .settings
            .keys
            .common
            .skip_when
            .iter()
            .chain(&self.tester.keys.skip_when)
            .flatten();
        rules
            .filter(|rule| {
                (rule.exit.is_some() || rule.output.is_some())
                    && rule.feature.as_ref().is_none_or(has)
            })
            .map(|rule| Skip {
                exit: rule.exit,
                output: rule.output.clone(),
            })
            .collect()
    }

    pub fn finish(self, steps: Vec<Step>, own_timeout: Option<Duration>) -> Result<Run, Problem> {
        let mut variables = self.tester.variable_templates.clone();
        for value in variables.iter_mut().filter_map(|(_, value)| value.as_mut()) {
            *value = self.text(value.as_bytes())?;
        }
        Ok(Run {
            tester: self.tester.name.clone(),
            environment: self.tester.environment.with(&variables),
            options: Arc::clone(&self.tester.options),
            skips: self.skips(),
            is_wrapped: self.is_wrapped.get(),
            takes_args: self.takes_args.get(),
            timeout: self.test.settings.timeout_for(own_timeout),
            scratch: self.uses_scratch.get().then_some(self.scratch),
            output_folder: self.output_folder,
            reported: &[],
            args: self.label,
            steps,
        })
    }
}

fn unlike_an_option(path: &OsStr) -> OsString {
    let guard = if path.as_bytes().starts_with(b"-") {
        "./"
    } else {
        ""
    };
    [OsStr::new(guard), path].join("".as_ref())
}
