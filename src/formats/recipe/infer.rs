//! The reader behind `infer`: expected output from what a test states in its own language.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;

use super::keys::OpenAnswers;
use super::stated::StatedLine;
use crate::formats::test_file::TestFile;
use crate::keys::switched_on;
use crate::plan::Reader;
use crate::text::{Source, Span};

/// Separates the lines that an open answer allows.
const OR: &str = "|";

pub fn inferred_lines(test: &TestFile) -> Vec<StatedLine> {
    let (source, keys) = (&test.source, &test.settings.keys.recipe);
    let escaped = |name: Option<&OsStr>| name.unwrap_or_default().as_bytes().replace("$", "$$");
    let (stem, name) = (
        escaped(source.path.file_stem()),
        escaped(source.path.file_name()),
    );
    let is_live = |span: &Span| {
        let before = &source.text[span
            .line_range()
            .start
            .max(span.range.start.saturating_sub(4096))
            ..span.range.start];
        switched_on(&keys.comment).is_none_or(|leader| {
            match leader.ends_with(char::is_alphanumeric) {
                true => !before.trim_ascii_start().starts_with_str(leader),
                false => !before.contains_str(leader),
            }
        })
    };
    let mut all = Vec::new();
    for rule in keys
        .infer
        .iter()
        .flatten()
        .filter(|rule| rule.files.is_match(test.relative))
    {
        let template = rule
            .output
            .as_bytes()
            .replace("%{stem}", &stem)
            .replace("%{name}", &name);
        let line = |groups: regex::bytes::Captures| {
            let mut text = Vec::new();
            groups.expand(&template, &mut text);
            StatedLine {
                text,
                span: source.span(groups.get(1).unwrap_or(groups.get_match()).range()),
                reader: Reader::Inferred,
            }
        };
        // What is commented out counts only when there is nothing else.
        let (live, commented): (Vec<_>, Vec<_>) = rule
            .pattern
            .value
            .captures_iter(&source.text)
            .map(line)
            .partition(|line| is_live(&line.span));
        let mut lines = if live.is_empty() { commented } else { live };
        if let Some(open) = rule.open.as_ref().filter(|_| !lines.is_empty()) {
            add_open_answers(&mut lines, open, source, &is_live);
        }
        all.extend(lines);
    }
    all
}

fn add_open_answers(
    lines: &mut Vec<StatedLine>,
    open: &OpenAnswers,
    source: &Arc<Source>,
    is_live: &dyn Fn(&Span) -> bool,
) {
    let spans = |regex: &regex::bytes::Regex| {
        regex
            .find_iter(&source.text)
            .map(|found| source.span(found.range()))
            .filter(is_live)
            .collect_vec()
    };
    let marks = spans(&open.pattern.value);
    if marks.is_empty() {
        return;
    }
    let questions = spans(&open.question.value);
    let question_after =
        |span: &Span| questions.partition_point(|question| question.range.start < span.range.start);
    let mut answered: HashSet<usize> = lines
        .iter()
        .map(|line| question_after(&line.span))
        .chain([questions.len()])
        .collect();
    for span in marks
        .into_iter()
        .filter(|mark| answered.insert(question_after(mark)))
    {
        lines.push(StatedLine {
            text: open.answers.join(OR).into(),
            span,
            reader: Reader::OpenAnswer,
        });
    }
    lines.sort_by_key(|line| line.span.range.start);
}
