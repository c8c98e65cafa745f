//! The lines that `add` puts at the top of a lit test.

use std::path::Path;
use std::slice::from_ref;

use bstr::ByteSlice;
use itertools::Itertools;

use super::check_input::final_check;
use super::literal_checks::leader;
use crate::command;
use crate::filecheck::{check_lines, default_comment_prefixes};
use crate::formats::blessing::{Blessing, NewTest};
use crate::formats::comments::{comment_leader, top_of};
use crate::formats::refusal::Refusal;
use crate::formats::typos::misspelt_checks;
use crate::text::Edit;

/// FileCheck fails without checks, so such a test would never show that its bug is fixed.
pub fn refuse_missing_checks(blessing: &Blessing) -> Result<(), Refusal> {
    let source = &blessing.test.source;
    let lines = blessing.plan.steps().flat_map(|step| &step.script.lines);
    for call in lines.filter_map(|line| final_check(line, &source.path)) {
        let is_unused = |prefix: &&String| {
            check_lines(&source.text, from_ref(prefix), &call.comment_prefixes).is_empty()
        };
        let unused = call.check_prefixes.iter().filter(is_unused).collect_vec();
        let is_accepted = match unused.len() == call.check_prefixes.len() {
            true => call.has_default_prefix && !call.implicit_nots.is_empty(),
            false => call.allow_unused_prefixes,
        };
        if let Some(prefix) = unused.first().filter(|_| !is_accepted) {
            return Err(format!(
                "it has no `{prefix}:` line, so it would still fail once the bug is fixed; \
                 write one, or take FileCheck out of the RUN line"
            )
            .into());
        }
    }
    Ok(())
}

pub fn first_lines(blessing: &Blessing, new: &NewTest) -> Result<Option<Edit>, Refusal> {
    if new.sibling {
        return Err("a lit test has no sibling; leave out --sibling".into());
    }
    let source = blessing.files[0].source();
    let mut lines = Vec::new();
    if !new.args.is_empty() {
        let mut line = match new.args {
            // The whole command, given as one quoted word.
            [only] if only.as_encoded_bytes().contains(&b' ') && !Path::new(only).exists() => {
                format!("RUN: {}", only.display())
            }
            words => format!("RUN: {}", command::join(words)),
        };
        if line.contains('\n') || line.ends_with('\\') {
            return Err(
                "a RUN line cannot hold a line break or end in a backslash; change the command"
                    .into(),
            );
        }
        if !line.contains("%s") {
            if line.ends_with(" -o") || line.ends_with(" --output") {
                return Err(
                    "the test itself would become the output file; write `%s` where it belongs"
                        .into(),
                );
            }
            line += " %s";
        }
        let (prefixes, comments) = (["CHECK".to_owned()], default_comment_prefixes());
        // With FileCheck in the line, a misspelt check is reported.
        let has_checks = !check_lines(&source.text, &prefixes, &comments).is_empty()
            || misspelt_checks(&source, &prefixes, &comments)
                .into_iter()
                .next()
                .is_some();
        let lacks_call = has_checks && !line.contains("FileCheck");
        lines.push(line + if lacks_call { " | FileCheck %s" } else { "" });
    }
    if let Some(reason) = new.xfail {
        // lit and FileCheck find their keywords anywhere in a line.
        let ends_keyword =
            |(last, next): (char, char)| last.is_ascii_uppercase() && ":.".contains(next);
        if reason.chars().tuple_windows().any(ends_keyword) {
            return Err("lit could read a keyword in this reason; write it in lower case".into());
        }
        lines.extend([reason.to_owned(), "XFAIL: *".to_owned()]);
    }
    if lines.is_empty() {
        return Ok(None);
    }
    let own_leader = source
        .text
        .contains_str("RUN:")
        .then(|| leader(&source).trim_ascii().to_vec());
    let leader = own_leader.or_else(|| comment_leader(&source, None));
    let leader = leader
        .ok_or("regress cannot tell how comments start in this file; add any comment to it")?;
    let (before, after) = source.text.split_at(top_of(&source.text));
    let written =
        |line: &String| [[&leader, line.as_bytes()].join(&b' ').trim_ascii(), b"\n"].concat();
    let text = [before, &bstr::concat(lines.iter().map(written)), after].concat();
    Ok(Some(blessing.files[0].with_source(&text)?))
}
