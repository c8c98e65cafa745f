//! `--shard`, and merging the shards' reports.

use serde_json::json;

use super::numbered;
use crate::support::text;

#[test]
fn merged_shards_are_the_whole_run_and_a_lacking_one_fails() {
    let project = numbered(11);
    project
        .write("t00.sh", super::PASSES)
        .write("t05.sh", super::PASSES)
        .write("t10.sh", super::PASSES);
    for shard in 1..=3 {
        project
            .regress(&format!("--shard {shard}/3 --json {shard}.jsonl"))
            .exits(0);
    }
    let merged = project.run("report 1.jsonl 2.jsonl 3.jsonl");
    let names: Vec<&str> = merged
        .exits(0)
        .results
        .iter()
        .map(|result| text(result, "test"))
        .collect();
    assert_eq!(
        names,
        project.regress("list").stdout.lines().collect::<Vec<_>>()
    );
    project
        .regress("report 1.jsonl 3.jsonl")
        .exits(1)
        .says("shard 2 of 3 is missing");
}

#[test]
fn the_shards_of_two_selections_do_not_complete_each_other() {
    let project = numbered(10);
    project
        .regress("--filter 't0[1-4]' --shard 1/2 --json 1.jsonl")
        .exits(0);
    project
        .regress("--filter 't0[6-9]' --shard 2/2 --json 2.jsonl")
        .exits(0);
    project
        .regress("report 1.jsonl 2.jsonl")
        .exits(1)
        .says("is missing");
}

#[test]
fn the_split_ignores_the_local_history() {
    let project = numbered(9);
    let before = project.regress("list --shard 2/3").stdout;
    assert_eq!(before, "t01.sh\nt04.sh\nt07.sh\n");
    project.run("");
    project
        .run("--shard 2/3")
        .gives(&[("t01.sh", "pass"), ("t04.sh", "pass"), ("t07.sh", "pass")]);
}

#[test]
fn an_earlier_report_balances_the_shards_by_time() {
    let project = numbered(5);
    let line = |(test, seconds)| {
        json!({ "test": test, "suite": "sh", "level": 0, "status": "pass", "seconds": seconds, "runs": [] }).to_string() + "\n"
    };
    let times = [
        ("t00.sh", 1),
        ("t01.sh", 1),
        ("t02.sh", 1),
        ("t03.sh", 4),
        ("t04.sh", 1),
    ];
    project.write("earlier.jsonl", times.map(line).concat());
    project
        .run("--shard 1/2 --times earlier.jsonl")
        .gives(&[("t03.sh", "pass")]);
    assert_eq!(
        project
            .run("--shard 2/2 --times earlier.jsonl")
            .results
            .len(),
        4
    );
}

#[test]
fn an_empty_shard_is_fine_and_an_empty_selection_is_not() {
    let project = numbered(2);
    project.run("--shard 3/3").exits(0).gives(&[]);
    project
        .run("--shard 1/3 --filter nothing")
        .exits(2)
        .says("the filter matches none");
    project.run("--shard 0/3").exits(2).says("K from 1 to N");
}
