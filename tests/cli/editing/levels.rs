//! `levels`, with times from a report so that no clock matters.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::{changes_nothing, refuses, with_test};
use crate::support::{Project, SH_SUITE};

const PASSES: &str = "# EXPECT: a\necho a\n";

fn timed(project: &Project, times: &[(&str, &str, f64)]) {
    let line = |&(test, status, seconds): &(&str, &str, f64)| {
        let result = json!({"test": test, "suite": "sh", "level": 0, "status": status, "seconds": seconds, "runs": []});
        format!("{result}\n")
    };
    project.write("times.jsonl", times.iter().map(line).collect::<String>());
}

#[test]
fn tests_move_with_their_siblings_and_list_entries() {
    let project = Project::new(&SH_SUITE.replace(" }", ", list: CMakeLists.txt }"));
    let list = |zero: &str, one: &str, two: &str| {
        let block = |(level, names): (usize, &&str)| {
            let entries = names
                .split_whitespace()
                .map(|name| format!("  regress{level}/{name}.sh\n"));
            format!(
                "set(regress_{level}_tests\n{})\n",
                entries.collect::<String>()
            )
        };
        [zero, one, two]
            .iter()
            .enumerate()
            .map(block)
            .collect::<String>()
    };
    let times = [
        ("regress0/failed.sh", "fail", 7.0),
        ("regress0/x/slow.sh", "pass", 7.0),
        ("regress1/border.sh", "pass", 0.9),
        ("regress1/quick.sh", "pass", 0.1),
    ];
    for (name, ..) in times {
        project
            .write(name, "echo a\n")
            .write(format!("{name}.expect"), "# EXPECT: a\n");
    }
    timed(
        project.write("CMakeLists.txt", list("failed x/slow", "border quick", "")),
        &times,
    );
    changes_nothing(&project, "levels --times times.jsonl")
        .exits(0)
        .says("and has outgrown level 0: to level 2")
        .says("and could leave level 1: to level 0")
        .says("add --apply to move 2 tests");
    project
        .regress("levels --times times.jsonl --apply")
        .exits(0);
    assert_eq!(
        project.read("CMakeLists.txt"),
        list("failed quick", "border", "x/slow")
    );
    project.regress("lint").exits(0);
    project
        .run("--only-level 2")
        .gives(&[("regress2/x/slow.sh", "pass")]);
}

#[test]
fn the_history_gives_the_times_and_follows_a_move() {
    let config = format!("levels: {{ 0: {{ budget: 1h }} }}\n{SH_SUITE}");
    let project = with_test(&config, "regress1/t.sh", PASSES);
    project
        .regress("levels")
        .exits(2)
        .says("run the tests first");
    project.regress("").exits(0);
    project
        .regress("levels --apply")
        .exits(0)
        .says("MOVED regress1/t.sh to regress0/t.sh");
    let table = project.regress("levels").stdout;
    let row: Vec<_> = table
        .lines()
        .nth(1)
        .unwrap()
        .split_whitespace()
        .rev()
        .collect();
    assert_eq!(row[2..4], ["1", "1"], "{table}");
}

#[test]
fn a_move_that_would_break_something_is_refused() {
    type Preparation = fn(&Project);
    let cases: [(Preparation, &str); 4] = [
        (
            |it| _ = it.write("regress2/t.sh", PASSES),
            "regress2/t.sh exists already",
        ),
        (
            |it| _ = it.write("regress2/t.sh.expect", "# EXIT: 0\n"),
            "t.sh.expect exists already",
        ),
        (
            |it| {
                _ = it
                    .write("regress0/t.sh", "# EXPECT: a\ncat a")
                    .write("regress0/a", "a")
            },
            "does not pass as",
        ),
        (
            |it| symlink("t.sh", it.path("regress0/u.sh")).unwrap(),
            "with regress0/u.sh",
        ),
    ];
    for (prepare, reason) in cases {
        let project = with_test(SH_SUITE, "regress0/t.sh", PASSES);
        prepare(&project);
        timed(&project, &[("regress0/t.sh", "pass", 7.0)]);
        refuses(
            &project,
            "levels regress0/t.sh --times times.jsonl --apply",
            reason,
        );
    }
}

#[test]
fn a_test_stays_where_another_names_it() {
    let cases = [
        ("regress0/u.sh", ". ./t.sh || true", false),
        ("regress0/x/u.sh", "cat $(dirname $0)/../t.sh", false),
        ("regress1/u.sh", "cat %S/../regress0/t.sh", false),
        ("regress0/u.sh", "import t", false),
        ("regress0/u.sh", "cat not.sh t.shx x/t.sh", true),
        ("regress1/u.sh", "cat t.sh", true),
    ];
    for (other, text, moves) in cases {
        let project = with_test(SH_SUITE, "regress0/t.sh", PASSES);
        timed(
            project.write(other, text),
            &[("regress0/t.sh", "pass", 7.0)],
        );
        let args = "levels --times times.jsonl --apply";
        match moves {
            true => _ = project.regress(args).exits(0).says("MOVED"),
            false => refuses(&project, args, &format!("with {other}")),
        }
    }
}

#[test]
fn a_test_does_not_move_out_of_its_settings_or_into_others() {
    let cases = [
        (
            "overrides: [{ match: 'regress0/*', args: [-u] }]",
            Some("`args`"),
        ),
        (
            "overrides: [{ match: 'regress2/*', env: { A: b } }]",
            Some("`env`"),
        ),
        (
            "testers: { more: { when: { files: 'regress0/*' } } }",
            Some("`testers`"),
        ),
        ("overrides: [{ match: 'regress2/*', timeout: 1h }]", None),
        ("overrides: [{ match: '*/t.sh', args: [-u] }]", None),
    ];
    for (keys, key) in cases {
        let config = SH_SUITE.replace(" }", &format!(", {keys} }}"));
        let project = with_test(&config, "regress0/t.sh", PASSES);
        timed(&project, &[("regress0/t.sh", "pass", 7.0)]);
        let args = "levels --times times.jsonl --apply";
        match key {
            Some(key) => refuses(&project, args, key),
            None => _ = project.regress(args).exits(0).says("MOVED"),
        }
    }
}

#[test]
fn the_lines_of_a_plain_list_keep_their_arguments() {
    let list = "regress0/t.sh -u # why\nregress0/t.sh -u -e\n";
    let project = with_test(
        &SH_SUITE.replace(" }", ", list: all.txt }"),
        "all.txt",
        list,
    );
    project.write("regress0/t.sh", "# EXPECT: u\necho $- | tr -d e\n");
    timed(&project, &[("regress0/t.sh", "pass", 7.0)]);
    project
        .regress("levels --times times.jsonl --apply")
        .exits(0);
    assert_eq!(
        project.read("all.txt"),
        list.replace("regress0", "regress2")
    );
}
