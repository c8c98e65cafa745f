//! Comments that miss one of the suite's own spellings by a slip.

use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::Regex;

use super::rule_keys::Rule;
use crate::formats::typos::MOST;
use crate::text::{Problem, Source};

/// A comment counts when it has the rule's keyword but for one letter, or has a blank before the
/// colon, and the rule takes it once that is mended.
pub fn find(source: &Arc<Source>, rules: &[Rule]) -> Vec<Problem> {
    static IN_PATTERN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[^\\A-Za-z]([A-Za-z][A-Za-z -]{4,}):").expect("it is valid"));
    static IN_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:[#;%*]|//|--)[ \t]*([A-Za-z][A-Za-z -]{3,30}):").expect("it is valid")
    });
    let expects = |rule: &&Rule| {
        rule.stdout.is_some()
            || rule.stderr.is_some()
            || rule.exit.is_some()
            || rule.message.is_some()
    };
    let keywords = rules.iter().filter(expects).filter_map(|rule| {
        let keyword = IN_PATTERN
            .captures(rule.pattern.value.as_str().as_bytes())?
            .get(1)?;
        Some((rule, keyword.as_bytes().to_str().ok()?))
    });
    let keywords = keywords.collect_vec();
    let typo = |line: &[u8]| {
        if rules.iter().any(|rule| rule.pattern.value.is_match(line)) {
            return None;
        }
        let word = IN_COMMENT.captures(line)?.get(1)?;
        let written = word.as_bytes().to_str().ok()?.trim_end();
        let (_, meant) = keywords.iter().find(|(rule, keyword)| {
            let mended = [
                &line[..word.start()],
                keyword.as_bytes(),
                &line[word.end()..],
            ]
            .concat();
            // `expects:` starts a sentence.
            let is_prose = written.strip_suffix('s') == Some(keyword);
            strsim::osa_distance(written, keyword) <= 1
                && !is_prose
                && rule.pattern.value.is_match(&mended)
        })?;
        Some(
            source
                .span_of(word.as_bytes())
                .problem(format!("no rule reads this line; did you mean `{meant}:`?")),
        )
    };
    let lines = source.lines().take_while(|_| !keywords.is_empty());
    lines
        .filter(|line| line.contains(&b':'))
        .filter_map(typo)
        .take(MOST)
        .collect()
}
