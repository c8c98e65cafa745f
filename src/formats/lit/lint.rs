//! In lit tests: checks that nothing reads, and features that nothing has.

use std::sync::Arc;

use bstr::ByteSlice;

use super::calls::CheckPrefixes;
use super::keywords::Keywords;
use crate::filecheck;
use crate::formats::features::Features;
use crate::formats::settings::Settings;
use crate::plan::Plan;
use crate::text::{Problem, Source, Span};

pub fn unused(source: &Arc<Source>, plan: &Plan, settings: &Settings) -> Vec<Problem> {
    let mut prefixes = CheckPrefixes::default();
    plan.steps()
        .for_each(|step| prefixes.add(&step.script, &source.path));
    if prefixes.has_unreadable_call || plan.runs.is_empty() || !settings.has_builtins() {
        return Vec::new();
    }
    let mut used = [prefixes.checks, prefixes.elsewhere].concat();
    let commands = source.lines().filter_map(|line| {
        let keyword = line.split_once_str("RUN:");
        Some(keyword.or(line.split_once_str("DEFINE:"))?.1)
    });
    let commands: Vec<&[u8]> = commands.collect();
    // On another machine the other branch of an `%if` runs, and an unknown substitution may exist.
    let is_open = plan.skip.is_some() || commands.iter().any(|it| it.contains_str("%if"));
    used.extend(is_open.then(|| "CHECK".to_owned()));
    for command in commands {
        let words = command.fields_with(|c| !c.is_ascii_alphanumeric() && !"-_".contains(c));
        // A command may also read the checks by itself, as in `sed -n 's/^; CHECK://p' %s`.
        let is_read = |word: &&[u8]| {
            let is_upper = !word.iter().any(u8::is_ascii_lowercase);
            is_open || is_upper && command.contains_str([word, &b":"[..]].concat())
        };
        let words = words
            .filter(|word| word[0].is_ascii_alphanumeric())
            .filter(is_read);
        used.extend(words.map(|word| word.to_str_lossy().into_owned()));
    }
    let comments = [prefixes.comments, filecheck::default_comment_prefixes()].concat();
    let findings = filecheck::unused_checks(&source.text, &used, &comments);
    findings
        .into_iter()
        .map(|found| source.span(found.span).problem(found.message))
        .collect()
}

pub fn misspelt_features(source: &Arc<Source>, features: &Features) -> Vec<Problem> {
    let names = Keywords::read(source)
        .map(|keywords| keywords.feature_names())
        .unwrap_or_default();
    let unknown = names
        .into_iter()
        .filter(|(name, _)| !features.known().any(|known| known == name));
    let finding = |(name, span): (String, Span)| {
        let likely = features.known().find(|known| is_slip(&name, known))?;
        Some(span.problem(format!(
            "no build has the feature `{name}`; did you mean `{likely}`?"
        )))
    };
    unknown.filter_map(finding).collect()
}

/// Real features also come in families whose names are one letter or digit apart, such as the
/// targets `arm` and `arc`. So a changed letter counts only in a word of some length.
fn is_slip(name: &str, known: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(['-', '_'], "");
    let digits = |text: &str| {
        text.matches(|c: char| c.is_ascii_digit())
            .collect::<String>()
    };
    let changed_word = name
        .split('-')
        .zip(known.split('-'))
        .find(|(own, other)| own != other);
    letters(name) == letters(known)
        || strsim::osa_distance(name, known) == 1
            && digits(name) == digits(known)
            && changed_word.is_none_or(|(own, other)| own.len().max(other.len()) > 3)
}
