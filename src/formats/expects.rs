//! C# and F# tests: `<Expects>` tags say what the compiler must report.

use std::ffi::OsString;
use std::sync::Arc;

use bstr::ByteSlice;

use super::tags::{Tag, Tags};
use super::{Subject, golden, typos};
use crate::outcome::Failure;
use crate::plan::{ExitRule, Expectation, ExpectedExit, LinePattern, Plan, Step};
use crate::shell;
use crate::text::{Pattern, Source, clipped, did_you_mean};

#[derive(Clone, Copy, PartialEq)]
enum Wish {
    Success,
    Warning,
    Error,
    NotIn,
    Skip,
}

const WISHES: [(&str, Wish); 5] = [
    ("Success", Wish::Success),
    ("Warning", Wish::Warning),
    ("Error", Wish::Error),
    ("NotIn", Wish::NotIn),
    ("Skip", Wish::Skip),
];

pub fn has_tags(source: &Arc<Source>) -> bool {
    Tags::read(source).named("Expects").next().is_some()
}

pub(super) fn plan(subject: &Subject) -> Result<Plan, Failure> {
    subject.source.refuse_bare_carriage_returns()?;
    let tags = Tags::read(&subject.source);
    let title = tags
        .named("Title")
        .map(|tag| clipped(tag.body.bytes(), 0))
        .find(|title| !title.is_empty());
    let mut plan = Plan {
        title,
        typos: [tags.typos.clone(), golden::check_typos(subject)].concat(),
        ..Plan::default()
    };
    let mut wishes = Vec::new();
    for tag in tags.named("Expects") {
        match wish(tag) {
            Ok(wish) => wishes.push((wish, tag)),
            Err(typo) if plan.typos.len() < typos::MOST => plan.typos.push(typo),
            Err(_) => {}
        }
    }
    let first = |wanted| {
        wishes
            .iter()
            .find(|(wish, _)| *wish == wanted)
            .map(|(_, tag)| *tag)
    };
    if let Some(tag) = first(Wish::Skip) {
        let reason = Some(clipped(tag.body.bytes(), 0)).filter(|reason| !reason.is_empty());
        plan.skip = Some(reason.unwrap_or_else(|| "its tag says Status=Skip".to_owned()));
        return Ok(plan);
    }

    let patterns = wishes
        .iter()
        .filter_map(|(wish, tag)| line_pattern(*wish, tag).transpose());
    let patterns: Arc<[LinePattern]> = patterns.collect::<Result<_, _>>()?;
    let (options, program_args) = (words(&tags, "Options")?, words(&tags, "CmdLine")?);
    let settings = subject.settings;
    let compile = settings
        .compile
        .as_ref()
        .ok_or_else(|| Failure::new("the suite gives no `compile` command"))?;
    plan.runs = golden::runs(subject, &options, |draft| {
        let artifact = settings
            .artifact
            .as_ref()
            .map(|template| draft.path(template))
            .transpose()?;
        let mut steps = vec![golden::step(
            draft,
            compile,
            true,
            &[],
            draft.cwd(|| subject.folder().to_owned())?,
        )?];
        steps[0]
            .expectations
            .push(Expectation::Lines(Arc::clone(&patterns)));
        if let Some(tag) = first(Wish::Error) {
            let span = Some(tag.whole.clone());
            steps[0].exit = ExpectedExit {
                rule: ExitRule::Nonzero,
                span: span.clone(),
            };
            steps[0]
                .expectations
                .extend(artifact.map(|path| Expectation::NoFile { path, span }));
        } else {
            steps[0].exit.span = first(Wish::Success)
                .or(first(Wish::Warning))
                .map(|tag| tag.whole.clone());
            if let Some(run) = &settings.run {
                let mut step = golden::step(
                    draft,
                    run,
                    false,
                    &program_args,
                    draft.cwd(|| draft.scratch().to_owned())?,
                )?;
                golden::expect_of_program(draft, &mut step)?;
                steps.push(Step {
                    needs: artifact,
                    ..step
                });
            }
        }
        steps.extend(golden::artifact_checks(draft)?);
        Ok(steps)
    })?;
    Ok(plan)
}

fn wish(tag: &Tag) -> Result<Wish, Failure> {
    let status = tag.attribute("status").ok_or_else(|| {
        tag.whole
            .failure("this tag needs a status, as in `Status=Error`")
    })?;
    let known = WISHES
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(&status));
    known.map(|&(_, wish)| wish).ok_or_else(|| {
        tag.whole.failure(format!(
            "`{status}` is no status; {}",
            did_you_mean(&status, WISHES.map(|(name, _)| name))
        ))
    })
}

fn line_pattern(wish: Wish, tag: &Tag) -> Result<Option<LinePattern>, Failure> {
    let severity = match wish {
        Wish::Error => "error ",
        Wish::Warning => "warning ",
        _ => "",
    };
    let before = |name, lead| {
        let value = tag.attribute(name).filter(|value| !value.is_empty());
        value
            .map(|value| format!("{lead}{}:.+", regex::escape(&value)))
            .unwrap_or_default()
    };
    let mut text = before("span", "") + &before("id", severity) + &tag.body.bytes().to_str_lossy();
    if text.is_empty() && wish == Wish::Warning {
        // Otherwise it would pass with no warning at all.
        text = "(?i)warning".to_owned();
    } else if text.is_empty() {
        return Ok(None);
    }
    let pattern = Pattern::new(&text).map_err(|problem| {
        tag.body
            .failure(format!("this is no regular expression: {problem}"))
    })?;
    Ok(Some(LinePattern {
        pattern: Arc::new(pattern),
        forbidden: wish == Wish::NotIn,
        span: Some(tag.whole.clone()),
    }))
}

fn words(tags: &Tags, name: &str) -> Result<Vec<OsString>, Failure> {
    let split = |tag: &Tag| {
        shell::split(tag.body.bytes()).ok_or_else(|| tag.body.failure("a quote is never closed"))
    };
    Ok(tags
        .named(name)
        .map(split)
        .collect::<Result<Vec<_>, _>>()?
        .concat())
}
