//! From a test's keywords to its plan.

use itertools::Itertools;

use super::calls::CheckPrefixes;
use super::keywords::{Expression, Keywords};
use super::{expand, expression, typos};
use crate::command::Line;
use crate::formats::features::Features;
use crate::formats::run_builder::RunBuilder;
use crate::formats::test_file::TestFile;
use crate::formats::testers::{applies, suits_args};
use crate::formats::typos::misspelt_checks;
use crate::plan::{KnownFailure, Plan};
use crate::text::Problem;

pub fn fill(test: &TestFile, plan: &mut Plan) -> Result<(), Problem> {
    let (source, settings) = (&test.source, &test.settings);
    source.refuse_bare_carriage_returns()?;
    let keywords = Keywords::read(source)?;
    if !keywords.has_command()
        && settings
            .keys
            .lit
            .preamble
            .as_ref()
            .is_none_or(Vec::is_empty)
    {
        let typo = typos::find(source, &[]).into_iter().next();
        return Err(typo.unwrap_or_else(|| source.problem("this test has no `RUN:` line")));
    }
    let features = test.features().map_err(Problem::new)?;
    plan.retries = keywords.retries;
    plan.skip = skip_reason(&keywords, &features)?;
    for each in &keywords.xfail {
        if each.text == "*" || holds(each, &features)? {
            plan.known_failure = Some(KnownFailure {
                reason: format!("XFAIL: {}", each.text),
                span: Some(each.span.clone()),
            });
        }
    }

    let mut prefixes = CheckPrefixes::default();
    for tester in settings.testers.iter().filter(|tester| {
        tester.chosen && applies(tester, test, b"") && suits_args(tester, test, &[])
    }) {
        let builder = RunBuilder::new(test, tester, plan.runs.len(), &[]);
        let script = match expand::lines(&builder, &keywords, &features) {
            Ok(lines) => builder.script(lines),
            // Where a test does not apply, its substitutions may not exist.
            Err(_) if plan.skip.is_some() => break,
            Err(problem) => return Err(problem),
        };
        if plan.skip.is_none() && script.lines.iter().all(Line::is_empty) {
            if !keywords.has_conditional() {
                return Err(
                    source.problem("every `RUN:` line is empty, so this test checks nothing")
                );
            }
            plan.skip = Some("its `%if` conditions leave no command".to_owned());
        }
        prefixes.add(&script, &source.path);
        let step = builder.step(
            builder.wrapped(script),
            builder.cwd(|| builder.scratch().to_owned())?,
        );
        plan.runs.push(builder.finish(vec![step], None)?);
    }
    plan.typos = typos::find(source, &prefixes.checks);
    if settings.has_builtins() {
        plan.typos.extend(misspelt_checks(
            source,
            &prefixes.checks,
            &prefixes.comments,
        ));
    }
    Ok(())
}

fn holds(condition: &Expression, features: &Features) -> Result<bool, Problem> {
    expression::evaluate(&condition.text, &features.present, &mut |_| {})
        .map_err(|problem| condition.span.problem(problem))
}

fn skip_reason(keywords: &Keywords, features: &Features) -> Result<Option<String>, Problem> {
    let kinds = [
        (&keywords.requires, false, "it requires"),
        (&keywords.unsupported, true, "it is unsupported with"),
    ];
    for (expressions, skips_when, words) in kinds {
        let mut reasons = Vec::new();
        for each in expressions {
            if holds(each, features)? == skips_when {
                reasons.push(&each.text);
            }
        }
        if !reasons.is_empty() {
            return Ok(Some(format!("{words} {}", reasons.iter().join(", "))));
        }
    }
    Ok(None)
}
