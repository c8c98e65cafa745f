//! The text of JUnit, TAP and HTML. `tests/browser` gives them to outside readers.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{
    Folder, assert_has, failing, failure, failure_at, flaky, hostile, outcome, place, run, section,
    shard, with,
};

fn report(kind: &str, outcomes: &[Value]) -> String {
    let folder = Folder::with(&[outcomes]);
    let done = folder.regress(&format!("report 1.jsonl --{kind} out"));
    assert!(done.code < 2, "{done:?}");
    folder.read("out")
}

fn without_comments(tap: &str) -> Vec<&str> {
    tap.lines().filter(|line| !line.starts_with('#')).collect()
}

#[test]
fn tap_has_a_point_for_each_test() {
    let because = |test, status| with(outcome(test, status), json!({ "reason": "bug #4" }));
    let tap = report(
        "tap",
        &[
            outcome("a # SKIP", "pass"),
            because("b", "skip"),
            because("c", "xfail"),
            failing("d", failure_at(place("d", 9), "got \"sat\"")),
            outcome("e", "xpass"),
        ],
    );
    assert_snapshot!(tap, @r#"
    TAP version 13
    ok 1 - solver: a \# SKIP
    ok 2 - solver: b # SKIP bug \#4
    not ok 3 - solver: c # TODO expected to fail: bug \#4
    not ok 4 - solver: d
      ---
      status: fail
      message: "got \"sat\""
      at:
        file: "d"
        line: 9
      ...
    #   --> d:9
    #    |
    #  9 | ; EXPECT: unsat
    #    |           ^^^^^ got "sat"
    not ok 5 - solver: e
      ---
      status: xpass
      message: "passed, but is expected to fail"
      ...
    1..5
    "#);
}

#[test]
fn junit_names_a_test_by_its_path_and_keeps_its_title() {
    let titled = with(
        outcome("a.smt2", "pass"),
        json!({ "title": "Sums", "level": 2 }),
    );
    let xml = report("junit", &[titled]);
    assert_snapshot!(xml, @r#"
    <?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="regress" tests="1" skipped="0" failures="0" errors="0" time="0.500">
        <testsuite name="solver" tests="1" skipped="0" errors="0" failures="0" time="0.500">
            <testcase name="a.smt2" classname="solver.level2" time="0.500" file="a.smt2">
                <properties>
                    <property name="title" value="Sums"/>
                </properties>
            </testcase>
        </testsuite>
    </testsuites>
    "#);
}

#[test]
fn junit_stays_under_gitlabs_limit_after_escaping() {
    let quotes = format!("{}\n", "\"".repeat(100)).repeat(20);
    let sections = json!({ "sections": [section("output", &quotes)] });
    let failure = with(failure("differs"), sections);
    let test = |number| failing(&format!("t{number:04}"), failure.clone());
    let xml = report("junit", &(0..4000).map(test).collect::<Vec<_>>());
    assert!(xml.len() < 30_000_000, "{} bytes", xml.len());
    assert_eq!(xml.matches("<failure ").count(), 4000);
    let (first, last) = xml.split_once(r#"name="t3999""#).unwrap();
    assert_has(first, "&quot;&quot;");
    assert_has(last, "(more in the JSON report)");
}

#[test]
fn a_flaky_test_fails_only_without_retries() {
    let flaky = |retries_allowed| [flaky("a", retries_allowed)];
    assert_has(
        &report("junit", &flaky(false)),
        r#"<failure message="flaky" type="flaky">"#,
    );
    assert_has(&report("junit", &flaky(true)), r#"failures="0""#);
    assert_has(&report("tap", &flaky(false)), "\nnot ok 1 ");
    assert_has(&report("tap", &flaky(true)), "\nok 1 ");
}

#[test]
fn the_message_comes_from_the_run_that_decided_the_status() {
    let mut test = failing("a", failure("always"));
    let flaky_run = with(
        run("base", 0.5),
        json!({ "status": "flaky", "failures": [failure("sometimes")] }),
    );
    test["runs"].as_array_mut().unwrap().insert(0, flaky_run);
    let folder = Folder::with(&[&[test]]);
    let annotations = folder.regress("report 1.jsonl --junit xml --github").stdout;
    assert_has(&folder.read("xml"), r#"<failure message="always""#);
    assert_has(&annotations, "title=FAIL a::always\n");
}

#[test]
fn an_incomplete_run_is_red_in_every_report() {
    let half = shard("a", (1, 2), 2);
    assert_has(
        &report("junit", &half),
        r#"<error message="no result for 1 selected test""#,
    );
    assert_has(
        &report("tap", &half),
        "\nnot ok 2 - no result for 1 selected test\n",
    );
    assert_has(&report("html", &half), r#"<header class="bad">"#);
}

#[test]
fn hostile_text_stays_text() {
    let is_hidden = |c: char| c.is_control() || c == '\u{202e}';
    for kind in ["junit", "tap", "html"] {
        let text = report(kind, &[hostile()]);
        assert_eq!(text.find(|c| c != '\n' && is_hidden(c)), None, "{kind}");
        assert!(kind == "tap" || !text.contains("<b>"), "{kind}");
    }
    assert_eq!(without_comments(&report("tap", &[hostile()])).len(), 10);
}

#[test]
fn impossible_numbers_do_no_harm() {
    let timed = |test, seconds: f64| with(outcome(test, "pass"), json!({ "seconds": seconds }));
    let tests = [
        timed("a", -1.0),
        timed("b", 1e308),
        timed("c", 1e19),
        timed("d", 1e19),
    ];
    assert_has(&report("junit", &tests), r#"tests="4""#);
    assert_has(&report("html", &tests), "no failures in 4 tests");
}

#[test]
fn reports_stay_small_enough_to_open_when_everything_fails() {
    let output = section("output", &"x".repeat(1 << 20));
    let failure = with(failure("too chatty"), json!({ "sections": [output] }));
    let tests: Vec<_> = (0..34)
        .map(|n| failing(&n.to_string(), failure.clone()))
        .collect();
    let folder = Folder::with(&[&tests]);
    folder.regress("report 1.jsonl --junit xml --html page");
    let (xml, page) = (folder.read("xml"), folder.read("page"));
    assert!(xml.len() < 9 << 20 && page.len() < 33 << 20);
    assert_eq!(xml.matches(r#"<failure message="too chatty""#).count(), 34);
    assert!(page.contains("the output of 3 tests did not fit"));
}

/// A short report fails when it is flushed, and a long one while it is written.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_at_the_end() {
    for tests in [1, 500] {
        let outcomes: Vec<_> = (0..tests)
            .map(|n| outcome(&n.to_string(), "fail"))
            .collect();
        let folder = Folder::with(&[&outcomes]);
        let report = |options| folder.command(&format!("report 1.jsonl {options}"));
        let [mut job_summary, mut annotations] = ["--github"; 2].map(report);
        job_summary.env("GITHUB_STEP_SUMMARY", "/dev/full");
        annotations.stdout(std::fs::File::create("/dev/full").unwrap());
        let files = ["--junit /dev/full", "--tap /dev/full", "--html /dev/full"].map(report);
        let fails = |command: &mut _| {
            let done = crate::support::Finished::of(command);
            assert_eq!(done.code, 2, "{done:?}");
            assert_has(&done.stderr, "No space left");
            done.stdout
        };
        fails(&mut annotations);
        for mut command in files.into_iter().chain([job_summary]) {
            assert_has(&fails(&mut command), &format!("level 0: {tests} fail"));
        }
    }
}
