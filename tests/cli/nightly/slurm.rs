//! `--slurm`, on a real cluster. They are ignored unless asked for:
//! `cargo test --test cli slurm -- --ignored`, where `sbatch` works and the temporary folder is shared.

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::{PASSES, numbered};
use crate::support::{Project, Ran, SH_SUITE, eventually, results_in, text};

fn statuses(results: &[serde_json::Value]) -> Vec<(&str, &str)> {
    results
        .iter()
        .map(|result| (text(result, "test"), text(result, "status")))
        .collect()
}

fn slurm(program: &str, args: &[&str]) -> String {
    String::from_utf8(Command::new(program).args(args).output().unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs a Slurm cluster"]
fn a_cluster_gives_the_verdicts_of_a_local_run() {
    let project = numbered(12);
    project.write(
        "it's a $name.sh",
        "# EXPECT: nightly 3\necho \"$SLURM_JOB_NAME $SLURM_ARRAY_TASK_COUNT\"\n",
    );
    let local = project.run("--filter '^t'").results;
    let ran = project.run("--slurm --shards 3 --sbatch='--job-name nightly' --junit out.xml");
    ran.exits(1)
        .gives(&[statuses(&local), vec![("it's a $name.sh", "pass")]].concat())
        .says("FAIL t05.sh  old");
    assert!(project.read("out.xml").contains(r#"tests="13""#));
    assert_eq!(project.run("report last").exits(1).results.len(), 13);
}

#[test]
#[ignore = "needs a Slurm cluster"]
fn a_lost_shard_is_submitted_again_once() {
    let cancels_its_task = "scancel \"${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\"; sleep 600";
    let project = Project::new(SH_SUITE);
    project.write("a.sh", PASSES).write(
        "once.sh",
        format!("# EXIT: 0\n[ -e seen ] && exit; touch seen; {cancels_its_task}\n"),
    );
    project
        .run("--slurm --shards 2")
        .exits(0)
        .gives(&[("a.sh", "pass"), ("once.sh", "pass")])
        .says("submitted again");

    project.write(
        "once.sh",
        format!("# EXIT: 0\necho again >>seen; {cancels_its_task}\n"),
    );
    project
        .run("--slurm --shards 2")
        .exits(1)
        .gives(&[("a.sh", "pass")])
        .says("lost twice")
        .says("no result for 1");
    assert_eq!(project.read("seen"), "again\nagain\n");
}

#[test]
#[ignore = "needs a Slurm cluster"]
fn ctrl_c_cancels_the_jobs() {
    let project = Project::new(SH_SUITE);
    project
        .write("a.sh", PASSES)
        .write("b.sh", "# EXIT: 0\ntouch started; sleep 600\n");
    let mut run = project
        .command("--slurm --shards 2 --sbatch=--job-name=doomed --json out.jsonl")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually("both tests have started", || {
        project.path("started").exists() && project.read("out.jsonl").ends_with('\n')
    });
    kill_process(Pid::from_child(&run), Signal::INT).unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    eventually("the jobs are gone", || {
        slurm("squeue", &["--noheader", "--name=doomed"]).is_empty()
    });
    assert_eq!(
        statuses(&results_in(&project.path("out.jsonl"))),
        [("a.sh", "pass")]
    );
}

#[test]
#[ignore = "needs a Slurm cluster"]
fn options_that_sbatch_refuses_are_explained() {
    numbered(1)
        .run("--slurm --sbatch=--partition=nowhere")
        .exits(2)
        .says("sbatch refused")
        .says("invalid partition");
}

#[test]
fn without_slurm_it_says_what_is_missing() {
    let project =
        Project::new("suites: { sh: { format: directives, include: '*.sh', binary: /bin/sh } }");
    Ran::of(
        project
            .write("a.sh", PASSES)
            .command("--slurm")
            .env("PATH", project.path("")),
    )
    .exits(2)
    .says("cannot start sbatch");
}
