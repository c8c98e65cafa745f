use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{
    Finished, Folder, assert_has, failing, failure, failure_at, flaky, hostile, json_lines,
    outcome, place, section, shard, with,
};

/// The lines that the runner would take for commands, and the job summary.
fn github(outcomes: &[Value]) -> (Vec<String>, String) {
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
            with(at_run_line, json!({ "check": place("checks.inc", 7) })),
        ),
        failing("b,c.smt2", failure_at(place("b,c.smt2", 9), "wrong")),
        outcome("d", "timeout"),
        flaky("e", true),
        with(
            outcome("f", "pass"),
            json!({ "warnings": [failure_at(place("f", 2), "typo")] }),
        ),
        with(
            failing("g", failure("as expected")),
            json!({ "status": "xfail" }),
        ),
    ]);
    assert_snapshot!(commands.join("\n"), @"
    ::error file=checks.inc,line=7,title=FAIL a.ll::100%25 wrong%0A  --> a.ll:1%0A   |%0A 1 | ; EXPECT: unsat%0A   |           ^^^^^ 100%25 wrong
    ::error file=b%2Cc.smt2,line=9,title=FAIL b%2Cc.smt2::wrong%0A  --> b,c.smt2:9%0A   |%0A 9 | ; EXPECT: unsat%0A   |           ^^^^^ wrong
    ::error file=d,line=1,title=TIMEOUT d::timeout
    ::warning file=e,line=1,title=FLAKY e::flaky
    ::warning file=f,line=2,title=f::typo%0A  --> f:2%0A   |%0A 2 | ; EXPECT: unsat%0A   |           ^^^^^ typo
    ");
}

#[test]
fn paths_start_at_the_workspace() {
    let folder = Folder::with(&[]);
    let below = folder.0.path().join("ci/config");
    fs::create_dir_all(&below).unwrap();
    folder.write(
        "ci/config/1.jsonl",
        json_lines(&[outcome("../tests/a", "fail")]),
    );
    let mut command = folder.command("report 1.jsonl --github");
    let done = Finished::of(
        command
            .current_dir(below)
            .env("GITHUB_WORKSPACE", folder.0.path()),
    );
    assert_has(&done.stdout, "::error file=ci/tests/a,line=1,");
}

#[test]
fn the_summary_is_appended_and_counts_by_level() {
    let (commands, summary) = github(&[
        outcome("a", "pass"),
        with(outcome("b", "skip"), json!({ "level": 1 })),
    ]);
    assert_eq!(commands, [""; 0]);
    assert!(summary.ends_with("\n\n"), "the next step appends to it");
    assert_snapshot!(summary, @"
    earlier

    ## ✅ regress: no failures in 2 tests

    | level | pass | skip | time |
    |---|--:|--:|--:|
    | 0 | 1 | 0 | 0.50s |
    | 1 | 0 | 1 | 0.50s |
    | all | 1 | 1 | 1.00s |
    ");
}

#[test]
fn new_failures_come_first_when_not_all_fit() {
    let output = section("output", &"<é>\n".repeat(3000));
    let failure = with(
        failure("wrong"),
        json!({ "sections": [output], "rerun": "solver a" }),
    );
    let after = |previous: &str, test: &str| {
        with(
            failing(test, failure.clone()),
            json!({ "previous": previous }),
        )
    };
    let mut tests: Vec<_> = (0..300)
        .map(|n| after("timeout", &format!("old{n}")))
        .collect();
    tests.push(after("pass", "z"));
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
    assert_snapshot!(commands.join("\n"), @"::error title=Incomplete run::no result for 1 selected test%0Ashard 2 of 2 is missing: no result for 1 test of 2");
    assert_snapshot!(summary, @"
    earlier

    ## ❌ regress: no result for 1 selected test

    | level | pass | time |
    |---|--:|--:|
    | 0 | 1 | 0.50s |

    <p><code>shard 2 of 2 is missing: no result for 1 test of 2</code></p>
    ");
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
