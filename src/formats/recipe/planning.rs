//! From what the readers find to the runs of a plan.

use itertools::Itertools;

use super::stated::Stated;
use super::streams::Streams;
use super::style::Style;
use super::{directives, steps, tags, title};
use crate::formats::budget::Budget;
use crate::formats::run_builder::RunBuilder;
use crate::formats::settings::Tester;
use crate::formats::test_file::TestFile;
use crate::formats::testers::{applies, suits_args};
use crate::formats::typos::misspelt_checks;
use crate::plan::Plan;
use crate::text::{Problem, problem_at};

pub fn fill(style: Style, test: &TestFile, plan: &mut Plan) -> Result<(), Problem> {
    let (mut stated, settings) = (Stated::default(), &test.settings);
    if style == Style::Expects {
        tags::read(test, &mut stated, plan)?;
    }
    let prefixes = settings
        .keys
        .recipe
        .checks
        .iter()
        .flatten()
        .filter_map(steps::prefix_of)
        .collect_vec();
    plan.typos.extend(misspelt_checks(
        &test.source,
        &prefixes,
        &crate::filecheck::default_comment_prefixes(),
    ));
    if plan.skip.is_some() {
        return Ok(());
    }
    let taken = super::rules::read(test, &mut stated, plan)?;
    let has_directives =
        !taken.is_empty() | directives::read(style, test, &taken, &mut stated, plan)?;
    if style == Style::Golden && !has_directives {
        plan.title = title::first_comment(&test.source.text);
    }

    let streams = Streams::new(style, test, &stated)?;
    let is_wanted =
        |tester: &&Tester| tester.chosen && !stated.disabled_testers.contains(&tester.name);
    let mut testers = Vec::new();
    for tester in settings.testers.iter().filter(is_wanted) {
        let builder = RunBuilder::new(test, tester, 0, &[]);
        let expected = streams.expected(&builder)?;
        if applies(tester, test, || {
            expected[0].as_ref().map_or(b"", |(text, _)| text.text())
        }) {
            testers.push((tester, expected, super::companions::args(&builder)?));
        }
    }
    let no_command_line = stated.command_lines.is_empty().then(Default::default);
    let no_listed_args = test.listed_args.is_empty().then(Vec::new);
    let command_lines = stated.command_lines.iter().chain(&no_command_line);
    let mut budget = Budget::default();
    for (listed_args, (own_args, command_line)) in test
        .listed_args
        .iter()
        .chain(&no_listed_args)
        .cartesian_product(command_lines)
    {
        for (tester, expected, args_from_file) in &testers {
            let args = [&stated.args[..], args_from_file, listed_args, own_args].concat();
            if !suits_args(tester, test, &args) {
                continue;
            }
            let builder = RunBuilder::new(test, tester, plan.runs.len(), &args);
            let steps = match &tester.keys.commands {
                Some(commands) => steps::of_tester(&builder, commands)?,
                None => {
                    steps::of_recipe(&builder, &stated, expected.clone(), command_line.as_ref())?
                }
            };
            let run = builder.finish(steps, stated.timeout)?;
            budget
                .spend_on(&run)
                .map_err(|problem| problem_at(command_line.as_ref(), problem))?;
            plan.runs.push(run);
        }
    }
    Ok(())
}
