use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::arguments::{SecondOpinion, Setup, absolute, find_tests};
use super::output::print;
use crate::exec::Workspace;
use crate::reduce::{Reduction, Request};
use crate::run::{Runner, Scheduler};
use crate::suite::{Planner, check_programs};
use crate::text::{counted, seconds, visible, visible_path};

#[derive(clap::Args)]
pub struct Args {
    /// The failing test, which stays as it is
    test: PathBuf,
    /// The new file for the result
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Use the built-in reducer, even where another is installed
    #[arg(long)]
    built_in: bool,
    /// How many candidates are tried at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    second_opinion: SecondOpinion,
    #[command(flatten)]
    setup: Setup,
}

pub fn main(args: Args) -> Result<u8> {
    let (started, output) = (Instant::now(), visible_path(&args.output));
    ensure!(
        !args.test.is_dir(),
        "reduce takes one test, not a folder; name the file that fails"
    );
    ensure!(
        args.output.symlink_metadata().is_err(),
        "{output} exists already; give --output a new name"
    );
    let plain_target = args.setup.target(&[args.test])?;
    let (plain_config, _) = plain_target.load()?;
    let target = args.second_opinion.put_into(plain_target)?;
    let (config, found) = find_tests(&target)?;
    let workspace = Workspace::open(&config.home, None)?;
    let (planner, runner) = (
        Planner::new(&config, &workspace),
        Runner::new(&workspace, &config.base),
    );
    check_programs(&planner, &found.tests)?;

    let jobs = args.jobs.map_or(target.jobs, NonZeroUsize::get);
    let mut scheduler = Scheduler::new(jobs)?;
    let request = Request {
        planner: &planner,
        plain_planner: &Planner::new(&plain_config, &workspace),
        tests: &found.tests,
        jobs,
        output: &absolute(&args.output)?,
        built_in: args.built_in,
    };
    // On a worker, so that a signal can end the test's first run too.
    let prepare = |(): &()| Reduction::prepare(&request, &runner, &workspace);
    let reduction = scheduler.map(&[()], prepare)?.remove(0)?;
    let (kept, before) = (&reduction.diagnosis, reduction.size_before);
    let cause = visible(kept.cause.as_deref().unwrap_or_default());
    let reducer = (reduction.reducer.as_ref()).map_or("the built-in reducer".into(), |words| {
        visible_path(Path::new(&words[0]))
    });
    print(format!(
        "keeping this failure: {}: {cause}\nusing {reducer}\n",
        kept.kind
    ))?;
    // A tester's arguments stand in no directive, so the result does not show them.
    let args = &reduction.failing_run().args;
    if !args.is_empty() {
        print(format!("with the arguments {}\n", visible(args)))?;
    }

    let mut shown = (Instant::now(), before);
    let ended = reduction.run(&mut scheduler, || {
        if shown.0.elapsed() > Duration::from_secs(1) && reduction.size() < shown.1 {
            shown = (Instant::now(), reduction.size());
            _ = writeln!(io::stderr(), "{} left", counted(shown.1, "byte"));
        }
    });
    print(format!(
        "wrote {output}: {} of {before}, after {} in {}\n",
        counted(reduction.size(), "byte"),
        counted(reduction.candidates(), "candidate"),
        seconds(started.elapsed().as_secs_f64())
    ))?;
    if reduction.drops_expectations {
        print("the original's expectations may not hold for it; `regress add` writes new ones\n")?;
    }
    ended.map(|()| 0)
}
