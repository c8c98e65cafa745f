//! Comments that were meant for one of the suite's rules, and miss it by a typo.

use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::Regex;

use super::rule_keys::Rule;
use crate::formats::typos::MOST;
use crate::text::{Problem, Source};

/// Values that are spelt like ordinary words.
const LITERALS: [&str; 4] = ["true", "false", "nil", "null"];

/// A comment counts when it has the rule's keyword but for one letter, a blank before the colon or
/// no colon, and the rule takes it once that is mended.
pub fn find(source: &Arc<Source>, rules: &[Rule]) -> Vec<Problem> {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:[#;%*]|//|--)[ \t]*([A-Za-z][A-Za-z -]{3,30})").expect("it is valid")
    });
    let keywords = rules
        .iter()
        .filter_map(|rule| Some((rule, keyword_of(rule)?)));
    // Of `expect` and `expect runtime error`, the longer one fits better.
    let keywords = keywords
        .sorted_by_key(|(_, it)| it.len())
        .rev()
        .collect_vec();
    let typo = |line: &[u8]| {
        if rules.iter().any(|rule| rule.pattern.value.is_match(line)) {
            return None;
        }
        let comments = COMMENT.captures_iter(line).filter_map(|it| it.get(1));
        let mut pairs = comments.cartesian_product(&keywords);
        pairs.find_map(|(words, &(rule, keyword))| {
            let (code, comment) = line.split_at(words.start());
            let (written, value) = misspelt(comment, words.len(), keyword).or_else(|| {
                without_colon(comment, keyword).filter(|it| is_value(it.1, keyword, code, source))
            })?;
            let mended = [code, keyword.as_bytes(), b":", value].concat();
            let message = format!("no rule matches this line; did you mean `{keyword}:`?");
            (rule.pattern.value.is_match(&mended)).then(|| source.span_of(written).problem(message))
        })
    };
    let lines = source.lines().take_while(|_| !keywords.is_empty());
    lines.filter_map(typo).take(MOST).collect()
}

/// The words before the colon in the pattern of a rule that expects something.
fn keyword_of(rule: &Rule) -> Option<&str> {
    static KEYWORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[^\\A-Za-z]([A-Za-z][A-Za-z -]{4,}):").expect("it is valid"));
    let expects = rule.stdout.is_some()
        || rule.stderr.is_some()
        || rule.exit.is_some()
        || rule.message.is_some();
    let pattern = expects.then(|| rule.pattern.value.as_str().as_bytes())?;
    KEYWORD.captures(pattern)?.get(1)?.as_bytes().to_str().ok()
}

/// The comment's first `length` bytes and what follows their colon, if they are nearly the keyword.
fn misspelt<'a>(comment: &'a [u8], length: usize, keyword: &str) -> Option<(&'a [u8], &'a [u8])> {
    let (words, rest) = comment.split_at(length);
    let (written, value) = (words.to_str().ok()?.trim_end(), rest.strip_prefix(b":")?);
    // `expects:` starts a sentence.
    let is_prose = written.strip_suffix('s') == Some(keyword);
    (strsim::osa_distance(written, keyword) <= 1 && !is_prose).then_some((words, value))
}

/// The keyword and what follows it, if a blank or a semicolon stands in place of the colon.
fn without_colon<'a>(comment: &'a [u8], keyword: &str) -> Option<(&'a [u8], &'a [u8])> {
    let rest = comment.strip_prefix(keyword.as_bytes())?;
    let rest = rest.strip_prefix(b";").unwrap_or(rest);
    (rest.first()?.is_ascii_whitespace()).then_some((&comment[..keyword.len()], rest))
}

/// Tells `expect 5` from `expect no error here`, and from code in a comment such as `result = 5`.
fn is_value(text: &[u8], keyword: &str, code: &[u8], source: &Source) -> bool {
    let text = text.trim_ascii();
    let is_word = |field: &[u8]| {
        let word = field.trim_end_with(|c| ".,:;!?)".contains(c));
        !word.is_empty()
            && word.iter().all(u8::is_ascii_lowercase)
            && !LITERALS.iter().any(|it| it.as_bytes() == word)
    };
    let Some(first) = text.fields().next() else {
        return false;
    };
    let is_call = text
        .windows(2)
        .any(|it| it[0].is_ascii_alphabetic() && it[1] == b'(');
    let is_operator = first.iter().all(|byte| b"=+-*/<>|&:.".contains(byte));
    let is_code = is_call || is_operator || text.ends_with(b";");
    let is_prose = text.fields().any(is_word) || text.ends_with(b".");
    let is_quoted_in_test = ["\"", "'"].iter().any(|quote| {
        let quoted = [quote.as_bytes(), text, quote.as_bytes()].concat();
        source.text.contains_str(quoted)
    });
    let is_in_code = code.words().last().map(str::as_bytes) == Some(text);
    // Prose hardly ever starts with several words of a keyword and goes on with a capital.
    let starts_message = keyword.contains(' ') && first[0].is_ascii_uppercase();
    !is_code && !is_prose || is_quoted_in_test || is_in_code || starts_message
}
