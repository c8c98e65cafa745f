use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::history;
use crate::keys::parse_duration;
use crate::outcome::Kind;
use crate::paths::{name_of, real};
use crate::report::compare::{Threshold, compare, write_html, write_text};
use crate::report::{create, what_was_tested};

#[derive(clap::Args)]
pub struct Args {
    /// The earlier run: a JSON report, last~1, or a number from `regress history`
    #[arg(default_value = "last~1")]
    before: PathBuf,
    /// The later run
    #[arg(default_value = "last")]
    after: PathBuf,
    /// Write a web page with scatter and cactus plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How many times longer a test must take to count as slower
    #[arg(long, value_name = "X", default_value_t = Threshold::default().ratio)]
    ratio: f64,
    /// How much longer it must take, too [default: 0.2s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    min_time: Option<Duration>,
    /// List only the new failures of this kind (repeatable)
    #[arg(long, value_delimiter = ',')]
    kind: Vec<Kind>,
    #[command(flatten)]
    history: history::Args,
}

pub fn main(args: Args) -> Result<u8> {
    ensure!(
        args.ratio > 1.0,
        "--ratio must be above 1; with 1.5, a test counts as slower when it takes half as long again"
    );
    let names = [&args.before, &args.after].map(|name| name_of(name));
    let names = [&*names[0], &*names[1]];
    let (before, after) = (
        args.history.outcomes(&args.before)?,
        args.history.outcomes(&args.after)?,
    );
    for (name, outcomes) in names.iter().zip([&before, &after]) {
        ensure!(
            !outcomes.is_empty(),
            "{name} has no results to compare; `regress history` lists the recorded runs"
        );
    }
    let min_seconds = args
        .min_time
        .map_or(Threshold::default().min_seconds, |time| time.as_secs_f64());
    let mut comparison = compare(
        &before,
        &after,
        Threshold {
            ratio: args.ratio,
            min_seconds,
        },
    );
    if !args.kind.is_empty() {
        comparison
            .changes
            .retain(|change| change.failure.is_some_and(|kind| args.kind.contains(&kind)));
    }
    if let Some(path) = &args.html {
        let is_input = [&args.before, &args.after]
            .iter()
            .any(|input| real(input) == real(path));
        ensure!(
            !is_input,
            "--html would overwrite the report {}; give the page a name of its own",
            name_of(path)
        );
        let mut page = create(path)?;
        let written =
            write_html(&before, &after, &comparison, names, &mut page).and_then(|()| page.flush());
        written.with_context(|| format!("cannot write {}", name_of(path)))?;
    }
    let [old, new] = [(names[0], &before), (names[1], &after)].map(|(name, outcomes)| {
        let tested = outcomes
            .iter()
            .find_map(|outcome| outcome.tested.as_deref());
        tested.map_or(name.to_owned(), |tested| {
            format!("{name} ({})", what_was_tested(tested))
        })
    });
    write_text(
        &comparison,
        [&old, &new],
        console::colors_enabled(),
        &mut io::stdout().lock(),
    )?;
    Ok(u8::from(comparison.got_worse()))
}
