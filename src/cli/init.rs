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
    /// The command for a plain folder of inputs; %s is the input
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// A parameter for a lit configuration (repeatable)
    #[arg(short = 'D', long, value_name = "NAME=VALUE")]
    param: Vec<String>,
}

pub fn main(args: Args) -> Result<u8> {
    let given = args.folder.unwrap_or_default();
    let options = Options {
        binary: args.binary.as_deref().map(program).transpose()?,
        lit_params: args.param,
        ..Options::default()
    };
    let hints = Hints {
        run: args.run.as_deref(),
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
    text += &format!("run: regress {}", new.lowest_level);
    if !given.as_os_str().is_empty() {
        text += &format!(" --config {name}");
    }
    print(text + "\n")?;
    Ok(0)
}
