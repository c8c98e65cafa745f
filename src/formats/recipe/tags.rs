//! The reader of C# and F# tests, whose `<Expects>` tags say what the compiler must report.

use std::ffi::OsString;
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;

use super::stated::{CompilerResult, Stated};
use super::tag_syntax::{Tag, Tags};
use crate::command;
use crate::formats::test_file::TestFile;
use crate::formats::typos;
use crate::plan::{ExitRule, ExpectedExit, LinePattern, Plan};
use crate::text::{Pattern, Problem, clipped, did_you_mean};

#[derive(Clone, Copy, PartialEq)]
enum TagStatus {
    Success,
    Warning,
    Error,
    NotIn,
    Skip,
}

const STATUSES: [(&str, TagStatus); 5] = [
    ("Success", TagStatus::Success),
    ("Warning", TagStatus::Warning),
    ("Error", TagStatus::Error),
    ("NotIn", TagStatus::NotIn),
    ("Skip", TagStatus::Skip),
];

pub fn read(test: &TestFile, stated: &mut Stated, plan: &mut Plan) -> Result<(), Problem> {
    test.source.refuse_bare_carriage_returns()?;
    let tags = Tags::read(&test.source);
    let mut titles = tags.named("Title").map(|tag| clipped(tag.body.bytes(), 0));
    plan.title = titles.find(|title| !title.is_empty());
    plan.typos.extend(tags.typos.iter().cloned());
    let mut expects = Vec::new();
    for tag in tags.named("Expects") {
        match status_of(tag) {
            Ok(status) => expects.push((status, tag)),
            Err(typo) if plan.typos.len() < typos::MOST => plan.typos.push(typo),
            Err(_) => {}
        }
    }
    let first = |wanted| {
        expects
            .iter()
            .find(|(status, _)| *status == wanted)
            .map(|(_, tag)| *tag)
    };
    if let Some(tag) = first(TagStatus::Skip) {
        let reason = Some(clipped(tag.body.bytes(), 0)).filter(|reason| !reason.is_empty());
        plan.skip = Some(reason.unwrap_or_else(|| "its tag says Status=Skip".to_owned()));
        return Ok(());
    }
    let patterns = expects
        .iter()
        .filter_map(|(status, tag)| line_pattern(*status, tag).transpose());
    let error = first(TagStatus::Error);
    let exit = ExpectedExit {
        rule: error.map_or(ExitRule::SUCCESS, |_| ExitRule::Nonzero),
        span: error
            .or(first(TagStatus::Success))
            .or(first(TagStatus::Warning))
            .map(|tag| tag.whole.clone()),
    };
    stated.compiler = Some(CompilerResult {
        exit,
        patterns: patterns.try_collect()?,
    });
    stated.args.extend(words(&tags, "Options")?);
    stated.program_args.extend(words(&tags, "CmdLine")?);
    Ok(())
}

fn status_of(tag: &Tag) -> Result<TagStatus, Problem> {
    let status = tag.attribute("status").ok_or_else(|| {
        tag.whole
            .problem("this tag needs a status, as in `Status=Error`")
    })?;
    let known = STATUSES
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(&status));
    known.map(|&(_, status)| status).ok_or_else(|| {
        tag.whole.problem(format!(
            "`{status}` is not a valid status; {}",
            did_you_mean(&status, STATUSES.map(|(name, _)| name))
        ))
    })
}

fn line_pattern(status: TagStatus, tag: &Tag) -> Result<Option<LinePattern>, Problem> {
    let severity = match status {
        TagStatus::Error => "error ",
        TagStatus::Warning => "warning ",
        _ => "",
    };
    let before = |name, lead| {
        let value = tag.attribute(name).filter(|value| !value.is_empty());
        value
            .map(|value| format!("{lead}{}:.+", regex::escape(&value)))
            .unwrap_or_default()
    };
    let mut text = before("span", "") + &before("id", severity) + &tag.body.bytes().to_str_lossy();
    if text.is_empty() && status == TagStatus::Warning {
        // Otherwise it would pass with no warning at all.
        text = "(?i)warning".to_owned();
    } else if text.is_empty() {
        return Ok(None);
    }
    let pattern = Pattern::new(&text).map_err(|problem| {
        tag.body
            .problem(format!("this is not a valid regular expression: {problem}; to match a special character, put `\\` before it"))
    })?;
    Ok(Some(LinePattern {
        pattern: Arc::new(pattern),
        forbidden: status == TagStatus::NotIn,
        span: Some(tag.whole.clone()),
    }))
}

fn words(tags: &Tags, name: &str) -> Result<Vec<OsString>, Problem> {
    let split = |tag: &Tag| {
        command::split(tag.body.bytes()).ok_or_else(|| {
            tag.body
                .problem("a quote is never closed; add the closing quote")
        })
    };
    Ok(tags
        .named(name)
        .map(split)
        .collect::<Result<Vec<_>, _>>()?
        .concat())
}
