//! Lines that were plainly meant as checks, and that FileCheck silently ignores.
//!
//! A finding fails a test, so each rule would rather miss a typo than report prose or another prefix.

use std::cell::LazyCell;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::line::{Finding, Line, is_among, lines};
use crate::filecheck::directive::{
    Directives, Meaning, SUFFIXES, is_prefix_byte, parse_suffix, split_suffix,
};
use crate::filecheck::syntax::{Cursor, is_blank};

/// Words that, right after a directive's name, show that a sentence is about it.
const PROSE: &str = "a above also an and are as at be because below but by can cannot case cases \
    check checks comment comments could directive directives do does doesn't don't each ensures \
    for from has have here if in instead is isn't it line lines matches may means must need needs \
    no of on only or pattern patterns prefix prefixes should since so statement statements test \
    tests that the there these this to used uses verifies was we were what when whether which \
    will with won't would";

/// Words that are one edit from a suffix, but more likely the end of some other prefix.
const REAL_WORDS: &str = "CAME EXT FAME GAME LAME NAME NEAT NEST NET NEWT SAFE SAVE SEXT SME SOME \
    TAME TEXT VEXT ZEXT LABELS";

pub fn typos(text: &[u8], check_prefixes: &[String], comment_prefixes: &[String]) -> Vec<Finding> {
    // If the first letter of a prefix is missing or swapped, the word starts with the second.
    let mut initials = [false; 256];
    for letter in check_prefixes
        .iter()
        .flat_map(|prefix| prefix.bytes().take(2))
    {
        initials[usize::from(letter.to_ascii_lowercase())] = true;
        initials[usize::from(letter.to_ascii_uppercase())] = true;
    }
    let context = LazyCell::new(|| Context::new(text, check_prefixes, comment_prefixes));
    lines(text, |byte| initials[usize::from(byte)])
        .filter(|line| !is_valid_directive(line, check_prefixes))
        .filter_map(|line| {
            let meant = check_prefixes.iter().find_map(|prefix| {
                bad_colon(&line, prefix, || context.is_beside_directive(line.number)).or_else(
                    || misspelling(&line, prefix).filter(|_| !context.is_prefix(line.word)),
                )
            })?;
            let message = format!("this is not a check; did you mean `{meant}:`?");
            (!context.directive_lines.contains(&line.number)).then(|| line.finding(message))
        })
        .collect()
}

/// What the rest of the file says. It is gathered only when some line looks suspect.
struct Context<'a> {
    directive_lines: HashSet<usize>,
    /// Words that commands mention, or that have suffixes of their own.
    prefixes: HashSet<&'a [u8]>,
}

impl<'a> Context<'a> {
    fn new(text: &'a [u8], checks: &'a [String], comments: &'a [String]) -> Self {
        let mut prefixes = HashSet::default();
        for line in lines(text, |byte| byte.is_ascii_uppercase()) {
            if line.rest.contains_str("-prefix") {
                prefixes.extend(line.rest.split(|&byte| !is_prefix_byte(byte)));
            }
            let (prefix, suffix) = split_suffix(line.word);
            // `CHEKC-NEXT` does not make `CHEKC` a prefix, but `CHECK-NXT-NEXT` makes `CHECK-NXT` one.
            if !suffix.is_empty()
                && checks
                    .iter()
                    .any(|check| prefix.starts_with_str(check) && prefix.len() > check.len() + 1)
            {
                prefixes.insert(prefix);
            }
        }
        Self {
            directive_lines: Directives::new(text, checks, comments)
                .filter(|it| !matches!(it.meaning, Meaning::Invalid(_)))
                .map(|it| it.line)
                .collect(),
            prefixes,
        }
    }

    fn is_beside_directive(&self, line: usize) -> bool {
        [line - 1, line + 1]
            .iter()
            .any(|it| self.directive_lines.contains(it))
    }

    fn is_prefix(&self, word: &[u8]) -> bool {
        self.prefixes.contains(split_suffix(word).0)
    }
}

fn is_valid_directive(line: &Line, prefixes: &[String]) -> bool {
    line.rest.starts_with(b":")
        && (is_among(split_suffix(line.word).0, prefixes) || is_among(line.word, prefixes))
}

/// The name is right, and what follows it is not.
fn bad_colon(line: &Line, prefix: &str, is_beside_directive: impl Fn() -> bool) -> Option<String> {
    let suffix = line.word.strip_prefix(prefix.as_bytes())?;
    if !suffix.is_empty() && split_suffix(line.word).1 != suffix {
        return None;
    }
    let name = line.word.to_str_lossy().into_owned();
    let mut rest = Cursor(line.rest.trim_ascii_end());
    if rest.starts_with("{") {
        let is_modifier =
            !rest.starts_with("{{") && rest.0.to_ascii_uppercase().contains_str("LIT");
        let is_broken = parse_suffix(&mut rest).is_none();
        return (is_broken && (is_modifier || line.has_pattern_syntax())).then(|| {
            if is_modifier {
                name + "{LITERAL}"
            } else {
                name
            }
        });
    }
    let is_spaced = !rest.take_while(is_blank).is_empty();
    if suffix.is_empty() {
        // `CHECK NEXT:`
        let second = rest
            .0
            .split_once_str(":")
            .map(|(word, _)| word.trim_start_with(|c| c == '-'));
        if let Some((spelt, _)) = SUFFIXES
            .iter()
            .find(|(it, _)| Some(it.as_bytes()) == second)
        {
            return Some(format!("{name}-{spelt}"));
        }
    }
    // Prefixes such as `ARM` start sentences too, and may be words of the language under test.
    let is_only_a_directive_name = !suffix.is_empty() || prefix.contains("CHECK");
    let is_comment = line.is_comment();
    let is_meant = match rest.peek() {
        Some(b':') => {
            is_spaced
                && !rest.starts_with("::")
                && (is_only_a_directive_name || (is_comment && is_beside_directive()))
        }
        Some(b';') if !is_spaced => is_only_a_directive_name && rest.0.len() > 1,
        None => suffix == b"-EMPTY" || (!suffix.is_empty() && is_beside_directive()),
        Some(_) if !is_spaced => false,
        Some(_) if line.has_pattern_syntax() => is_only_a_directive_name || is_comment,
        Some(_) if is_prose(rest.0) => false,
        Some(b'(' | b'=') if !is_comment => false,
        Some(_) => {
            is_only_a_directive_name && (!suffix.is_empty() || is_comment || is_beside_directive())
        }
    };
    is_meant.then_some(name)
}

fn is_prose(text: &[u8]) -> bool {
    let words: Vec<&[u8]> = text.fields().collect();
    let is_common = |word: &[u8]| {
        PROSE.split(' ').any(|it| {
            word.trim_end_with(|c| ".,:".contains(c))
                .eq_ignore_ascii_case(it.as_bytes())
        })
    };
    // `and`, `or` and `test` are instructions as well; but then they have operands.
    let has_operands = text.find_byteset("%$=[").is_some();
    !has_operands && words.first().is_some_and(|word| is_common(word))
}

/// The colon is there, and the name is one edit away from a directive.
fn misspelling(line: &Line, prefix: &str) -> Option<String> {
    if !line.rest.starts_with(b":") || line.rest.starts_with(b"::") {
        return None;
    }
    // Outside comments, a word such as `check-next:` is a label or a key.
    if !line.is_comment() && line.word.iter().any(u8::is_ascii_lowercase) {
        return None;
    }
    let word = line.word.to_str().ok()?;
    if let Some(suffix) = word.strip_prefix(prefix).and_then(intended_suffix) {
        return Some(format!("{prefix}{suffix}"));
    }
    let upper = word.to_ascii_uppercase();
    let (stem, suffix) = word.split_at(split_suffix(upper.as_bytes()).0.len());
    // `Check:` and `check:` start sentences and name labels.
    let looks_like_directive =
        !suffix.is_empty() || stem.bytes().filter(u8::is_ascii_uppercase).count() > 2;
    let is_misspelt = stem != prefix && is_misspelt_prefix(stem, prefix, !suffix.is_empty());
    (looks_like_directive && is_misspelt)
        .then(|| format!("{prefix}{}", suffix.to_ascii_uppercase()))
}

/// The suffix that was meant by what follows a correct prefix.
fn intended_suffix(written: &str) -> Option<String> {
    let name = written.trim_matches(['-', '_']).to_ascii_uppercase();
    if let Some(count) = name.strip_prefix("COUNT") {
        let count = count.trim_start_matches(['-', '_']);
        return count
            .parse::<u32>()
            .ok()
            .map(|count| format!("-COUNT-{count}"));
    }
    if name.is_empty() {
        return (!written.is_empty()).then(String::new);
    }
    let is_near = |suffix: &str| {
        written.starts_with(['-', '_'])
            && !REAL_WORDS.split(' ').any(|word| word == name)
            && name.bytes().all(|byte| byte.is_ascii_alphabetic())
            && strsim::osa_distance(&name, suffix) == 1
            && (suffix.len() > 3 || has_same_letters(&name, suffix))
    };
    let (suffix, _) = SUFFIXES
        .iter()
        .find(|(suffix, _)| name == *suffix || is_near(suffix))?;
    Some(format!("-{suffix}"))
}

fn is_misspelt_prefix(written: &str, prefix: &str, has_suffix: bool) -> bool {
    let is_conventional = prefix.starts_with("CHECK");
    if written
        .replace('_', "-")
        .eq_ignore_ascii_case(&prefix.replace('_', "-"))
    {
        return is_conventional || has_suffix;
    }
    // Elsewhere one letter is all that tells prefixes apart: `ARMBE` and `ARMLE`.
    let Some(head) = prefix
        .strip_prefix("CHECK")
        .and_then(|tail| written.strip_suffix(tail))
    else {
        return false;
    };
    // `CHECKA` and `XCHECK` are other prefixes, or checks that were switched off on purpose.
    let is_extension = head.contains("CHECK") && !has_same_letters(head, "CHECK");
    !is_extension
        && head.bytes().all(|byte| byte.is_ascii_alphabetic())
        && strsim::osa_distance(head, "CHECK") == 1
}

/// Whether the two differ only in the order or the doubling of their letters.
fn has_same_letters(a: &str, b: &str) -> bool {
    a.chars().all(|letter| b.contains(letter)) && b.chars().all(|letter| a.contains(letter))
}
