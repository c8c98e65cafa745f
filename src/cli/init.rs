use std::convert::Infallible;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::arguments::{absolute, cores, program};
use super::output::print;
use crate::command::quote;
use crate::init::{Hints, init};
use crate::suite::{FILE_NAME, Options};
use crate::text::visible;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to look at [default: the current one]
    folder: Option<PathBuf>,
    /// The program under test
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// The command that runs a test (%s). If repeated, each suite gets the one that works best
    #[arg(long, value_name = "COMMAND")]
    run: Vec<String>,
    /// The tests are the files with this extension (repeatable)
    #[arg(long, value_name = "EXT", value_parser = extension)]
    extension: Vec<String>,
    /// The file with a test's expected output, such as '%{stem}.out', or '' for none
    #[arg(long, value_name = "PATTERN")]
    golden: Option<String>,
    /// A parameter for a lit configuration (repeatable)
    #[arg(short = 'D', long, value_name = "NAME=VALUE")]
    param: Vec<String>,
}

fn extension(text: &str) -> Result<String, Infallible> {
    Ok(text.trim_start_matches(['*', '.']).to_owned())
}

pub fn main(args: Args) -> Result<u8> {
    let given = args.folder.unwrap_or_default();
    let options = Options {
        binary: args.binary.as_deref().map(program).transpose()?,
        lit_params: args.param,
        ..Options::default()
    };
    let hints = Hints {
        commands: &args.run,
        extensions: &args.extension,
        golden: args.golden.as_deref(),
        options: &options,
        jobs: cores(),
    };
    let new = init(&absolute(&given)?, &hints)?;

    let file = given.join(FILE_NAME);
    let name = quote(&file);
    let mut text = format!("wrote {name} for:\n");
    text.extend(
        new.found
            .iter()
            .map(|line| format!("  {}\n", visible(line))),
    );
    text += "next, ";
    if !new.to_do.is_empty() {
        text += &format!(
            "fill in {} there, then ",
            new.to_do.iter().unique().join(" and ")
        );
    }
    text += &match new.lowest_level {
        Some(level) => format!("run: regress {level}"),
        None => "write a test, and run: regress add FILE".to_owned(),
    };
    if !given.as_os_str().is_empty() {
        text += &format!(" --config {name}");
    }
    print(text + "\n")?;
    Ok(0)
}
