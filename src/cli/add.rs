use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::arguments::{Setup, absolute};
use super::output::{print, refused, show_patch};
use crate::edit::Editor;
use crate::edit::add::{Addition, add};
use crate::exec::Workspace;
use crate::formats::{BlessOptions, NewTest};
use crate::paths::name_of;
use crate::run::{Runner, Scheduler};
use crate::suite::{Origin, Planner};
use crate::text::{seconds, visible};

#[derive(clap::Args)]
pub struct Args {
    /// The new test. One inside the suite is moved to its level, and any other is copied
    file: PathBuf,
    /// Write the expectations into FILE.expect
    #[arg(long)]
    sibling: bool,
    /// This level, whatever its time
    #[arg(long, value_name = "N")]
    level: Option<u32>,
    /// Replace the answer or the expectations that the file states
    #[arg(long)]
    force: bool,
    /// Its COMMAND-LINE
    #[arg(last = true)]
    args: Vec<OsString>,
    #[command(flatten)]
    setup: Setup,
}

pub fn main(args: Args) -> Result<u8> {
    let file = absolute(&args.file)?;
    let mut target = args.setup.target(&[])?;
    // The file may come from anywhere, so the current folder has the first say.
    let (mut config, _) = target.load().or_else(|error| {
        target.paths = vec![file.clone()];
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

    let given = name_of(&args.file);
    let addition = Addition {
        file: &file,
        new: NewTest {
            args: &args.args,
            sibling: args.sibling,
        },
        level: args.level,
    };
    let added = match Scheduler::new(1)?
        .map(&[addition], |addition| add(&editor, addition))?
        .remove(0)
    {
        Ok(added) => added,
        Err(refusal) => {
            print(refused(&given, &refusal, &config.base))?;
            return Ok(1);
        }
    };
    show_patch(&added.patch)?;
    let name = visible(&added.test.name);
    let mut text = format!(
        "added {name} at level {}; it took {}\n",
        added.test.level,
        seconds(added.seconds)
    );
    if added.test.path(&config) != file {
        text += &format!(
            "  {} from {}\n",
            if file.exists() { "copied" } else { "moved" },
            visible(&given)
        );
    }
    text.extend(
        added
            .list
            .map(|list| format!("  listed in {}\n", visible(&list))),
    );
    print(text)?;
    Ok(0)
}
