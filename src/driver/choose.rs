//! From the tests that were found to those that this pass runs, in the order to start them.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::Request;
use super::recording::Recording;
use crate::history::Latest;
use crate::outcome::{Outcome, Selection};
use crate::report::merge;
use crate::suite::{Config, Planner, Shard, Test, Wanted, discover};
use crate::text::{counted, visible};

pub struct Chosen {
    pub tests: Vec<Test>,
    /// What the history knows of each.
    pub latest: Vec<Option<Latest>>,
    pub selection: Selection,
    /// A shard, or `--failed`, may rightly have nothing to do.
    pub may_be_empty: bool,
    pub why_empty: String,
    /// On what was left out although the user did not ask for that.
    pub notes: Vec<String>,
}

/// What earlier JSON reports say of each test.
pub struct Times(HashMap<(String, String), Latest>);

impl Times {
    pub fn of(&self, config: &Config, test: &Test) -> Option<Latest> {
        let (suite, name) = test.identity(config);
        self.0.get(&(suite.to_owned(), name.to_owned())).copied()
    }
}

pub fn seconds_in_reports(files: &[PathBuf]) -> Result<Times> {
    let mut known = HashMap::new();
    for file in files {
        let outcomes = merge::read(file)?.into_iter();
        known.extend(outcomes.map(|each| {
            (
                (each.suite, each.test),
                Latest {
                    status: each.status,
                    seconds: each.seconds,
                },
            )
        }));
    }
    Ok(Times(known))
}

pub fn choose(
    planner: &Planner,
    wanted: &Wanted,
    request: &Request,
    times: &Times,
    recording: &mut Recording,
) -> Result<Chosen> {
    let config = planner.config;
    let found = discover(config, wanted)?;
    let unlisted = found.unlisted.first().map(|first| {
        let (count, name) = (counted(found.unlisted.len(), "file"), visible(&first.name));
        format!("left out {count} that no test list names, such as {name}; `regress lint` shows them all")
    });

    let higher = (request.target.at_default_level && found.higher > 0).then(|| {
        let (count, level) = (counted(found.higher, "test"), wanted.levels.end());
        format!("left out {count} above level {level}; name a higher level to run them")
    });

    let mut tests = found.tests;
    let may_be_empty = !tests.is_empty() && (request.only_failed || request.shard != Shard::WHOLE);
    if request.only_failed {
        let latest = recording.latest(config, &tests);
        recording
            .history()
            .context("--failed needs the history of earlier runs; leave out --failed")?;
        if !tests.is_empty() && latest.iter().all(Option::is_none) {
            bail!("none of these tests has run here yet; run them once without --failed");
        }
        let mut latest = latest.into_iter();
        tests.retain(|_| {
            latest
                .next()
                .flatten()
                .is_some_and(|latest| latest.status.needs_attention())
        });
    }
    let mut hasher = DefaultHasher::new();
    tests
        .iter()
        .for_each(|test| test.identity(config).hash(&mut hasher));
    let Shard { number, count } = request.shard;
    let selection = Selection {
        tests: tests.len(),
        shard: number,
        shards: count,
        digest: hasher.finish() as u32,
        narrowed: !config.paths.is_empty() || wanted.filter.is_some() || request.only_failed,
    };

    let tests = request
        .shard
        .take(tests, |test| Some(times.of(config, test)?.seconds));
    let latest = recording.latest(config, &tests);
    Ok(Chosen {
        tests,
        latest,
        selection,
        may_be_empty,
        notes: unlisted.into_iter().chain(higher).collect(),
        why_empty: found.why_empty,
    })
}

impl Chosen {
    pub fn leave_out(&mut self, config: &Config, done: &[Outcome]) {
        let done: HashSet<_> = done.iter().map(merge::identity).collect();
        self.rearrange(|pairs| pairs.retain(|(test, _)| !done.contains(&test.identity(config))));
    }

    /// What has just changed goes first, then what failed, then what is new, then the longest: bad
    /// news comes early, and no long test is left to run alone at the end.
    pub fn put_in_order(&mut self, planner: &Planner, changed: &HashSet<PathBuf>) {
        let has_changed = |test: &Test| {
            !changed.is_empty()
                && planner
                    .files_of(test)
                    .iter()
                    .any(|file| changed.contains(file))
        };
        self.rearrange(|pairs| {
            pairs.sort_by_cached_key(|(test, latest)| {
                let failed = latest.is_some_and(|latest| latest.status.needs_attention());
                let micros = latest.map_or(u64::MAX, |latest| (latest.seconds * 1e6) as u64);
                std::cmp::Reverse((has_changed(test), failed, micros))
            });
        });
    }

    fn rearrange(&mut self, change: impl FnOnce(&mut Vec<(Test, Option<Latest>)>)) {
        let mut pairs = std::iter::zip(self.tests.drain(..), self.latest.drain(..)).collect();
        change(&mut pairs);
        for (test, latest) in pairs {
            self.tests.push(test);
            self.latest.push(latest);
        }
    }
}
