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

fn all_jobs_end(name: &str) {
    let mut squeue = Command::new("squeue");
    squeue.args(["--noheader", "--name", name]);
    eventually("the jobs are gone", || {
        squeue.output().unwrap().stdout.is_empty()
    });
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
        .says("lost twice: its job ended as CANCELLED")
        .says("no result for 1");
    assert_eq!(project.read("seen"), "again\nagain\n");
}

#[test]
#[ignore = "needs a Slurm cluster"]
fn every_signal_cancels_the_jobs() {
    for (signal, code) in [
        (Signal::INT, Some(130)),
        (Signal::HUP, Some(129)),
        (Signal::KILL, None),
    ] {
        let project = Project::new(SH_SUITE);
        project
            .write("a.sh", PASSES)
            .write("b.sh", "# EXIT: 0\ntouch started; sleep 600\n");
        let mut run = project
            .command("--slurm --shards 2 --sbatch=--job-name=doomed --json out.jsonl")
            .env("SCANCEL_NAME", "another")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually("both tests have started", || {
            project.path("started").exists() && project.read("out.jsonl").ends_with('\n')
        });
        kill_process(Pid::from_child(&run), signal).unwrap();
        assert_eq!(run.wait().unwrap().code(), code);
        all_jobs_end("doomed");
        assert_eq!(
            statuses(&results_in(&project.path("out.jsonl"))),
            [("a.sh", "pass")]
        );
    }
}

#[test]
#[ignore = "needs a Slurm cluster"]
fn a_job_that_can_never_start_is_cancelled_with_its_reason() {
    numbered(2)
        .run("--slurm --sbatch='--job-name=huge --cpus-per-task=9999'")
        .exits(1)
        .says("can never start")
        .says("PartitionConfig");
    all_jobs_end("huge");
}

#[test]
#[ignore = "needs a Slurm cluster"]
fn a_throttle_holds_and_no_option_hides_the_job() {
    let project = Project::new(SH_SUITE);
    let alone = "# EXIT: 0\nmkdir running && sleep 2 && rmdir running\n";
    project.write("a.sh", alone).write("b.sh", alone);
    project
        .run("--slurm --shards 2 --sbatch='--array=%1 --quiet --wait -o mine.log'")
        .exits(0)
        .says("2 pass")
        .says("--output in --sbatch has no effect");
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
