//! Sharing out the lines of a program's output among the patterns that want or forbid them.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::failure::{Cause, Failure};
use crate::plan::LinePattern;
use crate::text::{Problem, problem_at};
use crate::verdict::Observed;

const MOST_UNMET_SHOWN: usize = 40;

/// What did not hold. The error is a pattern that could not be applied.
pub fn failures(patterns: &[LinePattern], observed: &Observed) -> Result<Vec<Failure>, Problem> {
    let (mut forbidden, mut unmet): (Vec<_>, Vec<_>) =
        patterns.iter().partition(|each| each.forbidden);
    let mut printed = Vec::new();
    let streams = observed.streams.iter().filter(|bytes| !bytes.is_empty());
    for line in streams.flat_map(|bytes| bytes.split_str("\n")) {
        if take_first_match(&mut unmet, line)?.is_none()
            && let Some(pattern) = take_first_match(&mut forbidden, line)?
        {
            printed.push(Cause::ForbiddenLine(line.to_vec()).at(pattern.span.as_ref()));
        }
    }
    let missing = unmet
        .iter()
        .take(MOST_UNMET_SHOWN)
        .map(|each| Cause::NoLineMatches(Arc::clone(&each.pattern)).at(each.span.as_ref()));
    Ok(missing.chain(printed).collect())
}

fn take_first_match<'p>(
    candidates: &mut Vec<&'p LinePattern>,
    line: &[u8],
) -> Result<Option<&'p LinePattern>, Problem> {
    for (index, each) in candidates.iter().enumerate() {
        let is_match = each.pattern.is_match(line);
        if is_match.map_err(|problem| problem_at(each.span.as_ref(), problem))? {
            return Ok(Some(candidates.remove(index)));
        }
    }
    Ok(None)
}
