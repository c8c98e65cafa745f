//! The arguments that several subcommands share.

use crate::driver::Target;
use std::env;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::builder::PossibleValuesParser;
use regex::Regex;

use crate::command;
use crate::keys::{Typos, parse_duration};
use crate::paths::anchored;
use crate::report::{Outputs, Verbosity};
use crate::suite::{Config, Found, Options, Origin, PRESETS, Wanted, discover};
use crate::text::visible_path;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Settings")]
pub struct Setup {
    /// Use this file instead of the nearest levels.yaml
    #[arg(long, value_name = "FILE", conflicts_with_all = ["preset", "run"])]
    config: Option<PathBuf>,
    /// Use a preset instead of a levels.yaml
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(PRESETS))]
    preset: Option<String>,
    /// Run this on each file (%s) with no levels.yaml; exit 0 passes
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// Only this suite (repeatable)
    #[arg(long, value_name = "NAME")]
    suite: Vec<String>,
    /// The program under test, for one suite
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// A command to put before the program under test
    #[arg(long, value_name = "COMMAND")]
    wrapper: Option<OsString>,
    /// The time limit: 0.5s, 10m, or 0 for none [env: TEST_TIMEOUT]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// Run this tester, or `all` (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    tester: Vec<String>,
    /// Leave out this tester (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    skip_tester: Vec<String>,
    /// How to treat a misspelt directive
    #[arg(long, value_name = "KIND")]
    typos: Option<Typos>,
    /// Start this program from a fork server too (repeatable)
    #[arg(
        long,
        value_name = "NAME",
        value_delimiter = ',',
        conflicts_with = "no_fork"
    )]
    fork: Vec<String>,
    /// Start every program normally, with no fork server
    #[arg(long)]
    no_fork: bool,
    /// A parameter for a lit configuration (repeatable)
    #[arg(short = 'D', long, value_name = "NAME=VALUE")]
    param: Vec<String>,
}

#[derive(clap::Args)]
pub struct Select {
    /// The highest level to run, and the files or folders to run
    #[arg(value_name = "LEVEL|PATH")]
    words: Vec<PathBuf>,
    /// Run only this level
    #[arg(long, value_name = "N")]
    only_level: Option<u32>,
    /// Only tests whose path matches [env: TEST_REGEX]
    #[arg(long, value_name = "REGEX")]
    filter: Option<Regex>,
    /// How many commands run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// More arguments for the program under test
    #[arg(last = true, value_name = "ARGS")]
    program_args: Vec<OsString>,
    #[command(flatten)]
    setup: Setup,
}

#[derive(clap::Args)]
pub struct SecondOpinion {
    /// Take the expectations from this program: another solver, or an older build
    #[arg(long, value_name = "COMMAND", help_heading = "Running")]
    against: Option<String>,
}

impl SecondOpinion {
    pub fn put_into(self, mut target: Target) -> Result<Target> {
        let Some(mut text) = self.against else {
            return Ok(target);
        };
        let first = command::outline(text.as_bytes()).into_iter().next();
        let first = first.context("--against needs a command, such as --against z3")?;
        if let Some(name) = first
            .name()
            .filter(|name| !name.as_os_str().as_bytes().contains(&b'%'))
        {
            let found = program(name)?;
            ensure!(
                which::which(&found).is_ok(),
                "--against: `{}` was not found",
                visible_path(name)
            );
            text.replace_range(
                first.program.clone(),
                &command::quote(&found).replace('%', "%%"),
            );
        }
        target.options.against = Some(text);
        Ok(target)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Reporting {
    /// List every test, and why each skipped one was skipped
    #[arg(short, long)]
    verbose: bool,
    /// Write a line of JSON for each test; - is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write TAP
    #[arg(long, value_name = "FILE")]
    tap: Option<PathBuf>,
    /// Write one self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print annotations and write a job summary for GitHub Actions
    #[arg(long)]
    github: bool,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

pub fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(anchored(
        &env::current_dir().context("the current folder cannot be read")?,
        path,
    ))
}

/// A name stays a name, to be found on `PATH`. A path starts at the current folder.
pub fn program(word: &Path) -> Result<PathBuf> {
    let is_path = word.as_os_str().as_bytes().contains(&b'/')
        || word.is_file() && which::which(word).is_err();
    if is_path {
        absolute(word)
    } else {
        Ok(word.to_owned())
    }
}

/// A variable that is set and not empty.
fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

impl Setup {
    pub fn target(self, paths: &[PathBuf]) -> Result<Target> {
        let from_environment = variable("TEST_TIMEOUT")
            .filter(|_| self.timeout.is_none())
            .map(|text| parse_duration(&text));
        let from_environment = from_environment
            .transpose()
            .map_err(|problem| anyhow!("TEST_TIMEOUT: {problem}"))?;
        let wrapper = self.wrapper.map(|text| {
            command::split(text.as_bytes()).context("a quote in --wrapper is never closed")
        });
        let mut wrapper = wrapper.transpose()?;
        if let Some(first) = wrapper.iter_mut().flatten().next() {
            *first = program(first.as_ref())?.into();
        }
        let origin = match (self.config, self.preset, self.run) {
            (Some(file), ..) => Origin::File(file),
            (None, None, None) => Origin::Nearest,
            (None, preset, run) => Origin::Options { preset, run },
        };
        let options = Options {
            suites: self.suite,
            binary: self.binary.as_deref().map(program).transpose()?,
            timeout: self.timeout.or(from_environment),
            wrapper,
            typos: self.typos,
            no_fork: self.no_fork,
            also_fork: self.fork,
            testers: self.tester,
            skipped_testers: self.skip_tester,
            lit_params: self.param,
            args: Vec::new(),
            against: None,
        };
        let paths = paths
            .iter()
            .map(|path| absolute(path))
            .collect::<Result<_>>()?;
        Ok(Target {
            origin,
            paths,
            options,
            wanted: Wanted::ALL,
            at_default_level: false,
            jobs: cores(),
        })
    }
}

impl Select {
    pub fn target(self) -> Result<Target> {
        let level = self
            .words
            .first()
            .and_then(|word| word.to_str()?.parse::<u32>().ok());
        let paths = &self.words[usize::from(level.is_some())..];
        paths
            .iter()
            .try_for_each(|path| refuse_misplaced_word(path))?;
        let mut target = self.setup.target(paths)?;
        target.options.args = self.program_args;
        target.wanted.levels = match (level, self.only_level) {
            (Some(level), Some(only)) if only > level => {
                bail!("--only-level {only} is above level {level}; give one of them")
            }
            (_, Some(only)) => only..=only,
            (level, None) => 0..=level.unwrap_or(u32::MAX),
        };
        target.at_default_level = self.words.is_empty() && self.only_level.is_none();
        target.wanted.filter = match self.filter {
            Some(filter) => Some(filter),
            None => variable("TEST_REGEX")
                .map(|text| Regex::new(&text))
                .transpose()
                .context("TEST_REGEX is not a valid regular expression")?,
        };
        target.jobs = self.jobs.map_or(target.jobs, NonZeroUsize::get);
        Ok(target)
    }

    /// For commands that look after the whole suite, whatever its `default-level`.
    pub fn target_at_every_level(self) -> Result<Target> {
        Ok(Target {
            at_default_level: false,
            ..self.target()?
        })
    }
}

/// A level or a subcommand that does not come first would be taken for a path.
fn refuse_misplaced_word(path: &Path) -> Result<()> {
    let Some(word) = path.to_str().filter(|_| path.symlink_metadata().is_err()) else {
        return Ok(());
    };
    if word.parse::<u32>().is_ok() {
        bail!("{word} does not exist; if it is a level, put it before the paths");
    }
    ensure!(
        !<super::Command as clap::Subcommand>::has_subcommand(word),
        "`{word}` is a command, so it must come first; did you mean `regress {word}`?"
    );
    Ok(())
}

/// The tests of a target. It is an error that there are none.
pub fn find_tests(target: &Target) -> Result<(Config, Found)> {
    let (config, wanted) = target.load()?;
    let found = discover(&config, &wanted)?;
    if found.tests.is_empty() && found.unlisted.is_empty() {
        bail!("{}", found.why_empty);
    }
    Ok((config, found))
}

impl From<Reporting> for Outputs {
    fn from(
        Reporting {
            verbose,
            json,
            junit,
            tap,
            html,
            github,
        }: Reporting,
    ) -> Outputs {
        Outputs {
            verbosity: if verbose {
                Verbosity::Verbose
            } else {
                Verbosity::Normal
            },
            json,
            junit,
            tap,
            html,
            github,
        }
    }
}
