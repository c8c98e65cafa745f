//! Expectations that nothing reads, or that contradict the test.

use std::path::PathBuf;

use bstr::ByteSlice;
use itertools::Itertools;

use super::directive_syntax::{Directive, Directives};
use super::directives::sibling;
use super::infer::inferred_lines;
use super::style::Style;
use crate::answers::answers;
use crate::formats::test_file::TestFile;
use crate::keys::switched_on;
use crate::paths::{name_of, relative};
use crate::plan::{ExpectedText, Plan, Reader, Stream};
use crate::text::{Problem, Span};

pub fn findings(style: Style, test: &TestFile, plan: &Plan) -> Vec<Problem> {
    let mut findings = hidden_directives(style, test);
    let Some(expected) = plan
        .steps()
        .find_map(|step| step.text(Stream::Stdout))
        .map(|text| &*text.expected)
    else {
        return findings;
    };
    findings.extend(contradiction(test, expected));
    if let (
        ExpectedText::Lines {
            spans,
            reader: Reader::Directive | Reader::Rule,
            ..
        },
        Some(pattern),
    ) = (expected, switched_on(&test.settings.keys.recipe.golden))
    {
        let hidden = super::companions::named_by(pattern, test).find(|file| file.exists());
        let finding = |(span, file): (&Span, PathBuf)| {
            span.problem(format!(
                "this line overrides {}, so that file is never compared; remove one of them",
                name_of(&relative(test.base, &file))
            ))
        };
        findings.extend(spans.first().zip(hidden).map(finding));
    }
    findings
}

fn hidden_directives(style: Style, test: &TestFile) -> Vec<Problem> {
    let Ok(Some(sibling)) = sibling(style, test) else {
        return Vec::new();
    };
    let own = Directives::read(
        &test.source,
        switched_on(&test.settings.keys.recipe.comment),
    );
    let hidden = |directive: &Directive| {
        directive.value.problem(format!(
            "this `{}:` is ignored, because the test's directives are read from {}",
            directive.kind.name(),
            sibling.name
        ))
    };
    own.all.iter().map(hidden).collect()
}

/// An expected answer that is the opposite of the one that the test states.
fn contradiction(test: &TestFile, expected: &ExpectedText) -> Option<Problem> {
    let (stated, opposites) = (inferred_lines(test), test.settings.opposites());
    let answer_in = |line: &[u8]| answers(line, opposites).next().map(str::to_owned);
    let answers = expected.text().lines().filter_map(answer_in).collect_vec();
    // With more or fewer answers than statuses, it is not certain which belongs to which.
    let pairs = stated
        .iter()
        .zip(&answers)
        .filter(|_| stated.len() == answers.len());
    pairs.into_iter().find_map(|(line, expected)| {
        let status = answer_in(&line.text).filter(|status| status != expected)?;
        let are_opposite = opposites
            .iter()
            .any(|pair| pair.contains(&status) && pair.contains(expected));
        are_opposite.then(|| {
            line.span.problem(format!(
                "the test states `{status}` here, and expects `{expected}`; one of them is wrong"
            ))
        })
    })
}
