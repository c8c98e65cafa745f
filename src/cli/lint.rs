use anyhow::Result;

use super::arguments::{Select, find_tests};
use super::print;
use crate::lint::{lint, vacuous};
use crate::run::Engine;
use crate::text::{counted, visible};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Run the tests with a program that does nothing, and report those that still pass
    #[arg(long)]
    vacuous: bool,
    #[command(flatten)]
    select: Select,
}

pub fn main(args: Args) -> Result<u8> {
    let target = args.select.target_at_every_level()?;
    let (config, found) = find_tests(&target)?;
    let workspace = if args.vacuous {
        Workspace::open(&config.home, None)?
    } else {
        Workspace::planned(&config.home)
    };
    let engine = Engine::new(&config, &workspace);
    let (findings, untried) = match args.vacuous {
        true => vacuous(&engine, &found.tests, target.jobs),
        false => (lint(&engine, &found, target.jobs), 0),
    };
    let mut text: String = findings
        .iter()
        .map(|each| {
            format!(
                "{}:{}: {}\n",
                visible(&each.file),
                each.line,
                visible(&each.message)
            )
        })
        .collect();
    if untried > 0 {
        text += &format!(
            "note: {} not tried: bash runs them, or they start only utilities\n",
            counted(untried, "test")
        );
    }
    print(
        text + &format!(
            "{} in {}\n",
            counted(findings.len(), "finding"),
            counted(found.tests.len(), "test")
        ),
    )?;
    Ok(u8::from(!findings.is_empty()))
}
