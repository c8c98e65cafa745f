//! Sharing out the lines of a program's output among the patterns that want or forbid them.

use bstr::ByteSlice;

use super::Observed;
use crate::outcome::Failure;
use crate::plan::LinePattern;
use crate::text::{excerpt, failure_at};

const MOST_UNMET_SHOWN: usize = 40;

/// What did not hold. The error is a pattern that could not be applied.
pub fn failures(patterns: &[LinePattern], observed: &Observed) -> Result<Vec<Failure>, Failure> {
    let (mut forbidden, mut unmet): (Vec<_>, Vec<_>) =
        patterns.iter().partition(|each| each.forbidden);
    let mut printed = Vec::new();
    let streams = [&observed.stdout, &observed.stderr]
        .into_iter()
        .filter(|bytes| !bytes.is_empty());
    for line in streams.flat_map(|bytes| bytes.split_str("\n")) {
        if take_first_match(&mut unmet, line)?.is_none()
            && let Some(pattern) = take_first_match(&mut forbidden, line)?
        {
            let line = excerpt(line.trim_ascii(), 1);
            let message = format!("this must not be printed, but was: {line}");
            printed.push(failure_at(pattern.span.as_ref(), message));
        }
    }
    let missing = unmet.iter().take(MOST_UNMET_SHOWN).map(|each| {
        let message = format!("no line of output matches `{}`", each.pattern.as_str());
        failure_at(each.span.as_ref(), message)
    });
    Ok(missing.chain(printed).collect())
}

fn take_first_match<'p>(
    candidates: &mut Vec<&'p LinePattern>,
    line: &[u8],
) -> Result<Option<&'p LinePattern>, Failure> {
    for (index, each) in candidates.iter().enumerate() {
        let is_match = each.pattern.is_match(line);
        if is_match.map_err(|problem| failure_at(each.span.as_ref(), problem))? {
            return Ok(Some(candidates.remove(index)));
        }
    }
    Ok(None)
}
