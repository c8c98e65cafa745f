//! Reading JSON reports, and joining them without losing a failure or overlooking a gap.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;

use crate::outcome::{FORMAT_VERSION, Outcome, Selection};
use crate::text::{clipped, counted, decoder, visible, visible_path};

const LONGEST_LINE_MIB: u64 = 256;

#[derive(Debug)]
pub struct Merged {
    /// Sorted by level, suite and test.
    pub outcomes: Vec<Outcome>,
    /// Selected tests that no report has a result for.
    pub missing: usize,
    pub notes: Vec<String>,
}

/// Reads one outcome a line. A last line that a killed run left unfinished is dropped.
pub fn read(path: &Path) -> Result<Vec<Outcome>> {
    let name = visible_path(path);
    let unreadable = || format!("cannot read {name}");
    let file = File::open(path).with_context(unreadable)?;
    let mut reader = BufReader::new(decoder(file));
    let (mut outcomes, mut line) = (Vec::new(), Vec::new());
    for number in 1.. {
        line.clear();
        let mut limited = reader.by_ref().take(LONGEST_LINE_MIB << 20);
        if limited
            .read_until(b'\n', &mut line)
            .with_context(unreadable)?
            == 0
        {
            break;
        }
        ensure!(
            limited.limit() > 0,
            "{name}:{number}: this line is longer than the limit of {LONGEST_LINE_MIB} MiB"
        );
        match parse(&String::from_utf8_lossy(&line)) {
            Ok(outcome) => outcomes.extend(outcome),
            Err(error) => bail!("{name}:{number}: {error}"),
        }
    }
    Ok(outcomes)
}

fn parse(line: &str) -> Result<Option<Outcome>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    if line.trim().is_empty() {
        return Ok(None);
    }
    let parsed = serde_json::from_str::<Outcome>(line.trim_end());
    // A later format may not parse at all, and then its version is the better explanation.
    let version = match &parsed {
        Ok(outcome) => outcome.version,
        Err(_) => serde_json::from_str(line).map_or(0, |it: Versioned| it.version),
    };
    ensure!(
        version <= FORMAT_VERSION,
        "this report has format version {version}, but this regress reads only up to {FORMAT_VERSION}; upgrade regress"
    );
    let outcome = match parsed {
        Ok(outcome) => outcome,
        Err(error) if error.is_eof() && !line.ends_with('\n') => return Ok(None),
        Err(error) => {
            let message = error
                .to_string()
                .replace(" at line 1 column ", " at column ");
            bail!("not a test result: {}", clipped(message.as_bytes(), 0))
        }
    };
    if let Some(Selection {
        tests,
        shard,
        shards,
        ..
    }) = outcome.selection
    {
        let possible = tests > 0 && (1..=shards).contains(&shard);
        ensure!(
            possible,
            "there is no shard {shard}/{shards} of {}",
            counted(tests, "test")
        );
    }
    Ok(Some(outcome))
}

/// Joins shards, or unrelated runs. A test with several results keeps its worst. It is an error
/// if there is no result at all.
pub fn merge(reports: Vec<Vec<Outcome>>) -> Result<Merged> {
    let (missing, mut notes) = gaps(reports.iter().map(Vec::as_slice));
    let mut outcomes = reports.into_iter().flatten().collect_vec();
    ensure!(
        !outcomes.is_empty(),
        "there are no results: every report is empty"
    );
    outcomes.sort_by(|a, b| {
        (identity(a), Reverse(badness(a))).cmp(&(identity(b), Reverse(badness(b))))
    });
    let copies = outcomes.chunk_by(|a, b| identity(a) == identity(b));
    let repeated = copies.filter(|results| results.len() > 1).collect_vec();
    if let Some(first) = repeated.first() {
        notes.push(format!(
            "kept the worst of several results for {}, such as {}",
            counted(repeated.len(), "test"),
            visible(&first[0].test)
        ));
        outcomes.dedup_by(|a, b| identity(a) == identity(b));
        // The copies that went may have been all that made a run complete, or that showed its
        // gap. The merged report must read the same when it is saved and merged again.
        if missing_from(&outcomes) != missing {
            let tests = outcomes.len().saturating_add(missing);
            for outcome in &mut outcomes {
                outcome.selection = Some(Selection {
                    tests,
                    shard: 1,
                    shards: 1,
                    digest: 0,
                    narrowed: outcome.selection.is_some_and(|it| it.narrowed),
                });
            }
        }
    }
    outcomes.sort_by_key(|outcome| outcome.level);
    Ok(Merged {
        outcomes,
        missing,
        notes,
    })
}

/// The number of selected tests that one report has no result for.
pub fn missing_from(report: &[Outcome]) -> usize {
    gaps([report].into_iter()).0
}

pub fn identity(outcome: &Outcome) -> (&str, &str) {
    (&outcome.suite, &outcome.test)
}

pub fn badness(outcome: &Outcome) -> impl Ord + use<> {
    (outcome.is_bad(), outcome.status)
}

/// Runs are told apart by the tests that they selected, and by their number of shards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    tests: usize,
    shards: usize,
    digest: u32,
}

/// The results at hand for runs of one shape.
#[derive(Default)]
struct Found<'a> {
    tests: HashSet<(&'a str, &'a str)>,
    shards: BTreeSet<usize>,
}

impl Found<'_> {
    /// The shards without any result, as first and last. With fewer tests than shards, the last
    /// shards are rightly empty.
    fn absent_shards(&self, shape: Shape) -> Vec<(usize, usize)> {
        let last = shape.shards.min(shape.tests);
        let present = self.shards.iter().copied().filter(|&shard| shard <= last);
        let fences = [0]
            .into_iter()
            .chain(present)
            .chain([last.saturating_add(1)]);
        fences
            .tuple_windows()
            .filter(|(a, b)| b - a > 1)
            .map(|(a, b)| (a + 1, b - 1))
            .collect()
    }

    fn missing(&self, shape: Shape) -> usize {
        // More tests than one run selected mean several runs, and each must be whole.
        let expected = self.tests.len().checked_next_multiple_of(shape.tests);
        let absent = self
            .absent_shards(shape)
            .into_iter()
            .map(|(first, last)| last - first + 1);
        expected
            .map_or(0, |expected| expected - self.tests.len())
            .max(absent.sum())
    }

    fn describe_gap(&self, shape: Shape) -> String {
        let missing = counted(self.missing(shape), "test");
        let absent = self.absent_shards(shape);
        let range = |&(first, last): &(usize, usize)| match first == last {
            true => first.to_string(),
            false => format!("{first}-{last}"),
        };
        let (list, shards) = (absent.iter().map(range).join(", "), shape.shards);
        let cause = match absent[..] {
            [] if shards == 1 => "a report is cut short".to_owned(),
            [] => "a shard is cut short, or the shards were not split alike".to_owned(),
            [(first, last)] if first == last => format!("shard {list} of {shards} is missing"),
            _ => format!("shards {list} of {shards} are missing"),
        };
        format!("{cause}: no result for {missing} of {}", shape.tests)
    }
}

/// How many results are missing, and why.
fn gaps<'a>(reports: impl Iterator<Item = &'a [Outcome]>) -> (usize, Vec<String>) {
    let mut by_shape = BTreeMap::<Shape, Vec<Found>>::new();
    let mut empty_reports = 0usize;
    for report in reports {
        empty_reports += usize::from(report.is_empty());
        for (shape, found) in found_in(report) {
            by_shape.entry(shape).or_default().push(found);
        }
    }
    let (mut missing, mut notes) = (0usize, Vec::new());
    for (shape, parts) in by_shape {
        empty_reports = empty_reports.saturating_sub(shape.shards.saturating_sub(shape.tests));
        // A whole run stays out of the pool, so that it cannot fill the gap of another. It does
        // make up for an earlier attempt at the same tests.
        let (whole, partial): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| part.missing(shape) == 0);
        let mut pool = Found::default();
        for part in partial {
            pool.tests.extend(part.tests);
            pool.shards.extend(part.shards);
        }
        if pool.missing(shape) > 0 && !whole.iter().any(|run| pool.tests.is_subset(&run.tests)) {
            missing = missing.saturating_add(pool.missing(shape));
            notes.push(pool.describe_gap(shape));
        }
    }
    if empty_reports > 0 && missing == 0 {
        // How many tests it had is not known, so each counts as one.
        missing = empty_reports;
        notes.push(format!(
            "{} left an empty report: it could not start, or was cut short before its first result",
            counted(empty_reports, "run")
        ));
    }
    (missing, notes)
}

fn found_in(report: &[Outcome]) -> BTreeMap<Shape, Found<'_>> {
    let mut by_shape = BTreeMap::<Shape, Found>::new();
    for outcome in report {
        if let Some(Selection {
            tests,
            shard,
            shards,
            digest,
            ..
        }) = outcome.selection
        {
            let found = by_shape
                .entry(Shape {
                    tests,
                    shards,
                    digest,
                })
                .or_default();
            found.tests.insert(identity(outcome));
            found.shards.insert(shard);
        }
    }
    by_shape
}
