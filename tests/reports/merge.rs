use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::{Folder, assert_has, flaky, json_lines, outcome, shard, with};

/// What `regress report` makes of some reports.
struct Merged {
    code: i32,
    outcomes: Vec<Value>,
    missing: usize,
    notes: String,
}

fn merge_files(folder: &Folder, names: &str) -> Merged {
    let done = folder.regress(&format!("report {names} --json merged"));
    assert!(done.code < 2, "{done:?}");
    let verdict = done.stdout.lines().last().unwrap();
    let missing = verdict.split_once("no result for ").map_or(0, |(_, rest)| {
        rest.split(' ').next().unwrap().parse().unwrap()
    });
    assert!(missing == 0 || done.code == 1, "{done:?}");
    Merged {
        code: done.code,
        outcomes: folder
            .read("merged")
            .lines()
            .map(|line| line.parse().unwrap())
            .collect(),
        missing,
        notes: done
            .stdout
            .lines()
            .filter_map(|line| line.strip_prefix("note: "))
            .join("\n"),
    }
}

fn merge(reports: &[Vec<Value>]) -> Merged {
    let folder = Folder::with(&reports.iter().map(Vec::as_slice).collect_vec());
    merge_files(
        &folder,
        &(1..=reports.len()).map(|n| format!("{n}.jsonl")).join(" "),
    )
}

/// The number of missing results, and the notes.
fn gaps<const N: usize>(reports: [Vec<Value>; N]) -> (usize, String) {
    let merged = merge(&reports);
    (merged.missing, merged.notes)
}

#[test]
fn shards_merge_in_order_of_level_and_name() {
    let mut first = shard("ca", (1, 2), 3);
    first[1]["level"] = json!(1);
    let merged = merge(&[first, shard("b", (2, 2), 3)]);
    assert_eq!(merged.code, 0);
    assert_eq!(
        merged.outcomes.iter().map(|it| &it["test"]).collect_vec(),
        ["b", "c", "a"]
    );
}

#[test]
fn a_lacking_shard_fails_even_when_another_is_given_twice() {
    let folder = Folder::with(&[&shard("ab", (1, 2), 4)]);
    let done = folder.regress("report 1.jsonl 1.jsonl");
    assert_eq!(done.code, 1);
    assert_has(
        &done.stdout,
        "shard 2 of 2 is missing: no result for 2 tests of 4",
    );
}

#[test]
fn gaps_are_named() {
    assert_eq!(
        gaps([shard("a", (2, 7), 9), vec![], shard("b", (6, 7), 9)]),
        (
            7,
            "shards 1, 3-5, 7 of 7 are missing: no result for 7 tests of 9".into()
        )
    );
    assert_eq!(
        gaps([shard("ab", (1, 1), 3)]),
        (1, "a report is cut short: no result for 1 test of 3".into())
    );
    assert_eq!(gaps([shard("ab", (1, 2), 4), shard("bc", (2, 2), 4)]).0, 1);
    assert_eq!(
        gaps([shard("a", (1, usize::MAX), usize::MAX)]).0,
        usize::MAX - 1
    );
}

#[test]
fn the_last_shards_may_be_empty_when_tests_are_few() {
    assert_eq!(
        gaps([shard("a", (1, 4), 2), shard("b", (2, 4), 2), vec![], vec![]]),
        (0, String::new())
    );
    assert_eq!(gaps([shard("a", (1, 4), 2), vec![], vec![], vec![]]).0, 1);
    let (missing, note) = gaps([shard("a", (1, 1), 1), vec![]]);
    assert_eq!(missing, 1);
    assert!(note.starts_with("1 run left an empty report"), "{note}");
}

#[test]
fn unrelated_runs_merge_but_do_not_fill_each_others_gaps() {
    let unselected = || vec![outcome("z", "pass")];
    assert_eq!(
        gaps([
            shard("ab", (1, 1), 2),
            shard("cde", (1, 1), 3),
            unselected()
        ])
        .0,
        0
    );
    assert_eq!(gaps([shard("ab", (1, 1), 2), shard("cd", (1, 1), 2)]).0, 0);
    assert_eq!(gaps([shard("ab", (1, 1), 2), shard("bc", (1, 1), 2)]).0, 0);
    assert_eq!(gaps([shard("ab", (1, 1), 2), shard("c", (1, 1), 2)]).0, 1);
    assert_eq!(gaps([shard("ab", (1, 2), 4), shard("cd", (1, 2), 4)]).0, 1);
    assert_eq!(gaps([shard("a", (1, 1), 2), unselected()]).0, 1);
}

#[test]
fn a_second_attempt_makes_up_for_one_that_was_cut_short() {
    assert_eq!(gaps([shard("a", (1, 1), 2), shard("ab", (1, 1), 2)]).0, 0);
    assert_eq!(
        gaps([
            shard("a", (1, 2), 3),
            shard("ab", (1, 2), 3),
            shard("c", (2, 2), 3)
        ])
        .0,
        0
    );
}

#[test]
fn a_failure_outlives_a_pass_of_the_same_test() {
    let folder = Folder::with(&[&[outcome("a", "fail")], &[outcome("a", "pass")]]);
    assert_eq!(folder.regress("report 1.jsonl 2.jsonl").code, 1);
    assert_eq!(folder.regress("report 2.jsonl 1.jsonl").code, 1);

    let merged =
        merge(&[true, false, true].map(|retries_allowed| vec![flaky("a", retries_allowed)]));
    assert_eq!(merged.code, 1);
    assert_eq!(merge(&[merged.outcomes]).code, 1);
}

#[test]
fn one_name_in_two_suites_is_two_tests() {
    let other = with(outcome("a", "pass"), json!({ "suite": "other" }));
    assert_eq!(
        merge(&[vec![outcome("a", "pass"), other]]).outcomes.len(),
        2
    );
}

#[test]
fn a_line_torn_at_any_byte_is_dropped() {
    let folder = Folder::with(&[]);
    let whole = json_lines(&shard("aé", (1, 1), 2));
    for end in whole.find('\n').unwrap()..whole.len() - 1 {
        folder.write("torn", &whole.as_bytes()[..end]);
        assert_eq!(
            merge_files(&folder, "torn").outcomes.len(),
            1,
            "cut at {end}"
        );
    }
    assert_eq!(folder.regress("report torn").code, 1);
}

#[test]
fn a_report_may_be_saved_in_any_way() {
    let folder = Folder::with(&[]);
    let outcomes = shard("aé", (1, 1), 2);
    let text = format!(
        "\u{feff}{}",
        json_lines(&outcomes).replace('\n', "\r\n \r\n")
    );
    let plain = merge(&[outcomes]).outcomes;
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.trim_end().as_bytes().to_vec(), utf16] {
        folder.write("saved", bytes);
        assert_eq!(merge_files(&folder, "saved").outcomes, plain);
    }
    folder.write(
        "saved",
        text.chars().skip(1).map(|c| c as u8).collect::<Vec<_>>(),
    );
    assert_eq!(
        merge_files(&folder, "saved").outcomes[1]["test"],
        "\u{fffd}"
    );
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let folder = Folder::with(&[]);
    let good = json_lines(&shard("a", (1, 1), 1));
    for (text, error) in [
        (
            format!("{good}\n{{\"test\":\n{good}"),
            "in:3: not a test result",
        ),
        (format!("{good}<html>"), "in:2: not a test result"),
        (
            good.replace("\"pass\"", "\"\\u001b\""),
            r"in:1: not a test result: unknown variant `\x1b`",
        ),
        (
            good.replace("\"version\":1", "\"version\":99"),
            "in:1: this report has format version 99",
        ),
        (
            "{\"version\":99}\n".into(),
            "in:1: this report has format version 99",
        ),
        (
            json_lines(&shard("a", (3, 2), 1)),
            "in:1: there is no shard 3/2",
        ),
        ("[".repeat(100_000), "in:1: not a test result"),
        (String::new(), "no results"),
    ] {
        folder.write("in", text);
        let done = folder.regress("report in");
        assert_eq!(done.code, 2, "{done:?}");
        assert_has(&done.stderr, error);
    }
    assert_has(
        &folder.regress("report absent").stderr,
        "cannot read absent",
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn exactly_the_lost_results_are_missing(copies in prop::collection::vec(0..3usize, 1..26), shards in 1..9usize) {
        prop_assume!(copies.iter().any(|&count| count > 0));
        let mut reports = vec![Vec::new(); 2 * shards];
        for (index, (name, &count)) in ('a'..).zip(&copies).enumerate() {
            let result = shard(&name.to_string(), (index % shards + 1, shards), copies.len());
            for attempt in 0..count {
                reports[attempt * shards + index % shards].extend(result.clone());
            }
        }
        reports.retain(|report| !report.is_empty());
        let lost = copies.iter().filter(|&&count| count == 0).count();
        prop_assert_eq!(merge(&reports).missing, lost);
    }

    #[test]
    fn a_merged_report_lacks_as_much_as_its_parts(runs in prop::collection::vec(("[a-f]{1,4}", 1..5usize), 1..4)) {
        let reports = runs.iter().map(|(names, tests)| shard(names, (1, 1), *tests));
        let once = merge(&reports.collect_vec());
        prop_assert_eq!(merge(&[once.outcomes]).missing, once.missing);
    }
}
