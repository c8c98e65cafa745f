//! Expected diagnostics that have come at their lines, in other words.

use bstr::ByteSlice;
use itertools::Itertools;

use super::directive_writer::Writer;
use crate::failure::{Cause, Message};
use crate::formats::blessing::Blessing;
use crate::formats::refusal::Refusal;
use crate::plan::ExpectedMessage;
use crate::run::Folders;
use crate::verdict::Verdict;

/// Nothing else is certain: a message that has come or gone may be the bug that the test is for.
pub fn reword(writer: &mut Writer, blessing: &Blessing, verdict: &Verdict) -> Result<(), Refusal> {
    // Where runs disagree, the proof fails.
    let mut runs = blessing.plan.runs.iter().zip(&verdict.runs);
    let Some((run, result)) = runs.find(|(_, result)| !result.failures.is_empty()) else {
        return Ok(());
    };
    let (mut missing, mut unexpected) = (Vec::new(), Vec::new());
    for failure in &result.failures {
        match &failure.cause {
            Cause::MissingMessage(wanted) => missing.push((failure, &**wanted)),
            Cause::UnexpectedMessage(message) => unexpected.push((failure, &**message)),
            _ => {}
        }
    }
    let folders = Folders::of(run);
    let is_portable = |text: &str| folders.replace_in(text.as_bytes()) == text.as_bytes();
    let reason = "a message has appeared, gone or moved, and bless only updates the wording of one that stays on its line; edit the test by hand";
    for (failure, wanted) in missing {
        let at = unexpected
            .iter()
            .positions(|(_, it)| takes_place_of(it, wanted));
        let new = at
            .exactly_one()
            .ok()
            .map(|at| &unexpected.remove(at).1.text);
        if !new.is_some_and(|new| is_portable(new) && replace(writer, wanted, new)) {
            return Err(Refusal::because_of(reason, Some(failure)));
        }
    }
    match unexpected.first() {
        Some((failure, _)) => Err(Refusal::because_of(reason, Some(failure))),
        None => Ok(()),
    }
}

fn takes_place_of(message: &Message, wanted: &ExpectedMessage) -> bool {
    let kind = wanted.kind.as_deref().unwrap_or_default().to_lowercase();
    message.is_about_test
        && message.line == wanted.line
        && message.kind.to_lowercase().starts_with(&kind)
}

/// Says whether the old words stand in the comment as they are, and once.
fn replace(writer: &mut Writer, wanted: &ExpectedMessage, new: &str) -> bool {
    let (comment, old) = (
        &wanted.span,
        wanted.text.as_ref().or(wanted.contains.as_ref()),
    );
    old.is_some_and(|old| {
        comment
            .bytes()
            .find_iter(old)
            .exactly_one()
            .is_ok_and(|at| {
                let words = comment.source.span_of(&comment.bytes()[at..at + old.len()]);
                writer.replace_lines(&[words], old.as_bytes(), new.as_bytes())
            })
    })
}
