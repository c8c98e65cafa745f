use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{Finished, Folder, HOSTILE, assert_has, outcome, run, shard, with};

fn compare(before: &[Value], after: &[Value]) -> Finished {
    Folder::with(&[before, after]).regress("compare 1.jsonl 2.jsonl")
}

/// The exit status and the last line.
fn verdict(done: &Finished) -> (i32, &str) {
    (done.code, done.stdout.lines().last().unwrap())
}

fn with_runs<const N: usize>(runs: [Value; N]) -> [Value; 1] {
    [with(outcome("a", "pass"), json!({ "runs": &runs[..] }))]
}

fn timed(cpu_seconds: f64) -> [Value; 1] {
    with_runs([run("base", cpu_seconds)])
}

#[test]
fn changes_are_listed_worst_first() {
    let side = |tests: [(&str, _); 5]| tests.map(|(test, status)| outcome(test, status));
    let done = compare(
        &side([
            ("a", "fail"),
            ("b", "pass"),
            ("c", "fail"),
            ("d", "pass"),
            ("e", "pass"),
        ]),
        &side([
            ("a", "pass"),
            ("b", "timeout"),
            ("c", "skip"),
            ("d", "pass"),
            ("f", "pass"),
        ]),
    );
    assert_eq!(done.code, 1);
    assert_snapshot!(done.stdout, @"
    before: 1.jsonl
    after:  2.jsonl

    newly broken (1)
      pass -> timeout  solver: b

    fixed (1)
      fail -> pass  solver: a

    changed (1)
      fail -> skip  solver: c

    added (1)
      pass  solver: f

    removed (1)
      pass  solver: e

    CPU time of 1 passing test: 0.50s -> 0.50s (a change below 1.5x or 0.20s counts as noise)
    1 newly broken, 1 fixed, 1 changed, 1 added, 1 removed
    ");
}

#[test]
fn only_what_got_worse_exits_1() {
    for (before, after, expected) in [
        ("fail", "fail", (0, "no changes")),
        ("fail", "timeout", (0, "1 changed")),
        ("fail", "xfail", (0, "1 changed")),
        ("pass", "skip", (0, "1 changed")),
        ("skip", "fail", (1, "1 newly broken")),
    ] {
        assert_eq!(
            verdict(&compare(&[outcome("a", before)], &[outcome("a", after)])),
            expected
        );
    }
    let added = compare(
        &[outcome("a", "pass")],
        &[outcome("a", "pass"), outcome("b", "fail")],
    );
    assert_eq!(verdict(&added), (1, "1 added and failing"));
    let twice = compare(
        &[outcome("a", "pass")],
        &[outcome("a", "fail"), outcome("a", "pass")],
    );
    assert_eq!(verdict(&twice), (1, "1 newly broken"));
}

#[test]
fn a_second_run_that_was_cut_short_is_worse_but_a_smaller_one_is_not() {
    let whole = shard("ab", (1, 1), 2);
    let done = compare(&whole, &shard("a", (1, 1), 2));
    assert_eq!(verdict(&done), (1, "1 removed"));
    assert_snapshot!(done.stdout, @"
    before: 1.jsonl
    after:  2.jsonl

    removed (1)
      pass  solver: b

    CPU time of 1 passing test: 0.50s -> 0.50s (a change below 1.5x or 0.20s counts as noise)
    note: the second run is incomplete, so a removed test may be a broken one
    1 removed
    ");
    assert_eq!(compare(&whole, &shard("a", (1, 1), 1)).code, 0);
    assert_eq!(
        compare(&shard("a", (1, 2), 2), &shard("a", (1, 2), 2)).code,
        0
    );
}

#[test]
fn a_change_of_time_must_reach_both_limits() {
    for (before, after, expected) in [
        (0.5, 1.0, (1, "1 slower")),
        (0.25, 0.5, (1, "1 slower")),
        (1.0, 0.5, (0, "1 faster")),
        (0.01, 0.15, (0, "no changes")),
        (100.0, 140.0, (0, "no changes")),
        (0.0, 5.0, (0, "no changes")),
    ] {
        assert_eq!(verdict(&compare(&timed(before), &timed(after))), expected);
    }
    assert_snapshot!(compare(&timed(0.5), &timed(1.0)).stdout, @"
    before: 1.jsonl
    after:  2.jsonl

    slower (1)
      0.50s -> 1.00s (2.0x)  solver: a

    CPU time of 1 passing test: 0.50s -> 1.00s (a change below 1.5x or 0.20s counts as noise)
    1 slower
    ");
}

#[test]
fn the_limits_can_be_set() {
    let folder = Folder::with(&[&timed(0.5), &timed(0.625)]);
    let code = |options| {
        folder
            .regress(&format!("compare 1.jsonl 2.jsonl {options}"))
            .code
    };
    assert_eq!(code("--ratio 1.2"), 0);
    assert_eq!(code("--min-time 0.1s"), 0);
    assert_eq!(code("--ratio 1.2 --min-time 0.1s"), 1);
}

#[test]
fn waiting_for_a_busy_machine_is_no_slowdown() {
    let [mut waited] = timed(0.5);
    waited["seconds"] = json!(9.0);
    waited["runs"][0]["seconds"] = json!(9.0);
    assert_eq!(verdict(&compare(&timed(0.5), &[waited])), (0, "no changes"));
}

#[test]
fn forked_and_unforked_runs_are_not_compared() {
    let forked =
        |cpu_seconds| with_runs([with(run("base", cpu_seconds), json!({ "forked": true }))]);
    let done = compare(&forked(0.5), &timed(5.0));
    assert_eq!(verdict(&done), (0, "no changes"));
    assert_snapshot!(done.stdout, @"
    before: 1.jsonl
    after:  2.jsonl

    no test has a CPU time to compare
    note: left out the times of 1 run that used the fork server on only one side
    no changes
    ");
    assert_eq!(
        verdict(&compare(&forked(0.5), &forked(5.0))),
        (1, "1 slower")
    );
    let failed = with(run("base", 0.5), json!({ "status": "fail" }));
    let [test] = with_runs([failed]);
    let report = compare(&forked(0.5), &[with(test, json!({ "status": "fail" }))]);
    assert_eq!(verdict(&report), (1, "1 newly broken"));
    assert!(
        !report.stdout.contains("only one side"),
        "{}",
        report.stdout
    );
}

#[test]
fn only_runs_that_both_sides_made_are_compared() {
    let skipped = with(run("proof", 0.0), json!({ "status": "skip" }));
    let with_args = with(run("base", 9.0), json!({ "args": "--slow" }));
    let before = with_runs([
        run("base", 0.5),
        skipped,
        run("dump", 9.0),
        run("model", 1.0),
    ]);
    let after = with_runs([
        run("model", 1.0),
        with_args,
        run("proof", 9.0),
        run("base", 0.5),
        run("base", 9.0),
    ]);
    assert_has(
        &compare(&before, &after).stdout,
        "1 passing test: 1.50s -> 1.50s",
    );
}

#[test]
fn hostile_names_stay_on_their_line() {
    let done = compare(&[outcome(HOSTILE, "pass")], &[outcome(HOSTILE, "fail")]);
    assert_eq!(done.stdout.lines().count(), 8);
    assert!(!done.stdout.contains(['\x1b', '\r']) && !done.stdout.contains("##["));
}
