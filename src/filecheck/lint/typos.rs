//! Lines that were plainly meant as checks, and that FileCheck silently ignores.
//!
//! A finding fails a test, so each rule would rather miss a typo than report prose or another prefix.

use std::cell::LazyCell;

use bstr::ByteSlice;
use foldhash::HashSet;
use itertools::Itertools;

use super::line::{Finding, Line, is_among, lines, non_checks};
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
    let mut findings = Vec::new();
    let mut report = |line: &Line, advice: String| {
        if !context.directive_lines.contains(&line.number) {
            findings.push(line.finding(format!("this is not a check; {advice}")));
        }
    };
    // FileCheck reads a directive anywhere on a line, so a right prefix is suspect anywhere.
    for prefix in check_prefixes {
        for line in non_checks(text, prefix).filter(Line::has_colon) {
            if line.leader.ends_with(b"--") {
                report(&line, "put a space after `--`".to_owned());
            } else if !is_valid_directive(&line, check_prefixes)
                && let Some(advice) = bad_suffix(&line, prefix)
                && !context.is_prefix(line.word)
            {
                report(&line, advice);
            }
        }
    }
    // Other mistakes can be told from prose only in the first word of a line.
    let first_words = lines(text, |byte| initials[usize::from(byte)]);
    for line in first_words.filter(|line| !is_valid_directive(line, check_prefixes)) {
        let meant = check_prefixes.iter().find_map(|prefix| {
            bad_colon(&line, prefix, || context.is_beside_directive(line.number))
                .or_else(|| bad_prefix(&line, prefix).filter(|_| !context.is_prefix(line.word)))
        });
        if let Some(meant) = meant {
            report(&line, did_you_mean(&meant));
        }
    }
    findings.sort_by_key(|finding| finding.line);
    findings.dedup_by_key(|finding| finding.line);
    findings
}

fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}:`?")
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
            // `CHECK-DAG-COUNT-2` has two suffixes, and does not make `CHECK-DAG` one.
            if !suffix.is_empty()
                && split_suffix(prefix).1.is_empty()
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
    line.has_colon()
        && (is_among(split_suffix(line.word).0, prefixes) || is_among(line.word, prefixes))
}

/// The name is right, and what follows it is not.
fn bad_colon(line: &Line, prefix: &str, is_beside_directive: impl Fn() -> bool) -> Option<String> {
    let suffix = line.word.strip_prefix(prefix.as_bytes())?;
    // `CHECK NEXT:`, `CHECK- NEXT:`, `CHECK.NEXT:`, or a typographic dash.
    if let (b"" | b"-", Some((between, _))) = (suffix, line.rest.split_once_str(":")) {
        let second = between.trim_start_with(|c| !c.is_alphanumeric() && c != '{');
        let joined = format!("{prefix}-{}", second.as_bstr());
        if split_suffix(joined.as_bytes()).0 == prefix.as_bytes() {
            return Some(joined);
        }
    }
    if !suffix.is_empty() && split_suffix(line.word).1 != suffix {
        return None;
    }
    let name = line.word.to_str_lossy().into_owned();
    let mut rest = Cursor(line.rest.trim_ascii_end());
    if rest.starts_with("(LITERAL):") || rest.starts_with("[LITERAL]:") {
        return Some(name + "{LITERAL}");
    }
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
    // Prefixes such as `ARM` start sentences too, and may be words of the language under test.
    let is_only_a_directive_name = !suffix.is_empty() || prefix.contains("CHECK");
    let is_comment = line.is_comment();
    let is_meant = match rest.peek() {
        Some(b':') => {
            is_spaced
                && !rest.starts_with("::")
                && (is_only_a_directive_name || (is_comment && is_beside_directive()))
        }
        // The full-width colon of East Asian keyboards.
        Some(_) if rest.starts_with("\u{ff1a}") => is_only_a_directive_name,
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

/// The word before the colon, unless it is more likely a C++ scope, a label or a key.
fn directive_name<'a>(line: &Line<'a>) -> Option<&'a str> {
    let is_label = !line.is_comment() && line.word.iter().any(u8::is_ascii_lowercase);
    let is_name = line.has_colon() && !line.rest.starts_with(b"::") && !is_label;
    line.word.to_str().ok().filter(|_| is_name)
}

/// The prefix and the colon are right, and what is between them is not. Returns advice.
fn bad_suffix(line: &Line, prefix: &str) -> Option<String> {
    let word = directive_name(line)?;
    let written = word.strip_prefix(prefix)?;
    // In the middle of a line, `CHECK_NEXT:` may be code, as in a `case` label.
    if !written.starts_with('-') && line.leader.iter().any(u8::is_ascii_alphanumeric) {
        return None;
    }
    if let Some(suffix) = intended_suffix(written) {
        return Some(did_you_mean(&format!("{prefix}{suffix}")));
    }
    if let Some(name) = word.strip_suffix("-LITERAL")
        && split_suffix(name.as_bytes()).0 == prefix.as_bytes()
    {
        return Some(did_you_mean(&format!("{name}{{LITERAL}}")));
    }
    // `CHECK-DAG-COUNT-2`, `CHECK-NEXT-SAME`, `CHECK-NEXT-2`.
    let is_suffix = |part: &str| part == "COUNT" || SUFFIXES.iter().any(|(name, _)| part == *name);
    let mut parts = written.strip_prefix('-')?.split(['-', '_']);
    let is_combination = is_suffix(parts.next()?)
        && parts.all(|part| is_suffix(part) || part.parse::<u32>().is_ok());
    // FileCheck reports some combinations itself.
    let is_ignored =
        || parse_suffix(&mut Cursor(&[written.as_bytes(), line.rest].concat())).is_none();
    (is_combination && is_ignored()).then(|| "FileCheck allows only one suffix".to_owned())
}

/// The colon is there, and the prefix is misspelt.
fn bad_prefix(line: &Line, prefix: &str) -> Option<String> {
    let word = directive_name(line)?;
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
    let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let (letters, count) = (letters.trim_end_matches(['-', '_']), &name[letters.len()..]);
    match count {
        "" if letters == "COUNT" && written.starts_with('-') => return Some("-COUNT-n".to_owned()),
        "" => {}
        _ if letters == "CNT" || strsim::osa_distance(letters, "COUNT") <= 1 => {
            return Some(format!("-COUNT-{count}"));
        }
        _ => return None,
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
    let is_extension = head.contains("CHECK") && !head.bytes().dedup().eq(*b"CHECK");
    !is_extension
        && head.bytes().all(|byte| byte.is_ascii_alphabetic())
        && strsim::osa_distance(head, "CHECK") == 1
}

/// Whether the two differ only in the order or the doubling of their letters.
fn has_same_letters(a: &str, b: &str) -> bool {
    a.chars().all(|letter| b.contains(letter)) && b.chars().all(|letter| a.contains(letter))
}
