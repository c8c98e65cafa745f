//! Working with the installed lit. A suite's configuration is Python, so only lit can read it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::handed::{Handed, Origin};
use super::installed;
use crate::exec::{End, Environment, run_helper};
use crate::text::excerpt;

/// The names of a lit configuration. Those that a build writes come first.
pub const LIT_FILES: &[&str] = &["lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"];
/// The names of a configuration for one folder.
pub const LOCAL_FILES: [&str; 2] = ["lit.local.cfg", "lit.local.cfg.py"];
pub const NO_PYTHON: &str = "cannot run python3. A lit configuration needs Python: install it, or write a levels.yaml with `preset: lit`";

macro_rules! modules {
    ($($name:literal),*) => { [$($name, include_str!(concat!("python/", $name, ".py"))),*] };
}
/// Names and sources, each after those that it imports.
const MODULES: [&str; 10] = modules!(
    "regress_keys",
    "regress_handed",
    "regress_survey",
    "regress_stand_in",
    "regress_bridge"
);
/// Takes the current folder off the path first: it may hold a test named `json.py` or `lit`.
const STARTER: &str = "import sys
sys.path[:] = filter(None, sys.path)
while sys.argv[1].startswith('regress_'):
    name = sys.argv.pop(1)
    sys.modules[name] = module = type(sys)(name)
    exec(compile(sys.argv.pop(1), name, 'exec'), vars(module))
module.main()";
/// These are for a run by lit, and must not apply when we only ask it something.
const OPTION_VARIABLES: [&str; 5] = [
    "LIT_OPTS",
    "LIT_FILTER",
    "LIT_FILTER_OUT",
    "LIT_NUM_SHARDS",
    "LIT_RUN_SHARD",
];

#[derive(Default)]
pub struct Question<'a> {
    pub paths: &'a [PathBuf],
    /// The `NAME=VALUE`s for the configuration.
    pub params: &'a [String],
    /// Only what has to do with these paths is wanted, unless there are none.
    pub within: &'a [PathBuf],
    /// lit is to run all of these tests, whatever their format.
    pub hands_all: bool,
}

#[derive(Deserialize)]
pub struct Answer<S> {
    pub suites: Vec<Described<S>>,
    /// The paths that were asked about, moved from a build folder to where the tests lie.
    pub sources: Vec<PathBuf>,
    /// Those of `within` that have to do with these suites.
    pub used: Vec<PathBuf>,
    /// The build's configuration for each one in the source tree.
    pub config_map: HashMap<PathBuf, PathBuf>,
}

#[derive(Deserialize)]
pub struct Described<S> {
    pub name: String,
    /// The suite as `levels.yaml` would give it.
    pub section: S,
    pub handed: Vec<Handed>,
    /// The topmost folders of those tests, by paths that lit can find them by.
    pub handed_folders: Vec<PathBuf>,
    pub is_all_handed: bool,
}

pub struct Bridge(Arc<Origin>);

impl Bridge {
    pub fn new(build_launcher: Option<PathBuf>) -> Result<Bridge> {
        Ok(Bridge(Arc::new(Origin {
            launcher: installed::launcher(build_launcher),
            folder: TempDir::with_prefix("regress-")?,
        })))
    }

    pub fn ask<S: DeserializeOwned>(self, question: &Question) -> Result<Answer<S>> {
        let task = json!({
            "kind": "describe",
            "folder": serde_json::to_value(self.0.folder.path())?,
            "params": question.params,
            "within": serde_json::to_value(question.within)?,
            "hands_all": question.hands_all,
        });
        let mut words = words(self.0.launcher.as_deref(), task)?;
        words.extend(
            question
                .params
                .iter()
                .map(|param| format!("--param={param}").into()),
        );
        words.extend(question.paths.iter().map(Into::into));
        let environment =
            Environment::inherited().with(&OPTION_VARIABLES.map(|name| (name.into(), None)));
        let mut execution = run_helper(&words, &environment, &env::current_dir()?, None)?;
        match execution.end {
            End::Exited(_) => {}
            End::Halted(_) => bail!("lit was stopped before it had finished"),
            End::NotStarted(_) => bail!(NO_PYTHON),
        }
        let Ok(text) = fs::read(self.0.folder.path().join("answer")) else {
            let said = [execution.stdout.ends()?, execution.stderr.ends()?].concat();
            bail!(
                "lit could not read the configuration:\n{}",
                excerpt(&said, 30)
            );
        };
        let mut answer: Answer<S> = read(&text)?;
        self.adopt(&mut answer.suites);
        Ok(answer)
    }

    /// lit with these arguments, set up to send its tests to whoever is at its standard input.
    pub fn stand_in(&self, args: &[OsString]) -> Result<Command> {
        let task =
            json!({ "kind": "stand-in", "folder": serde_json::to_value(self.0.folder.path())? });
        Ok(command(&words(self.0.launcher.as_deref(), task)?, args))
    }

    /// Keeps what lit has saved for as long as one of its tests may still be run.
    pub fn adopt<S>(&self, suites: &mut [Described<S>]) {
        for test in suites.iter_mut().flat_map(|suite| &mut suite.handed) {
            test.origin = Some(Arc::clone(&self.0));
        }
    }
}

pub fn read<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json)
        .context("the lit configuration has a setting that regress cannot use")
}

/// lit, set up to run one test. The arguments are those that a [`Handed`] test's plan gives.
pub fn one_test(args: &[OsString]) -> Result<Command> {
    let [binary, ticket, name, args @ ..] = args else {
        bail!("this option is for internal use by regress");
    };
    let [binary, ticket, name] = [binary, ticket, name].map(|word| word.to_string_lossy());
    let task = json!({ "kind": "run", "binary": binary, "ticket": ticket, "name": name });
    let mut command = command(&words(installed::launcher(None).as_deref(), task)?, args);
    for name in OPTION_VARIABLES {
        command.env_remove(name);
    }
    Ok(command)
}

fn words(launcher: Option<&Path>, mut task: Value) -> Result<Vec<OsString>> {
    task["launcher"] = serde_json::to_value(launcher)?;
    // -B keeps caches out of the tree.
    let mut words = vec![installed::python(launcher).into()];
    words.extend(["-B", "-c", STARTER].iter().chain(&MODULES).map(Into::into));
    words.push(task.to_string().into());
    Ok(words)
}

fn command(words: &[OsString], args: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).args(args);
    command
}
