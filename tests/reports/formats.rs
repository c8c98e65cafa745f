//! The text of JUnit, TAP and HTML. `tests/browser` gives them to outside readers.

use std::io::{self, Write};

use regress::events::{Event, Report, Summary};
use regress::outcome::{Failure, Outcome, SectionKind, Status};
use regress::report::{github::Github, html::Html, junit::Junit, tap::Tap};
use regress::text::is_hidden;

use crate::support::{
    Folder, assert_has, failing, failure_at, hostile, outcome, place, section, shard,
};

fn report(kind: &str, outcomes: &[Outcome]) -> String {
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
    let because = |test, status| Outcome {
        reason: Some("bug #4".into()),
        ..outcome(test, status)
    };
    let tap = report(
        "tap",
        &[
            outcome("a # SKIP", Status::Pass),
            because("b", Status::Skip),
            because("c", Status::Xfail),
            failing("d", failure_at(place("d", 9), "got \"sat\"")),
            outcome("e", Status::Xpass),
        ],
    );
    let expected = r#"TAP version 13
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
not ok 5 - solver: e
  ---
  status: xpass
  message: "passed, but is expected to fail"
  ...
1..5"#;
    assert_eq!(without_comments(&tap).join("\n"), expected);
    assert_has(&tap, "#  9 | ; EXPECT: unsat\n");
}

#[test]
fn junit_names_a_test_by_its_path_and_keeps_its_title() {
    let titled = Outcome {
        title: Some("Sums".into()),
        level: 2,
        ..outcome("a.smt2", Status::Pass)
    };
    let xml = report("junit", &[titled]);
    assert_has(
        &xml,
        r#"<testcase name="a.smt2" classname="solver.level2" time="0.500" file="a.smt2">"#,
    );
    assert_has(&xml, r#"<property name="title" value="Sums"/>"#);
}

#[test]
fn a_flaky_test_fails_only_without_retries() {
    let flaky = |retries_allowed| {
        [Outcome {
            retries_allowed,
            ..outcome("a", Status::Flaky)
        }]
    };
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
    let mut test = failing("a", Failure::new("always"));
    let mut flaky = failing("a", Failure::new("sometimes")).runs.remove(0);
    flaky.status = Status::Flaky;
    test.runs.insert(0, flaky);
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
    for kind in ["junit", "tap", "html"] {
        let text = report(kind, &[hostile()]);
        assert_eq!(text.find(|c| c != '\n' && is_hidden(c)), None, "{kind}");
        assert!(kind == "tap" || !text.contains("<b>"), "{kind}");
    }
    assert_eq!(without_comments(&report("tap", &[hostile()])).len(), 10);
}

#[test]
fn impossible_numbers_do_no_harm() {
    let timed = |test, seconds| Outcome {
        seconds,
        ..outcome(test, Status::Pass)
    };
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
    let output = section(SectionKind::Output, &"x".repeat(1 << 20));
    let failure = Failure {
        sections: vec![output],
        ..Failure::new("too chatty")
    };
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

/// Fails either when written to or when flushed.
struct FullDisk {
    buffered: bool,
}

impl Write for FullDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffered
            .then_some(bytes.len())
            .ok_or(io::ErrorKind::StorageFull.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        (!self.buffered)
            .then_some(())
            .ok_or(io::ErrorKind::StorageFull.into())
    }
}

#[test]
fn a_full_disk_is_an_error_at_the_end() {
    for buffered in [false, true] {
        let full = || Box::new(FullDisk { buffered });
        let reports: [Box<dyn Report>; 5] = [
            Box::new(Junit::new(full())),
            Box::new(Tap::new(full())),
            Box::new(Html::new(full())),
            Box::new(Github::new(full(), None, "".into())),
            Box::new(Github::new(Box::new(io::sink()), Some(full()), "".into())),
        ];
        for mut report in reports {
            report.event(Event::Begin { tests: 1 }).unwrap();
            report
                .event(Event::Finished(&outcome("a", Status::Fail)))
                .unwrap();
            let error = report.event(Event::End(&Summary::default())).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::StorageFull);
        }
    }
}
