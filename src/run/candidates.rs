//! Telling which of many expectations a line can fit, without trying each of them on it.

use std::collections::{BTreeSet, HashMap};

use aho_corasick::AhoCorasick;
use itertools::Itertools;

/// Up to this many expectations, trying each costs less than an index.
const FEW: usize = 16;

/// Each expectation is filed under one text that a line must contain to fit it.
pub struct Candidates {
    finder: Option<AhoCorasick>,
    /// One for each of the finder's texts, and last one for the expectations that have no text.
    groups: Vec<BTreeSet<usize>>,
    group_of: HashMap<usize, usize>,
}

impl Candidates {
    /// `required` gives the texts that a line must contain to fit the expectation with that index.
    pub fn new(indices: Vec<usize>, required: impl Fn(usize) -> Vec<String>) -> Candidates {
        let is_indexed = indices.len() > FEW;
        let texts_of = |&index: &usize| {
            if is_indexed {
                required(index)
            } else {
                Vec::new()
            }
        };
        let texts = indices.iter().map(texts_of).collect_vec();
        let counts = texts.iter().flatten().counts();
        let rarest = texts.iter().map(|own| {
            let own = own.iter().filter(|text| !text.is_empty());
            own.min_by_key(|text| (counts[text], std::cmp::Reverse(text.len())))
        });
        let rarest = rarest.collect_vec();
        let keys = rarest.iter().flatten().copied().unique().collect_vec();
        let finder = is_indexed.then(|| AhoCorasick::new(&keys).ok()).flatten();
        let numbers: HashMap<_, _> = keys.iter().zip(0..).filter(|_| finder.is_some()).collect();
        let mut groups = vec![BTreeSet::new(); numbers.len() + 1];
        let mut group_of = HashMap::new();
        for (index, text) in indices.into_iter().zip(rarest) {
            let group = text.and_then(|text| numbers.get(&text).copied());
            let group = group.unwrap_or(numbers.len());
            groups[group].insert(index);
            group_of.insert(index, group);
        }
        Candidates {
            finder,
            groups,
            group_of,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.group_of.is_empty()
    }

    /// In rising order.
    pub fn for_line(&self, line: &[u8]) -> impl Iterator<Item = usize> {
        let hits = self
            .finder
            .iter()
            .flat_map(|it| it.find_overlapping_iter(line));
        let groups = hits.map(|hit| hit.pattern().as_usize()).unique();
        let groups = groups.chain([self.groups.len() - 1]);
        groups.map(|group| &self.groups[group]).kmerge().copied()
    }

    pub fn remove(&mut self, index: usize) {
        if let Some(group) = self.group_of.remove(&index) {
            self.groups[group].remove(&index);
        }
    }

    /// In rising order.
    pub fn remaining(&self) -> impl Iterator<Item = usize> {
        self.group_of.keys().copied().sorted()
    }
}
