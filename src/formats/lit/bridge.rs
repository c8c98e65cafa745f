//! Asking the installed lit about a suite. Its configuration is Python, so only lit can read it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use serde::Deserialize;

use crate::exec::{End, Environment, Exit, run_helper};
use crate::text::excerpt;

/// The names of a lit configuration. Those that a build writes come first.
pub const LIT_FILES: &[&str] = &["lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"];
/// The names of a configuration for one folder.
pub const LOCAL_FILES: [&str; 2] = ["lit.local.cfg", "lit.local.cfg.py"];
const BRIDGE: &str = include_str!("bridge.py");
/// Takes the current folder off the path first: it may hold a test named `json.py` or `lit`.
const STARTER: &str = "import sys; sys.path[:] = filter(None, sys.path); exec(sys.argv.pop(1))";
/// We have read these ourselves, and lit must not apply them again.
const OPTION_VARIABLES: [&str; 5] = [
    "LIT_OPTS",
    "LIT_FILTER",
    "LIT_FILTER_OUT",
    "LIT_NUM_SHARDS",
    "LIT_RUN_SHARD",
];

#[derive(Deserialize)]
pub struct Answer<D> {
    /// The suites as `levels.yaml` would give them.
    pub document: D,
    /// The folder of the first suite's tests.
    pub base: PathBuf,
    /// The paths that were asked about, moved from a build folder to where the tests lie.
    pub paths: Vec<PathBuf>,
}

/// `params` are the `NAME=VALUE`s for the configuration.
pub fn ask<D: serde::de::DeserializeOwned>(
    paths: &[PathBuf],
    params: &[String],
) -> Result<Answer<D>> {
    let answer = tempfile::NamedTempFile::with_prefix("regress-")?;
    let (_, said) = call(
        Some(answer.path()),
        paths.iter().map(Into::into).collect(),
        params,
    )?;
    let text = fs::read(answer.path())?;
    if text.is_empty() {
        bail!(
            "lit could not read the configuration:\n{}",
            excerpt(&said, 30)
        );
    }
    serde_json::from_slice(&text)
        .context("the lit configuration holds something that regress cannot use")
}

/// Runs lit itself, to the end, and returns how it exited and what it printed.
pub fn run(args: Vec<OsString>, params: &[String]) -> Result<(Exit, Vec<u8>)> {
    call(None, args, params)
}

fn call(answer: Option<&Path>, args: Vec<OsString>, params: &[String]) -> Result<(Exit, Vec<u8>)> {
    let launchers = launchers();
    // lit may live in a virtual environment, which its first line then names.
    let first_line = launchers
        .first()
        .and_then(|launcher| fs::read(launcher).ok())
        .unwrap_or_default();
    let interpreter = first_line
        .lines()
        .next()
        .and_then(|line| line.strip_prefix(b"#!")?.trim().to_path().ok());
    let python = interpreter
        .filter(|path| path.is_file())
        .unwrap_or(Path::new("python3"));
    // -B keeps caches out of the tree.
    let mut words: Vec<OsString> = vec![python.into()];
    words.extend(["-B", "-c", STARTER, BRIDGE].map(Into::into));
    words.extend([
        answer.unwrap_or(Path::new("")).into(),
        std::env::join_paths(launchers)?,
    ]);
    words.extend(params.iter().map(|param| format!("--param={param}").into()));
    words.extend(args);
    let environment =
        Environment::inherited().with(&OPTION_VARIABLES.map(|name| (name.into(), None)));
    let mut execution = run_helper(&words, &environment, &env::current_dir()?, None)?;
    match execution.end {
        End::Exited(exit) => Ok((
            exit,
            [execution.stdout.ends()?, execution.stderr.ends()?].concat(),
        )),
        End::Halted(_) => bail!("lit was stopped before it had finished"),
        End::NotStarted(_) => bail!(
            "cannot run python3. A lit configuration needs Python: install it, or write a levels.yaml with `preset: lit`"
        ),
    }
}

/// The Python scripts that start lit, best first: the one that `REGRESS_LIT` names, those on
/// `PATH`, and those that come with an LLVM.
fn launchers() -> Vec<PathBuf> {
    let on_path = |name: &str| {
        which::which_all(name)
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
    };
    let named = std::env::var_os("REGRESS_LIT").map(PathBuf::from);
    let tools = ["FileCheck", "llvm-config"].into_iter().flat_map(on_path);
    let prefixes =
        tools.filter_map(|tool| Some(tool.canonicalize().ok()?.ancestors().nth(2)?.to_owned()));
    let mut packaged: Vec<PathBuf> = fs::read_dir("/usr/lib")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    packaged.retain(|folder| folder.to_string_lossy().starts_with("/usr/lib/llvm-"));
    packaged.sort_by(|a, b| b.cmp(a));
    let with_llvm = prefixes
        .chain(packaged)
        .map(|prefix| prefix.join("build/utils/lit/lit.py"));
    let all = named
        .into_iter()
        .chain(["llvm-lit", "lit"].into_iter().flat_map(on_path))
        .chain(with_llvm);
    all.filter(|launcher| is_python(launcher)).collect()
}

/// This also tells lit from a link to our own binary.
fn is_python(script: &Path) -> bool {
    let mut start = [0; 256];
    let read =
        fs::File::open(script).and_then(|mut file| std::io::Read::read(&mut file, &mut start));
    read.is_ok()
        && start.starts_with(b"#!")
        && start
            .lines()
            .next()
            .is_some_and(|l| l.contains_str("python"))
}
