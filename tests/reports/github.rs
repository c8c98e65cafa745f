use std::fs::File;

use regress::events::{Event, Report, Summary};
use regress::outcome::{Failure, Outcome, SectionKind, Status};
use regress::report::github::Github;

use crate::support::{
    Folder, assert_has, failing, failure_at, hostile, outcome, place, section, shard,
};

/// The lines that the runner would take for commands, and the job summary.
fn github(outcomes: &[Outcome]) -> (Vec<String>, String) {
    let folder = Folder::with(&[outcomes]);
    folder.write("summary.md", "earlier\n");
    let stdout = folder.regress("report 1.jsonl --github").stdout;
    let commands = stdout
        .lines()
        .filter(|line| line.trim_start().starts_with("::") || line.contains("##["));
    (
        commands.map(String::from).collect(),
        folder.read("summary.md"),
    )
}

/// Each command without its message.
fn heads(commands: &[String]) -> Vec<&str> {
    commands
        .iter()
        .map(|command| command.split("::").nth(1).unwrap())
        .collect()
}

#[test]
fn annotations_point_at_the_failing_line() {
    let at_run_line = failure_at(place("a.ll", 1), "100% wrong");
    let (commands, _) = github(&[
        failing(
            "a.ll",
            Failure {
                check: Some(place("checks.inc", 7).into()),
                ..at_run_line
            },
        ),
        failing("b,c.smt2", failure_at(place("b,c.smt2", 9), "wrong")),
        outcome("d", Status::Timeout),
        Outcome {
            retries_allowed: true,
            ..outcome("e", Status::Flaky)
        },
        Outcome {
            warnings: vec![failure_at(place("f", 2), "typo")],
            ..outcome("f", Status::Pass)
        },
        Outcome {
            status: Status::Xfail,
            ..failing("g", Failure::new("as expected"))
        },
    ]);
    assert_eq!(
        heads(&commands),
        [
            "error file=checks.inc,line=7,title=FAIL a.ll",
            "error file=b%2Cc.smt2,line=9,title=FAIL b%2Cc.smt2",
            "error file=d,line=1,title=TIMEOUT d",
            "warning file=e,line=1,title=FLAKY e",
            "warning file=f,line=2,title=f",
        ]
    );
    assert_has(&commands[0], "::100%25 wrong%0A");
}

#[test]
fn paths_start_at_the_workspace() {
    let folder = Folder::with(&[]);
    let log = File::create(folder.0.path().join("log")).unwrap();
    let mut report = Github::new(Box::new(log), None, "./ci/config".into());
    report
        .event(Event::Finished(&outcome("../tests/a", Status::Fail)))
        .unwrap();
    report.event(Event::End(&Summary::default())).unwrap();
    assert_has(&folder.read("log"), "::error file=ci/tests/a,line=1,");
}

#[test]
fn the_summary_is_appended_and_counts_by_level() {
    let (commands, summary) = github(&[
        outcome("a", Status::Pass),
        Outcome {
            level: 1,
            ..outcome("b", Status::Skip)
        },
    ]);
    assert_eq!(commands, [""; 0]);
    let expected = "earlier

## ✅ regress: no failures in 2 tests

| level | pass | skip | time |
|---|--:|--:|--:|
| 0 | 1 | 0 | 0.50s |
| 1 | 0 | 1 | 0.50s |
| all | 1 | 1 | 1.00s |

";
    assert_eq!(summary, expected);
}

#[test]
fn new_failures_come_first_when_not_all_fit() {
    let output = section(SectionKind::Output, &"<é>\n".repeat(3000));
    let failure = Failure {
        sections: vec![output],
        rerun: Some("solver a".into()),
        ..Failure::new("wrong")
    };
    let after = |previous, test: &str| Outcome {
        previous: Some(previous),
        ..failing(test, failure.clone())
    };
    let mut tests: Vec<_> = (0..300)
        .map(|n| after(Status::Timeout, &format!("old{n}")))
        .collect();
    tests.push(after(Status::Pass, "z"));
    let (commands, summary) = github(&tests);

    assert_eq!(commands.len(), 11);
    assert_eq!(
        heads(&commands)[0],
        "error file=z,line=1,title=FAIL (new) z"
    );
    assert!(commands[0].ends_with("rerun: solver a"));
    assert_has(&commands[10], "291 more failing tests");
    assert!(summary.len() < 300 << 10);
    let blocks: Vec<_> = summary
        .lines()
        .filter(|line| line.starts_with("<details>"))
        .collect();
    assert_has(blocks[0], "<b>FAIL (new)</b> <code>z</code>");
    assert_has(
        &summary,
        &format!("… and {} more tests.", 301 - blocks.len()),
    );
}

#[test]
fn an_incomplete_run_is_an_error() {
    let (commands, summary) = github(&shard("a", (1, 2), 2));
    assert_eq!(heads(&commands), ["error title=Incomplete run"]);
    assert_has(&summary, "## ❌ regress: no result for 1 selected test\n");
    assert_has(&summary, "shard 2 of 2 is missing");
}

#[test]
fn hostile_text_is_neither_a_command_nor_markup() {
    let (commands, summary) = github(&[hostile()]);
    assert_eq!(commands.len(), 1, "{commands:#?}");
    assert_eq!(heads(&commands)[0].split(',').count(), 3);
    assert!(!commands[0].contains("##["));
    assert_has(&commands[0], "%250A");

    let block = summary.trim_end().lines().last().unwrap();
    let tags: Vec<_> = block
        .split('<')
        .filter_map(|part| Some(part.split_once('>')?.0))
        .collect();
    assert_eq!(
        tags.join(" "),
        "details summary b /b code /code code /code /summary pre /pre /details"
    );
}
