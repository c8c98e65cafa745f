//! Earlier results never stand in for today's.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::suite;
use crate::support::{Project, eventually};

#[test]
fn failed_needs_an_earlier_run() {
    let project = suite("include: '*.sh', run: sh %s");
    project
        .write("a.sh", "true")
        .regress("--failed")
        .exits(2)
        .says("without --failed");
    project.regress("").exits(0);
    project.regress("--failed").exits(0);
}

#[test]
fn a_run_that_cannot_start_leaves_no_earlier_report() {
    let project = suite("include: '*.sh', run: sh %s");
    let args = "--json r.jsonl --junit r.xml --tap r.tap --html r.html";
    project.write("a.sh", "true").regress(args).exits(0);
    project
        .write("levels.yaml", "suits:")
        .regress(args)
        .exits(2);
    for report in ["r.jsonl", "r.xml", "r.tap", "r.html"] {
        assert_eq!(project.read(report), "", "{report}");
    }
    project.regress("--json a.sh").exits(2);
    assert_eq!(project.read("a.sh"), "true");
}

#[test]
fn an_empty_report_is_a_gap_unless_its_shard_was_idle() {
    let project = suite("include: '*.sh', run: sh %s");
    project
        .write("a.sh", "true")
        .regress("--shard 1/2 --json 1.jsonl")
        .exits(0);
    project.regress("--shard 2/2 --json 2.jsonl").exits(0);
    project.regress("report 1.jsonl 2.jsonl").exits(0);
    project
        .write("cut.jsonl", "")
        .regress("report 1.jsonl 2.jsonl cut.jsonl")
        .exits(1)
        .says("empty report");
}

#[test]
fn a_glob_after_json_does_not_cost_a_report() {
    let project = suite("include: '*.sh', run: sh %s");
    project.write("a.sh", "false").write("b.sh", "true");
    project.regress("a.sh --json s1.jsonl").exits(1);
    project.regress("b.sh --json s2.jsonl").exits(0);
    project.regress("report --json s1.jsonl s2.jsonl").exits(2);
    for _ in 0..2 {
        project
            .regress("report --json all.jsonl s1.jsonl s2.jsonl")
            .exits(1);
    }
}

/// Each file is one that `a.in` depends on, in a way of its own.
const INPUTS: [&str; 4] = [
    "tools/compiler.sh",
    "tools/common.sh",
    "flags.txt",
    "t/header.h",
];

fn with_inputs() -> Project {
    let project = suite(
        "root: t, include: '*.in', run: 'sh %{config}/tools/compiler.sh %s < %{config}/flags.txt'",
    );
    INPUTS
        .iter()
        .for_each(|name| _ = project.write(name, "true\n"));
    project.write(
        "tools/compiler.sh",
        ". \"$(dirname \"$0\")/common.sh\"; . \"$1\"",
    );
    project.write("t/a.in", "# include \"header.h\"\necho >> ../ran.log\n");
    project
}

#[test]
fn resume_refuses_after_a_change_to_any_input() {
    for changed in INPUTS.into_iter().chain(["notes.txt"]) {
        let project = with_inputs();
        project.write("t/b.in", "[ -e ../go ] || sleep 600");
        let mut run = project
            .command("-j1")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually("the first result is recorded", || {
            project.regress("history").stdout.contains("1 of 2")
        });
        kill_process(Pid::from_child(&run), Signal::INT).unwrap();
        run.wait().unwrap();
        let resumed = project
            .write("go", "")
            .write(changed, ". \"$1\" # edited")
            .regress("--resume");
        match changed {
            "notes.txt" => resumed.exits(0),
            _ => resumed.exits(2).says(&format!("{changed} has changed")),
        };
    }
}

#[test]
fn watch_runs_again_after_a_change_to_any_input() {
    let project = with_inputs();
    let log = fs::File::create(project.path(".log")).unwrap();
    let mut run = project
        .command("--watch")
        .stdout(Stdio::null())
        .stderr(log)
        .spawn()
        .unwrap();
    for changed in INPUTS {
        eventually("it waits", || project.read(".log").ends_with("ends it\n"));
        project.write(changed, project.read(changed) + "\n");
        eventually(changed, || {
            project
                .read(".log")
                .contains(&format!("{changed} has changed"))
        });
    }
    kill_process(Pid::from_child(&run), Signal::INT).unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
}
