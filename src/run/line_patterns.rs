//! Sharing out the lines of a program's output among the patterns that want or forbid them.

use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;

use super::candidates::Candidates;
use crate::failure::{Cause, Failure};
use crate::plan::LinePattern;
use crate::text::{Problem, problem_at};

const MOST_UNMET_SHOWN: usize = 40;

/// What did not hold. The error is a pattern that could not be applied.
pub fn failures(patterns: &[LinePattern], streams: [&[u8]; 2]) -> Result<Vec<Failure>, Problem> {
    let [mut forbidden, mut unmet] = [true, false].map(|forbidden| {
        let indices = patterns
            .iter()
            .positions(|each| each.forbidden == forbidden);
        Candidates::new(indices.collect(), |index| {
            patterns[index].pattern.literals()
        })
    });
    let mut printed = Vec::new();
    let streams = streams.iter().filter(|bytes| !bytes.is_empty());
    for line in streams.flat_map(|bytes| bytes.split_str("\n")) {
        if take_first_match(patterns, &mut unmet, line)?.is_none()
            && let Some(pattern) = take_first_match(patterns, &mut forbidden, line)?
        {
            printed.push(Cause::ForbiddenLine(line.to_vec()).at(pattern.span.as_ref()));
        }
    }
    let missing = unmet
        .remaining()
        .take(MOST_UNMET_SHOWN)
        .map(|index| &patterns[index])
        .map(|each| Cause::NoLineMatches(Arc::clone(&each.pattern)).at(each.span.as_ref()));
    Ok(missing.chain(printed).collect())
}

fn take_first_match<'p>(
    patterns: &'p [LinePattern],
    candidates: &mut Candidates,
    line: &[u8],
) -> Result<Option<&'p LinePattern>, Problem> {
    if candidates.is_empty() {
        return Ok(None);
    }
    let try_one = |index: usize| match patterns[index].pattern.is_match(line) {
        Ok(is_match) => is_match.then_some(Ok(index)),
        Err(problem) => Some(Err(problem_at(patterns[index].span.as_ref(), problem))),
    };
    let first = candidates.for_line(line).find_map(try_one).transpose()?;
    Ok(first.map(|index| {
        candidates.remove(index);
        &patterns[index]
    }))
}
