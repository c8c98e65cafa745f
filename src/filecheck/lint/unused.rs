//! Checks whose prefix no command asks for.

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::line::{Finding, Line, is_among, lines};
use super::typos::typos;
use crate::filecheck::directive::{Directives, split_suffix};

/// A word that contains one of these is a lit keyword, a note, or a check that was switched off.
const NOT_CHECKS: &str = "ALLOW BUG COM DEFINE DISABLE DISABLED END FIXME HACK NB NOTE REDEFINE \
    REQUIRES RUN TODO UNSUPPORTED XFAIL XXX";

/// One finding for each prefix that is not among `used`, at its first line.
pub fn unused_checks(text: &[u8], used: &[String], comment_prefixes: &[String]) -> Vec<Finding> {
    let directives = Directives::new(text, used, comment_prefixes).map(|it| it.line);
    let misspelt = typos(text, used, comment_prefixes)
        .into_iter()
        .map(|it| it.line);
    let accounted_for: HashSet<usize> = directives.chain(misspelt).collect();
    let mut first_lines: HashMap<&[u8], (Line, bool)> = HashMap::default();
    for line in lines(text, |byte| byte.is_ascii_alphabetic()) {
        let (prefix, suffix) = split_suffix(line.word);
        if !line.has_colon()
            || accounted_for.contains(&line.number)
            || is_among(prefix, used)
            || is_keyword_or_note(prefix)
        {
            continue;
        }
        let is_check = !suffix.is_empty() || resembles_check(&line, used);
        first_lines.entry(prefix).or_insert((line, false)).1 |= is_check;
    }
    let mut findings: Vec<Finding> = first_lines
        .iter()
        .filter(|(_, (_, is_check))| *is_check)
        .map(|(prefix, (line, _))| {
            line.finding(match used {
                [] => format!(
                    "`{}` checks never run: no command calls FileCheck",
                    prefix.as_bstr()
                ),
                _ => format!(
                    "no FileCheck command uses the prefix `{}`",
                    prefix.as_bstr()
                ),
            })
        })
        .collect();
    findings.sort_by_key(|finding| finding.line);
    findings
}

fn is_keyword_or_note(prefix: &[u8]) -> bool {
    let mut parts = prefix.split(|byte| matches!(byte, b'-' | b'_'));
    parts.any(|part| NOT_CHECKS.split(' ').any(|word| word.as_bytes() == part))
}

/// Whether a word without a suffix is a prefix, rather than a heading or a label.
fn resembles_check(line: &Line, used: &[String]) -> bool {
    if line.word.iter().any(u8::is_ascii_lowercase) && !line.word.starts_with(b"CHECK") {
        return false;
    }

    let has_pattern = !line.rest[1..].trim_ascii().is_empty();
    let is_related = || {
        used.iter()
            .any(|prefix| family(prefix.as_bytes()) == family(line.word))
    };
    has_pattern
        && (line.word.starts_with(b"CHECK")
            || (line.is_comment() && (line.has_pattern_syntax() || is_related())))
}

/// The letters that prefixes such as `AVX2` and `AVX512-FAST` have in common.
fn family(prefix: &[u8]) -> &[u8] {
    &prefix[..prefix
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count()]
}
