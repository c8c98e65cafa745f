//! `--slurm`, with scripts in place of Slurm, for what one local node cannot show.

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::PASSES;
use crate::support::{Project, Ran, SH_SUITE, eventually};

/// The last argument of `sbatch` is the script. The tasks run before it returns.
const PRELUDE: &str = r#"echo "${0##*/} $*" >>calls
for script; do :; done
folder=${script%/*} try=$(grep -c ^sbatch calls)
tasks() { for task; do SLURM_ARRAY_TASK_ID=$task bash "$script"; done; }"#;

fn cluster(sbatch: &str, squeue: &str) -> Project {
    let project = Project::new(&SH_SUITE.replace("**/", ""));
    project.write("a.sh", PASSES).write("b.sh", PASSES);
    let scancel = r#"echo "$*$SCANCEL_STATE" >>cancelled; [ ! -e down ]"#;
    for (name, body) in [("sbatch", sbatch), ("squeue", squeue), ("scancel", scancel)] {
        project.script(&format!("bin/{name}"), &format!("{PRELUDE}\n{body}"));
    }
    project.write("calls", "").write("cancelled", "");
    project
}

fn regress(project: &Project, args: &str) -> Command {
    let mut command = project.command(&format!("--slurm --shards 2 {args}"));
    let (bin, path) = (project.path("bin"), std::env::var("PATH").unwrap());
    command.env("PATH", format!("{}:{path}", bin.display()));
    command
}

fn calls(project: &Project, program: &str) -> Vec<String> {
    let calls = project.read("calls");
    let own = calls.lines().filter(|line| line.starts_with(program));
    own.map(str::to_owned).collect()
}

#[test]
fn results_that_arrive_late_or_with_a_hole_are_not_lost() {
    let hides_a_report = r#"[ -e $folder/2.1.jsonl ] || exit 1
        tasks 1 2; mv $folder/2.1.jsonl held; ln -s $folder shared
        { head -c 9 /dev/zero; tail -c +10 held; } >$folder/2.1.jsonl; echo 7"#;
    let shows_it_late = r#"[ $(grep -c ^squeue calls) = 6 ] && cp held shared/2.1.jsonl
        echo '2|COMPLETED|main|None'"#;
    let project = cluster(hides_a_report, shows_it_late);
    let ran = Ran::of(&mut regress(&project, ""));
    ran.exits(0).says("2 pass").never_says("lost");
    ran.says("for its results to reach the shared folder");
    assert_eq!(calls(&project, "sbatch").len(), 1);
    assert_eq!(project.read("cancelled"), "");
}

#[test]
fn the_job_is_cancelled_on_its_own_cluster_however_we_end() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let project = cluster("echo Welcome; echo '7;far'", "echo '1|RUNNING|main|None'");
        let mut command = regress(&project, "--sbatch=--clusters=near,far");
        command.env("SCANCEL_STATE", "PENDING");
        let mut run = command.stdout(Stdio::null()).spawn().unwrap();
        eventually("it asks twice", || calls(&project, "squeue").len() > 1);
        kill_process(Pid::from_child(&run), signal).unwrap();
        run.wait().unwrap();
        eventually("it cancels", || project.read("cancelled").ends_with('\n'));
        assert_eq!(project.read("cancelled"), "7 --clusters=far\n");
        assert!(calls(&project, "squeue")[0].ends_with("--jobs 7 --clusters=far"));
    }
}

const SECOND_IS_LOST: &str = "echo '2|NODE_FAIL|main|None'";

#[test]
fn a_refused_resubmission_is_tried_again() {
    let sbatch =
        "case $try in 1) tasks 1;; 2) echo busy >&2; exit 1;; 3) tasks 2;; esac; echo $try";
    let ran = Ran::of(&mut regress(&cluster(sbatch, SECOND_IS_LOST), ""));
    ran.exits(0).says("2 pass").says("busy").says("NODE_FAIL");
}

#[test]
fn a_shard_that_is_always_refused_costs_only_its_own_results() {
    let sbatch = "[ $try = 1 ] || { echo full >&2; exit 1; }; tasks 1; echo 7";
    let ran = Ran::of(&mut regress(&cluster(sbatch, SECOND_IS_LOST), ""));
    ran.exits(1).says("1 pass").says("no result for 1");
    ran.says("could not submit shard 2 again").says("full");
}

#[test]
fn a_throttle_holds_in_every_spelling() {
    let spellings = [
        ("--sbatch=--array=%3", ""),
        ("--sbatch='--array 1-9%3'", ""),
        ("--sbatch='-a%9 -a %3'", "%8"),
        ("", "1-2%3"),
    ];
    for (args, variable) in spellings {
        let project = cluster("tasks 1 2; echo 7", "");
        Ran::of(regress(&project, args).env("SBATCH_ARRAY_INX", variable)).exits(0);
        assert!(calls(&project, "sbatch")[0].contains("--array=1-2%3 "));
    }
    let ran = Ran::of(&mut regress(&cluster("", ""), "--sbatch=-a%x"));
    ran.exits(2).says("`%x` is not a valid limit");
}

#[test]
fn a_lost_shard_waits_for_room_under_the_throttle() {
    let sbatch = "[ $try = 1 ] && ln -s $script first || { [ -e room ] && tasks 2; }; echo $try";
    let squeue = format!(
        "[ $(grep -c ^squeue calls) = 6 ] && touch room && script=first tasks 1
        echo '1|RUNNING|main|None'; {SECOND_IS_LOST}"
    );
    let ran = Ran::of(&mut regress(&cluster(sbatch, &squeue), "--sbatch=-a%1"));
    ran.exits(0).says("2 pass");
}

#[test]
fn what_we_wait_for_is_said_once() {
    let squeue = "case $(grep -c ^squeue calls) in
        1|2) echo 'no controller' >&2; exit 1;;
        8) script=first tasks 1 2;;
        esac; echo '1|PENDING|a,b|PartitionTimeLimit'; echo '2|PENDING|a|QOSMaxJobsPerUserLimit'";
    let project = cluster("ln -s $script first; echo 7", squeue);
    let ran = Ran::of(&mut regress(&project, ""));
    ran.exits(0).says("2 pass");
    for reason in ["no controller", "PartitionTimeLimit", "PerUserLimit"] {
        assert_eq!(ran.stderr.matches(reason).count(), 1, "{}", ran.stderr);
    }
}

#[test]
fn a_job_that_could_not_be_cancelled_is_named() {
    let squeue = "for task in 1 2; do echo \"$task|PENDING|a|QOSMaxCpuPerJobLimit\"; done";
    let project = cluster("touch down; echo '7;far'", squeue);
    let ran = Ran::of(&mut regress(&project, ""));
    ran.exits(1).says("can never start");
    ran.says("cancel it with: scancel 7 --clusters=far");
}
