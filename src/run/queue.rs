//! Which item may start next.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;
/// Items of which only so many may run at once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub name: Arc<str>,
    pub limit: NonZeroUsize,
}

pub struct Queue {
    /// Items that have not been looked at yet.
    fresh: Range<usize>,
    /// The group of each item. Empty when none has one.
    groups: Vec<Option<Group>>,
    /// For each group, how many of its items have started, and those that wait for a place.
    places: HashMap<Group, (usize, VecDeque<usize>)>,
    ready: VecDeque<usize>,
    /// Not handed out yet.
    left: usize,
}

impl Queue {
    pub fn new(items: usize, groups: Vec<Option<Group>>) -> Queue {
        Queue {
            fresh: 0..items,
            groups,
            places: HashMap::new(),
            ready: VecDeque::new(),
            left: items,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.left == 0
    }

    /// Whether an item may start now.
    pub fn has_ready(&mut self) -> bool {
        while self.ready.is_empty()
            && let Some(index) = self.fresh.next()
        {
            let Some(Some(group)) = self.groups.get(index) else {
                self.ready.push_back(index);
                break;
            };
            let (started, waiting) = self.places.entry(group.clone()).or_default();
            if *started < group.limit.get() {
                *started += 1;
                self.ready.push_back(index);
            } else {
                waiting.push_back(index);
            }
        }
        !self.ready.is_empty()
    }

    pub fn take(&mut self) -> Option<usize> {
        self.has_ready();
        self.ready.pop_front().inspect(|_| self.left -= 1)
    }

    /// Gives the place of a finished item to the next of its group.
    pub fn finish(&mut self, index: usize) {
        let group = self.groups.get(index).and_then(Option::as_ref);
        if let Some((started, waiting)) = group.and_then(|group| self.places.get_mut(group)) {
            match waiting.pop_front() {
                Some(next) => self.ready.push_front(next),
                None => *started -= 1,
            }
        }
    }
}
