//! What `.regress/` remembers, and what is done with it.

use std::process::Stdio;

use rusqlite::Connection;

use super::{FAILS, PASSES, numbered};
use crate::support::{Project, SH_SUITE, text};

const STORE: &str = ".regress/history.sqlite";

fn count(project: &Project, table: &str) -> i64 {
    let store = Connection::open(project.path(STORE)).unwrap();
    store
        .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| {
            row.get(0)
        })
        .unwrap()
}

#[test]
fn failures_are_marked_new_or_old() {
    let project = Project::new(SH_SUITE);
    project.write("a.sh", FAILS).write("b.sh", PASSES);
    project.run("").exits(1).never_says("new").never_says("old");
    project.write("b.sh", FAILS);
    project
        .run("")
        .says("  FAIL b.sh  new\n  FAIL a.sh  old\n")
        .says("(1 new, 1 old)");
}

#[test]
fn failed_reruns_what_did_not_pass_at_any_level() {
    let project = Project::new(SH_SUITE);
    project
        .write("regress0/a.sh", PASSES)
        .write("regress0/b.sh", FAILS)
        .write("regress3/c.sh", "# EXIT: one\n");
    project.run("4").exits(1);
    project.run("regress0/a.sh").exits(0);
    project
        .run("--failed")
        .exits(1)
        .gives(&[("regress0/b.sh", "fail"), ("regress3/c.sh", "error")]);
    project
        .write("regress0/b.sh", PASSES)
        .write("regress3/c.sh", PASSES);
    project
        .run("0 --failed")
        .exits(0)
        .gives(&[("regress0/b.sh", "pass")]);
    project
        .run("--failed")
        .exits(0)
        .gives(&[("regress3/c.sh", "pass")]);
    project
        .run("--failed")
        .exits(0)
        .gives(&[])
        .says("there was nothing to run");
}

#[test]
fn what_failed_starts_first_then_what_is_new_then_the_longest() {
    let project = Project::new(SH_SUITE);
    project
        .write("a-short.sh", PASSES)
        .write("b-long.sh", PASSES)
        .write("c-failed.sh", FAILS)
        .run("");
    let store = Connection::open(project.path(STORE)).unwrap();
    store
        .execute(
            "UPDATE latest SET seconds = iif(test = 'b-long.sh', 9, 1)",
            [],
        )
        .unwrap();
    let ran = project.write("d-new.sh", PASSES).run("-j1");
    let order: Vec<&str> = ran
        .results
        .iter()
        .map(|result| text(result, "test"))
        .collect();
    assert_eq!(
        order,
        ["c-failed.sh", "d-new.sh", "b-long.sh", "a-short.sh"]
    );
}

#[test]
fn a_past_run_gives_back_its_whole_report() {
    let project = numbered(6);
    let first = project.run("-j1").results;
    project
        .write("t00.sh", PASSES)
        .write("t01.sh", FAILS)
        .run("");
    let mut stored = project.run("report last~1").results;
    stored.sort_by_key(|result| text(result, "test").to_owned());
    assert_eq!(stored, first);
    let run = &stored[1]["runs"][0];
    assert!(
        run["peak_bytes"].as_u64().unwrap() > 0
            && run["cpu_seconds"].is_f64()
            && run["forked"] == false
    );

    project.regress("history").exits(0).says("regress -j1");
    project
        .regress("compare")
        .exits(1)
        .says("t00.sh")
        .says("t01.sh")
        .never_says("t05.sh");
    project.regress("compare 2 last").exits(0);
    project
        .regress("compare last~5 last")
        .exits(2)
        .says("no run `last~5`");
}

#[test]
fn the_history_keeps_a_bounded_number_of_runs() {
    let project = numbered(2);
    project.run("");
    let store = Connection::open(project.path(STORE)).unwrap();
    let copy = "INSERT INTO passes (started_micros, command, resume, tests, done, bytes) VALUES (0, '', '', 1, 1, ?)";
    let add =
        |passes, bytes: i64| (0..passes).for_each(|_| _ = store.execute(copy, [bytes]).unwrap());
    store.execute_batch("PRAGMA synchronous = OFF").unwrap();
    add(250, 10);
    project.run("");
    assert_eq!(
        (count(&project, "passes"), count(&project, "results")),
        (200, 2)
    );
    add(5, 60 << 20);
    project.run("");
    assert_eq!(count(&project, "passes"), 3);
    project.run("--failed").gives(&[("t00.sh", "fail")]);
}

#[test]
fn a_damaged_or_unusable_store_never_stops_the_tests() {
    let project = Project::new(SH_SUITE);
    project.write("a.sh", PASSES).run("");
    project.write(
        STORE,
        "this is no database, though it is long enough to be taken for one",
    );
    project
        .run("")
        .exits(0)
        .gives(&[("a.sh", "pass")])
        .says("it is damaged");
    project.run("").exits(0).never_says("history");
    assert_eq!(count(&project, "passes"), 1);

    let mut pages = std::fs::read(project.path(STORE)).unwrap();
    pages[4096..].fill(0x5a);
    project
        .write(STORE, pages)
        .run("")
        .exits(0)
        .says("it is damaged");
    project.run("").exits(0).never_says("history");

    std::fs::remove_file(project.path(STORE)).unwrap();
    std::fs::create_dir(project.path(STORE)).unwrap();
    project.run("").exits(0).says("not be saved in the history");
    project
        .run("--failed")
        .exits(2)
        .says("--failed needs the history");
}

#[test]
fn a_store_from_a_later_release_is_left_alone() {
    let project = Project::new(SH_SUITE);
    project.write("a.sh", PASSES).run("");
    Connection::open(project.path(STORE))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    let before = std::fs::read(project.path(STORE)).unwrap();
    project.run("").exits(0).says("schema version 99");
    assert_eq!(std::fs::read(project.path(STORE)).unwrap(), before);
}

#[test]
fn runs_at_once_all_finish_and_keep_their_own_scratch_folders() {
    let project = Project::new("suites: { lit: { preset: lit } }");
    for number in 0..20 {
        project.write(
            format!("{number}.test"),
            "RUN: mkdir %t && sleep 0.01 && rmdir %t\n",
        );
    }
    let runs: Vec<_> = (0..4)
        .map(|_| project.command("").stdout(Stdio::piped()).spawn().unwrap())
        .collect();
    for run in runs {
        let output = run.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && !said.contains("history"),
            "{said}"
        );
    }
    assert_eq!(count(&project, "results"), 80);
}

#[test]
fn the_state_folder_ignores_itself_in_git() {
    let project = numbered(1);
    project.run("");
    assert_eq!(project.read(".regress/.gitignore"), "*\n");
}

#[test]
fn a_report_never_overwrites_a_test() {
    let project = numbered(3);
    project
        .regress("--json t00.sh t01.sh t02.sh")
        .exits(2)
        .says("would overwrite t00.sh");
    project
        .regress("--run 'sh %s' --junit t00.sh t01.sh")
        .exits(2)
        .says("would overwrite t00.sh");
    project
        .regress("--html levels.yaml")
        .exits(2)
        .says("would overwrite levels.yaml");
    assert_eq!(project.read("t00.sh"), FAILS);
}

#[test]
fn a_pass_under_one_tester_does_not_clear_a_failure_under_another() {
    let project = Project::new(&format!(
        "testers: {{ strict: {{ args: [-u] }} }}\n{SH_SUITE}"
    ));
    project
        .write("a.sh", "# EXIT: 0\n: $unset\n")
        .run("")
        .exits(1);
    project.run("--tester base").exits(0);
    project
        .run("--failed")
        .gives(&[("a.sh", "fail")])
        .says("old");
    project
        .write("a.sh", PASSES)
        .run("--tester strict")
        .exits(0);
    project.run("--failed").gives(&[]);
}

#[test]
fn a_mistake_does_not_cost_an_earlier_report() {
    let project = numbered(2);
    project.regress("--json 1.jsonl").exits(1);
    let report = project.read("1.jsonl");
    project.write("2.jsonl", &report);
    project
        .regress("report --html 1.jsonl 2.jsonl")
        .exits(2)
        .says("would overwrite");

    assert_eq!(project.read("1.jsonl"), report);
}
