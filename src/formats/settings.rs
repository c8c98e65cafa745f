//! The keys that apply to a test, with their paths and programs worked out.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use indexmap::IndexMap;
use itertools::{Either, Itertools};

use super::keys::Keys;
use super::substitutions;
use super::substitutions::Substitution;
use super::traits::Traits;
use crate::answers::Answers;
use crate::command;
use crate::command::{Change, is_shell_word};
use crate::exec::Environment;
use crate::keys::{CommonKeys, Layer, TesterKeys, Written, switched_on};
use crate::paths::{anchored, parent};
use crate::plan::RunOptions;

pub struct Settings {
    /// After all layers have been combined.
    pub keys: Keys,
    /// The suite's folder, and that of `levels.yaml`.
    pub root: PathBuf,
    pub home: PathBuf,
    /// A bare name or an absolute path.
    pub binary: Option<OsString>,
    pub args: Vec<OsString>,
    pub wrapper: Vec<OsString>,
    /// Without what a tester adds.
    pub environment: Arc<Environment>,
    pub substitutions: Vec<Substitution>,
    /// The programs that the built-in commands replace, with the names of those commands.
    pub tool_paths: Vec<(OsString, String)>,
    pub testers: Vec<Tester>,
    /// The command of `--against`.
    pub against: Option<String>,
    /// The time limit comes from the command line, and so outranks a test's own.
    timeout_is_forced: bool,
}

pub struct Tester {
    pub name: String,
    /// Whether the user wants it to run.
    pub chosen: bool,
    pub keys: TesterKeys,
    pub environment: Arc<Environment>,
    /// Variables whose values hold placeholders, and so differ from test to test.
    pub variable_templates: Vec<Change>,
    pub options: Arc<RunOptions>,
}

/// What settings depend on, besides their keys.
pub struct Surroundings<'a> {
    pub traits: Traits,
    pub root: &'a Path,
    pub home: &'a Path,
    /// The folder that holds the built-in commands as programs.
    pub builtins: &'a Path,
    pub timeout_is_forced: bool,
    pub names_answers: bool,
    pub against: Option<&'a str>,
    /// From `--fork`.
    pub also_fork: &'a [String],
    /// From `--tester` and `--skip-tester`.
    pub testers: &'a [String],
    pub skipped_testers: &'a [String],
}

impl Settings {
    pub fn new(keys: Keys, around: &Surroundings) -> Settings {
        let common = &keys.common;
        let program = |word: &OsStr| match word.as_bytes().contains(&b'/') {
            true => anchored(around.home, word).into_os_string(),
            false => word.to_owned(),
        };
        let binary = common.binary.as_ref().map(|word| program(word.as_ref()));
        let mut wrapper = common.wrapper.clone().unwrap_or_default().0;
        wrapper
            .iter_mut()
            .take(1)
            .for_each(|word| *word = program(word));
        let more_args = common.args_from.as_ref().and_then(env::var_os);
        let more_args = more_args.and_then(|text| command::split(text.as_bytes()));

        let binary_folder = binary
            .as_ref()
            .filter(|_| around.traits.calls_binary_by_name)
            .map(|binary| parent(binary.as_ref()).to_owned());
        let folders = common
            .path
            .iter()
            .flatten()
            .map(|folder| anchored(around.home, folder));
        let path = binary_folder
            .filter(|folder| folder.is_absolute())
            .into_iter()
            .chain(folders)
            .collect_vec();
        let environment = |variables: &Variables| {
            let (fixed, templates) = split_variables(variables, around.root);
            let builtins = (common.builtins == Some(true)).then(|| around.builtins.to_owned());
            (
                Environment::for_suite(common.pass_env.as_deref(), fixed, path.clone(), builtins),
                templates,
            )
        };

        let mut testers = IndexMap::new();
        if around.traits.keeps_base_tester || common.testers.is_empty() {
            testers.insert("base".to_owned(), TesterKeys::default());
        }
        testers.lay(&common.testers);
        let options = Arc::new(run_options(common, around, wrapper.is_empty()));
        let tester = |(name, own): (String, TesterKeys)| {
            let is_asked_for = match around.testers {
                [] => own.default != Some(false),
                asked => asked.iter().any(|asked| *asked == name || asked == "all"),
            };
            let mut variables = common.env.clone();
            variables.lay(&own.env);
            let (environment, variable_templates) = environment(&variables);
            let chosen = is_asked_for && !around.skipped_testers.contains(&name);
            Tester {
                name,
                chosen,
                keys: own,
                environment,
                variable_templates,
                options: Arc::clone(&options),
            }
        };
        let substitutions = substitutions::in_order(
            common,
            binary
                .as_deref()
                .map(Path::new)
                .filter(|path| around.traits.calls_binary_by_name && path.is_absolute()),
        );
        Settings {
            root: around.root.to_owned(),
            home: around.home.to_owned(),
            args: [common.args.0.clone(), more_args.unwrap_or_default()].concat(),
            environment: environment(&common.env).0,
            tool_paths: match common.builtins {
                Some(true) => substitutions::tool_paths(&substitutions),
                _ => Vec::new(),
            },
            substitutions,
            testers: testers.into_iter().map(tester).collect(),
            timeout_is_forced: around.timeout_is_forced,
            against: around.against.map(str::to_owned),
            binary,
            wrapper,
            keys,
        }
    }

    /// The limit for a test that gives `own`. Zero means none.
    pub fn timeout_for(&self, own: Option<Duration>) -> Option<Duration> {
        let configured = self.keys.common.timeout.as_ref().map(|limit| limit.value);
        own.filter(|_| !self.timeout_is_forced)
            .or(configured)
            .filter(|limit| !limit.is_zero())
    }

    /// Whether `FileCheck`, `not` and `count` are ours.
    pub fn has_builtins(&self) -> bool {
        self.keys.common.builtins == Some(true)
    }

    pub fn is_optional(&self) -> bool {
        self.keys.common.optional == Some(true)
    }

    pub fn skip(&self) -> Option<&str> {
        switched_on(&self.keys.common.skip)
    }

    /// The command of `--against`, if it does not say where the test goes.
    pub fn bare_against(&self) -> Option<&str> {
        let command = self.against.as_deref()?;
        let names_test = ["%s", "%{name}", "%{path}"]
            .iter()
            .any(|it| command.contains(it));
        (!names_test).then_some(command)
    }

    pub fn opposites(&self) -> &[[String; 2]] {
        self.keys.common.opposites.as_deref().unwrap_or_default()
    }

    /// Whether a program only serves the tests, and is never the one that they test.
    pub fn is_utility(&self, program: &OsStr) -> bool {
        let name = Path::new(program).file_name().unwrap_or(program);
        let mut listed = self.keys.common.utilities.iter().flatten();
        is_shell_word(program)
            || listed.any(|utility| name == utility.as_str())
            || self.has_builtins() && (program == "FileCheck" || program == "count")
    }

    /// Whether a word names the `binary`, in any folder.
    pub fn is_binary(&self, program: &OsStr) -> bool {
        self.binary
            .as_ref()
            .is_some_and(|binary| Path::new(binary).file_name() == Path::new(program).file_name())
    }
}

type Variables = IndexMap<String, Option<String>>;

/// The variables that all tests share, and those whose placeholders must wait for a test.
fn split_variables(variables: &Variables, root: &Path) -> (Vec<Change>, Vec<Change>) {
    let fill = |text: &String| {
        command::fill_text(text.as_bytes(), &|rest| match rest {
            [b'%', b'%', ..] => Some((2, vec!["%".into()])),
            _ => rest
                .starts_with(b"%{root}")
                .then(|| ("%{root}".len(), vec![root.into()])),
        })
    };
    variables.iter().partition_map(|(name, value)| match value {
        Some(text) if text.replace("%%", "").replace("%{root}", "").contains('%') => {
            Either::Right((name.into(), Some(text.into())))
        }
        _ => Either::Left((name.into(), value.as_ref().map(fill))),
    })
}

fn run_options(keys: &CommonKeys, around: &Surroundings, may_fork: bool) -> RunOptions {
    let bytes = |size: &Option<Written<ByteSize>>| size.as_ref().map(|size| size.value.0);
    let listed = keys.fork.as_deref().unwrap_or_default();
    let is_switched_off = keys.fork.is_some() && listed.is_empty() && around.also_fork.is_empty();
    RunOptions {
        home: around.home.to_owned(),
        root: around.root.to_owned(),
        memory_limit: bytes(&keys.memory).filter(|&bytes| bytes > 0),
        output_limit: bytes(&keys.output_limit).unwrap_or(u64::MAX),
        forkable: (may_fork && !is_switched_off).then(|| [listed, around.also_fork].concat()),
        optional: keys.optional == Some(true),
        answers: Answers {
            opposites: keys.opposites.clone().unwrap_or_default(),
            are_named: around.names_answers,
            gives_up: keys.gives_up.clone().unwrap_or_default(),
            rejections: keys.rejections.clone().unwrap_or_default(),
        },
        crash_signs: keys
            .crash_signs
            .iter()
            .flatten()
            .map(|sign| Arc::clone(&sign.value))
            .collect(),
    }
}
