//! The failures of a run by kind and by cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use itertools::Itertools;

use crate::outcome::{Kind, Outcome};
use crate::text::{counted, visible};

/// Up to this many failures are read one by one. Beyond it, one example stands for its cause.
const FEW_FAILURES: usize = 10;
const LISTED_CAUSES: usize = 20;

#[derive(Default)]
pub struct Causes {
    kinds: BTreeMap<Kind, usize>,
    /// The number of tests, and the first of them.
    causes: BTreeMap<(Kind, String), (usize, String)>,
}

impl Causes {
    /// Returns whether an earlier failure stands for this one.
    pub fn add(&mut self, outcome: &Outcome) -> bool {
        let Some(kind) = outcome.kind else {
            return false;
        };
        *self.kinds.entry(kind).or_default() += 1;
        let Some(cause) = outcome.cause.clone() else {
            return false;
        };
        let (count, _) = self
            .causes
            .entry((kind, cause))
            .or_insert((0, outcome.test.clone()));
        *count += 1;
        *count > 1 && self.are_many()
    }

    fn are_many(&self) -> bool {
        self.kinds.values().sum::<usize>() > FEW_FAILURES
    }

    pub fn summary(&self) -> String {
        let mut text = String::new();
        let shared = self
            .causes
            .iter()
            .filter(|(_, (count, _))| *count > 1 && self.are_many());
        // The commonest are listed, but wrong answers and crashes never make way for them.
        let listed = shared
            .sorted_by_key(|((kind, _), (count, _))| (*kind > Kind::Crash, Reverse(*count)))
            .take(LISTED_CAUSES)
            .sorted_by_key(|((kind, _), _)| *kind);
        let mut others: usize = self.kinds.values().sum();
        for ((kind, cause), (count, example)) in listed {
            others -= count;
            let (tests, cause, example) =
                (counted(*count, "test"), visible(cause), visible(example));
            _ = writeln!(text, "{tests}, {kind}: {cause}\n  such as {example}");
        }
        if !text.is_empty() && others > 0 {
            let tests = counted(others, "more test");
            _ = writeln!(
                text,
                "{tests} failed for other reasons; --html FILE shows them all"
            );
        }
        if self.kinds.len() > 1 {
            let counts = self
                .kinds
                .iter()
                .map(|(kind, count)| format!("{count} {kind}"));
            _ = writeln!(text, "by kind: {}", counts.format(", "));
        }
        text
    }
}
