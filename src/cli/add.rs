use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::arguments::{SecondOpinion, Setup, absolute};
use super::output::{print, refused, show_patch};
use crate::edit::add::{Added, Additions, add_all};
use crate::edit::{Editor, Journal};
use crate::exec::Workspace;
use crate::formats::{BlessOptions, NewTest};
use crate::paths::name_of;
use crate::run::Runner;
use crate::suite::{Config, Origin, Planner};
use crate::text::{seconds, visible};

#[derive(clap::Args)]
pub struct Args {
    /// The new tests. One from outside the suite is copied into it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write the expectations into FILE.expect
    #[arg(long)]
    sibling: bool,
    /// This level, whatever its time
    #[arg(long, value_name = "N")]
    level: Option<u32>,
    /// Record a failure or a crash, or replace what the file says it expects
    #[arg(long)]
    force: bool,
    /// Keep a known bug: the test must fail, and is marked as expected to
    #[arg(long, value_name = "REASON", conflicts_with = "force", value_parser = one_line)]
    xfail: Option<String>,
    #[command(flatten)]
    second_opinion: SecondOpinion,
    /// Its COMMAND-LINE, or the command of its RUN line
    #[arg(last = true)]
    args: Vec<OsString>,
    #[command(flatten)]
    setup: Setup,
}

fn one_line(text: &str) -> Result<String, &'static str> {
    match text.trim().is_empty() || text.contains(char::is_control) {
        true => Err("the reason must be one line of text, and not empty"),
        false => Ok(text.trim().to_owned()),
    }
}

pub fn main(args: Args) -> Result<u8> {
    let given = args
        .files
        .iter()
        .map(|file| anyhow::Ok((file, absolute(file)?)));
    let given: Vec<_> = given.try_collect()?;
    let (given, files): (Vec<_>, Vec<_>) = given.into_iter().unique_by(|it| it.1.clone()).unzip();
    let mut target = args.setup.target(&[])?;
    // The file may come from anywhere, so the current folder has the first say.
    let (mut config, _) = target.load().or_else(|error| {
        target.paths = files[..1].to_vec();
        if matches!(target.origin, Origin::Nearest) {
            target.load().map_err(|_| error)
        } else {
            Err(error)
        }
    })?;
    config.paths.clear();
    let workspace = Workspace::open(&config.home, None)?;
    let (planner, runner) = (
        Planner::new(&config, &workspace),
        Runner::new(&workspace, &config.base),
    );
    let editor = Editor {
        planner: &planner,
        runner: &runner,
        options: BlessOptions {
            force: args.force,
            regenerate: false,
        },
    };

    let asked = args.second_opinion.put_into(target)?;
    let other_config = asked
        .options
        .against
        .as_ref()
        .map(|_| asked.load())
        .transpose()?;
    let other_planner = other_config
        .as_ref()
        .map(|(config, _)| Planner::new(config, &workspace));
    let additions = Additions {
        second_opinion: other_planner.as_ref(),
        files: &files,
        new: NewTest {
            args: &args.args,
            sibling: args.sibling,
            xfail: args.xfail.as_deref(),
            output: None,
        },
        level: args.level,
    };
    let (results, ended) = add_all(&editor, &Journal::lock(&config, &workspace)?, &additions)?;
    for ((given, file), result) in given.iter().zip(&files).zip(&results) {
        match result {
            Ok(added) => show(&config, &name_of(given), file, added)?,
            Err(refusal) => print(refused(&name_of(given), refusal, &config.base))?,
        }
    }
    ended.map(|()| u8::from(results.iter().any(Result::is_err)))
}

fn show(config: &Config, given: &str, file: &Path, added: &Added) -> std::io::Result<()> {
    show_patch(&added.patch)?;
    let name = visible(&added.test.name);
    let mut text = format!(
        "added {name} at level {}; it took {}\n",
        added.test.level,
        seconds(added.seconds)
    );
    if added.test.path(config) != file {
        text += &format!(
            "  {} from {}\n",
            if file.exists() { "copied" } else { "moved" },
            visible(given)
        );
    }
    text.extend(
        added
            .list
            .as_ref()
            .map(|list| format!("  listed in {}\n", visible(list))),
    );
    print(text)
}
