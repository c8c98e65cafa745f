//! The first word may be a command, a level or a path, so clap takes a misspelt command for a path.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Result, bail};
use clap::{CommandFactory, Subcommand};

use super::{Cli, Command};
use crate::suite::is_in_lit_suite;
use crate::text::closest;

pub fn refuse(first: &OsStr) -> Result<()> {
    let could_be_command = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && !word.contains(['/', '.'])
            && !(Command::has_subcommand(word) || *word == "help")
            && Path::new(word).symlink_metadata().is_err()
    };
    let Some(word) = first.to_str().filter(could_be_command) else {
        return Ok(());
    };
    let cli = Cli::command();
    let shown = cli.get_subcommands().filter(|it| !it.is_hide_set());
    let names = shown.map(clap::Command::get_name).chain(["help"]);
    match closest(word, names, 1 + usize::from(word.len() > 4)) {
        Some(name) => bail!("unknown command `{word}`; did you mean `regress {name}`?"),
        // In a build folder, lit also knows the names that exist only among the sources.
        None if is_in_lit_suite(&std::env::current_dir()?) => Ok(()),
        None => bail!(
            "unknown command `{word}`, and no file or folder has that name; `regress --help` lists the commands"
        ),
    }
}
