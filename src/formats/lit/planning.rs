//! From a test's keywords to its plan.

use std::ffi::OsString;

use itertools::Itertools;

use super::calls::CheckPrefixes;
use super::handed::{Handed, REPORTED};
use super::keywords::{Expression, Keywords};
use super::{against, expand, expression, typos};
use crate::command::{Line, Script, fill_text};
use crate::exec::Environment;
use crate::formats::features::Features;
use crate::formats::run_builder::RunBuilder;
use crate::formats::test_file::TestFile;
use crate::formats::testers::{applies, suits_args};
use crate::formats::typos::misspelt_checks;
use crate::paths::{anchored, parent};
use crate::plan::{KnownFailure, Plan, Run};
use crate::text::Problem;

pub fn fill(test: &TestFile, plan: &mut Plan) -> Result<(), Problem> {
    let (source, settings) = (&test.source, &test.settings);
    if let Some(handed) = test.handed {
        return hand_over(test, handed, plan);
    }
    if test.listed_args.iter().any(|args| !args.is_empty()) {
        return Err(source.problem(
            "the test list gives arguments to this lit test; move them into its `RUN:` lines",
        ));
    }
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
    let keys = &settings.keys.lit;
    plan.retries = keywords.retries.or(keys.retries).unwrap_or(0);
    plan.skip = skip_reason(
        &keywords,
        &features,
        keys.limit_to_features.as_deref().unwrap_or_default(),
    )?;
    let exec_folder = (keys.exec_root.as_ref())
        .map(|root| anchored(&anchored(&settings.home, root), parent(test.relative)));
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
        tester.chosen && applies(tester, test, || b"") && suits_args(tester, test, &[])
    }) {
        let mut builder = RunBuilder::new(test, tester, plan.runs.len(), &[]);
        builder.output_folder = exec_folder.as_ref().map(|folder| folder.join("Output"));
        let script = match expand::lines(&builder, &keywords, &features) {
            Ok(lines) => Script {
                lit_shell: keys.has_lit_shell(),
                ..builder.script(lines)
            },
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
            plan.skip = Some("its `%if` conditions leave no command to run".to_owned());
        }
        prefixes.add(&script, &source.path);
        let cwd = builder.cwd(|| {
            exec_folder
                .clone()
                .unwrap_or_else(|| builder.scratch().to_owned())
        })?;
        // Each line says where the test goes, so the command must not.
        let compared = (settings.bare_against())
            .and_then(|other| against::steps(&builder, &script, &cwd, other));
        // `XFAIL:` speaks of the checks, which are then not made.
        plan.known_failure.take_if(|_| compared.is_some());
        let steps = compared.unwrap_or_else(|| vec![builder.step(builder.wrapped(script), cwd)]);
        let variables = test_variables(&builder);
        let mut run = builder.finish(steps, None)?;
        run.environment = run.environment.with_late(&variables);
        plan.runs.push(run);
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

/// The values of `test-env`. The suite's substitutions are for commands, and do not apply.
fn test_variables(builder: &RunBuilder) -> Vec<(OsString, OsString)> {
    let lookup = |rest: &[u8]| match rest {
        _ if rest.starts_with(b"%{scratch}") => {
            Some(("%{scratch}".len(), vec![builder.scratch().into()]))
        }
        _ if rest.starts_with(b"%{relative}") => {
            Some(("%{relative}".len(), vec![builder.test.relative.into()]))
        }
        _ => builder.placeholder(rest),
    };
    let templates = builder.test.settings.keys.lit.test_env.iter();
    templates
        .map(|(name, text)| (name.into(), fill_text(text.as_bytes(), &lookup)))
        .collect()
}

/// One step, in which lit runs the test and reports its status.
fn hand_over(test: &TestFile, handed: &Handed, plan: &mut Plan) -> Result<(), Problem> {
    let settings = &test.settings;
    let Some(tester) = settings.testers.iter().find(|tester| tester.chosen) else {
        return Ok(());
    };
    let regress = std::env::current_exe().map_err(|error| Problem::new(error.to_string()))?;
    let mut words = settings.wrapper.clone();
    words.push(regress.into());
    words.extend(handed.arguments(settings.binary.as_ref()));
    let builder = RunBuilder::new(test, tester, 0, &[]);
    let step = builder.step(
        Script::new(vec![Line::of_words(&words, None)]),
        settings.home.clone(),
    );
    let launcher = ("REGRESS_LIT".into(), handed.launcher().map(Into::into));
    plan.runs.push(Run {
        // lit gives the test the environment of its configuration.
        environment: Environment::inherited().with(&[launcher]),
        reported: REPORTED,
        ..builder.finish(vec![step], None)?
    });
    Ok(())
}

fn holds(condition: &Expression, features: &Features) -> Result<bool, Problem> {
    expression::evaluate(&condition.text, &features.present, &mut |_| {})
        .map_err(|problem| condition.span.problem(problem))
}

fn skip_reason(
    keywords: &Keywords,
    features: &Features,
    limits: &[String],
) -> Result<Option<String>, Problem> {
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
    if limits.is_empty() {
        return Ok(None);
    }
    let mut without = Features {
        present: features.present.clone(),
        ..Features::default()
    };
    without.present.retain(|name| !limits.contains(name));
    for each in &keywords.requires {
        if !holds(each, &without)? {
            return Ok(None);
        }
    }
    Ok(Some(format!(
        "it requires none of {} (`limit-to-features`)",
        limits.join(", ")
    )))
}
