//! Changes of time and memory: of single tests, and of all together.

use bytesize::{ByteSize, MIB};
use itertools::Itertools;

use super::change::{Change, ChangeKind};
use super::timing::{Threshold, Timing};
use crate::text::{counted, seconds};

/// Fewer tests than this cannot tell a common change from noise.
const FEWEST_FOR_TOTAL: usize = 20;
/// How much more memory counts: for one test, and on average over all.
const LARGER_TEST: u64 = 50 * MIB;
const LARGER_ON_AVERAGE: u64 = 10 * MIB;

/// Within each kind, the totals come first, and then the tests that gained or lost most.
pub(super) fn changes(timings: &[Timing], threshold: Threshold) -> Vec<Change> {
    let passed = timings
        .iter()
        .filter_map(|timing| Some((timing, timing.both()?)));
    let (tests, times): (Vec<_>, Vec<_>) = passed.unzip();
    let peaks = tests
        .iter()
        .map(|test| (test.peak_bytes[0] as f64, test.peak_bytes[1] as f64))
        .collect_vec();
    let in_time = |(before, after)| {
        Some((
            threshold.judge(before, after)?,
            detail(before, after, seconds),
        ))
    };
    let in_memory = |(before, after): (f64, f64), least: u64| {
        let counts =
            before > 0.0 && after >= before * threshold.ratio && after - before >= least as f64;
        counts.then(|| {
            (
                ChangeKind::Larger,
                detail(before, after, |bytes| ByteSize(bytes as u64).to_string()),
            )
        })
    };
    let change = |subject, (kind, detail)| Change {
        kind,
        subject,
        detail,
        failure: None,
        reason: None,
    };

    let all = counted(tests.len(), "passing test");
    let total_time = common_total(&times, threshold.ratio).and_then(in_time);
    let average = |(before, after)| (before / tests.len() as f64, after / tests.len() as f64);
    let average_peak = common_total(&peaks, threshold.ratio)
        .and_then(|total| in_memory(average(total), LARGER_ON_AVERAGE));
    let mut changes =
        Vec::from_iter(total_time.map(|it| change(format!("all {all} together"), it)));
    changes.extend(average_peak.map(|it| change(format!("all {all} on average"), it)));

    let mut add_each =
        |costs: &[(f64, f64)], judge: &dyn Fn((f64, f64)) -> Option<(ChangeKind, String)>| {
            let changed = tests.iter().zip(costs).filter_map(|(test, &cost)| {
                let found = judge(cost)?;
                Some((
                    (cost.1 - cost.0).abs(),
                    change(format!("{}: {}", test.suite, test.test), found),
                ))
            });
            changes.extend(
                changed
                    .sorted_by(|a, b| b.0.total_cmp(&a.0))
                    .map(|(_, change)| change),
            );
        };
    add_each(&times, &in_time);
    add_each(&peaks, &|peak| in_memory(peak, LARGER_TEST));
    changes
}

/// The sums, if most tests have changed by this ratio in one direction. One outlier decides nothing.
fn common_total(costs: &[(f64, f64)], ratio: f64) -> Option<(f64, f64)> {
    let grown = costs
        .iter()
        .filter(|(before, after)| *after >= before * ratio)
        .count();
    let shrunk = costs
        .iter()
        .filter(|(before, after)| *before >= after * ratio)
        .count();
    let sums = costs
        .iter()
        .fold((0.0, 0.0), |sums, cost| (sums.0 + cost.0, sums.1 + cost.1));
    (costs.len() >= FEWEST_FOR_TOTAL && 2 * grown.max(shrunk) > costs.len()).then_some(sums)
}

fn detail(before: f64, after: f64, show: fn(f64) -> String) -> String {
    let ratio = before.max(after) / before.min(after);
    format!("{} -> {} ({ratio:.1}x)", show(before), show(after))
}
