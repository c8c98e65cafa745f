use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::arguments::{Setup, find_tests};
use super::output::print;
use crate::exec::Workspace;
use crate::report::describe_plan;
use crate::suite::Planner;
use crate::text::visible;

#[derive(clap::Args)]
pub struct Args {
    /// The test
    file: PathBuf,
    #[command(flatten)]
    setup: Setup,
}

pub fn main(args: Args) -> Result<u8> {
    if args.file.is_dir() {
        bail!("explain takes one test, not a folder; `regress list` names the tests in a folder");
    }
    let (config, found) = find_tests(&args.setup.target(&[args.file])?)?;
    let workspace = Workspace::planned(&config.home);
    let planner = Planner::new(&config, &workspace);
    let (mut text, mut status) = (String::new(), 0);
    for test in &found.tests {
        let suite = &config.suites[test.suite];
        let format = suite.format.traits().name;
        writeln!(
            text,
            "{}\n  suite {}, format {format}, level {}",
            visible(&test.name),
            visible(&suite.name),
            test.level
        )?;
        text.extend(
            planner
                .missing_program(test)
                .map(|problem| format!("  {problem}\n")),
        );
        let plan = planner.plan(test);
        status |= u8::from(!plan.errors().is_empty());
        describe_plan(&plan, &config.base, &mut text)?;
    }
    print(text)?;
    Ok(status)
}
