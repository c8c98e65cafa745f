use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::arguments::{absolute, program};
use super::print;
use crate::config::{Choices, FILE_NAME};
use crate::init::{Hints, draft};
use crate::shell::quote;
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
    let (folder, name) = (absolute(&given)?, given.join(FILE_NAME));
    let (file, name) = (folder.join(FILE_NAME), quote(&name));
    if file.symlink_metadata().is_ok() {
        bail!("{name} exists already, and is left as it is; remove it to write a new one");
    }
    let choices = Choices {
        binary: args.binary.as_deref().map(program).transpose()?,
        lit_params: args.param,
        ..Choices::default()
    };
    let draft = draft(
        &folder,
        &Hints {
            run: args.run.as_deref(),
            choices: &choices,
        },
    )?;
    File::create_new(&file)
        .and_then(|mut file| file.write_all(draft.yaml.as_bytes()))
        .with_context(|| format!("cannot write {name}"))?;

    let mut text = format!("wrote {name} for:\n");
    text.extend(
        draft
            .found
            .iter()
            .map(|line| format!("  {}\n", visible(line))),
    );
    let command = if given.as_os_str().is_empty() {
        "regress 0".to_owned()
    } else {
        format!("regress 0 --config {name}")
    };
    let first = if draft.to_do.is_empty() {
        String::new()
    } else {
        format!("fill in {} there, then ", draft.to_do.join(" and "))
    };
    print(format!("{text}next, {first}run: {command}\n"))?;
    Ok(0)
}
