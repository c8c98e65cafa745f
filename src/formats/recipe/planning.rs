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
use crate::plan::{ExpectedText, Plan};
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
    let has_directives = directives::read(style, test, &mut stated, plan)?;
    if style == Style::Golden && !has_directives {
        plan.title = title::first_comment(&test.source.text);
    }

    let streams = Streams::new(style, test, &stated)?;
    let is_wanted =
        |tester: &&Tester| tester.chosen && !stated.disabled_testers.contains(&tester.name);
    let mut testers = Vec::new();
    for tester in settings.testers.iter().filter(is_wanted) {
        let expected = streams.expected(&RunBuilder::new(test, tester, 0, &[]))?;
        if applies(
            tester,
            test,
            expected[0].as_deref().map_or(b"", ExpectedText::text),
        ) {
            testers.push((tester, expected));
        }
    }
    let no_command_line = stated.command_lines.is_empty().then(Default::default);
    let mut budget = Budget::default();
    for (own_args, command_line) in stated.command_lines.iter().chain(&no_command_line) {
        let args = [&stated.args[..], own_args].concat();
        for (tester, expected) in testers
            .iter()
            .filter(|(tester, _)| suits_args(tester, test, &args))
        {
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
