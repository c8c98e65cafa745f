//! Splitting the tests among machines. The split depends only on the tests and on the times that
//! are passed in, so every machine makes the same one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

use super::Test;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    /// From 1.
    pub number: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(k, n)| Some((k.parse().ok()?, n.parse().ok()?)));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Shard { number, count }),
            _ => Err("write K/N, with K from 1 to N".to_owned()),
        }
    }
}

impl Shard {
    pub const WHOLE: Shard = Shard {
        number: 1,
        count: 1,
    };

    pub fn take(self, mut tests: Vec<Test>, seconds: impl Fn(&Test) -> Option<f64>) -> Vec<Test> {
        if self != Shard::WHOLE {
            let mut numbers =
                Shard::deal(self.count, &tests.iter().map(seconds).collect::<Vec<_>>()).into_iter();
            tests.retain(|_| numbers.next() == Some(self.number));
        }
        tests
    }

    /// The shard of each test. They are dealt out longest first, each to the shard with the least
    /// work so far. A test with no known time counts as an average one.
    pub fn deal(count: usize, seconds: &[Option<f64>]) -> Vec<usize> {
        // Starting a test costs something, which also spreads skipped tests evenly.
        let micros = |seconds: f64| (seconds.clamp(0.0, 1e7) * 1e6) as u64 + 1000;
        let known = || seconds.iter().flatten().copied().map(micros);
        let average = known().sum::<u64>() / known().count().max(1) as u64;
        let weight = |index: usize| seconds[index].map_or(average.max(1), micros);

        let mut order: Vec<usize> = (0..seconds.len()).collect();
        order.sort_by_key(|&index| Reverse(weight(index)));
        let mut loads: BinaryHeap<_> = (1..=count.min(seconds.len()))
            .map(|number| Reverse((0, number)))
            .collect();
        let mut numbers = vec![1; seconds.len()];
        for index in order {
            let Some(Reverse((load, number))) = loads.pop() else {
                break;
            };
            numbers[index] = number;
            loads.push(Reverse((load + weight(index), number)));
        }
        numbers
    }
}
