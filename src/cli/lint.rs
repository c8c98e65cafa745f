use anyhow::Result;

use super::arguments::{Select, find_tests};
use super::output::print;
use crate::exec::Workspace;
use crate::keys::Typos;
use crate::lint::{DOES_NOTHING, lint, vacuous};
use crate::run::{Runner, Scheduler};
use crate::suite::Planner;
use crate::text::{counted, visible};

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
    let (mut config, found) = find_tests(&target)?;
    let mut scheduler = Scheduler::new(target.jobs)?;
    let (findings, untried) = if args.vacuous {
        config.options.wrapper = Some(DOES_NOTHING.map(Into::into).into());
        config.options.typos = Some(Typos::Warn);
        let workspace = Workspace::open(&config.home, None)?;
        let (planner, runner) = (
            Planner::new(&config, &workspace),
            Runner::new(&workspace, &config.base),
        );
        vacuous(&planner, &runner, &mut scheduler, &found.tests)?
    } else {
        let workspace = Workspace::planned(&config.home);
        (
            lint(&Planner::new(&config, &workspace), &mut scheduler, &found)?,
            0,
        )
    };
    drop(scheduler);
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
            "note: {} not tried, because bash runs their commands or they only start utilities\n",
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
