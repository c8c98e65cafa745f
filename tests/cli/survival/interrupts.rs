//! Ctrl-C, SIGTERM and `kill -9`.

use std::fs::File;
use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

#[cfg(linux_glibc)]
use super::fixture::through_bash;
use super::fixture::{Background, WAYS, all_end, noted_pids, project, stubborn_project};
use crate::support::{Project, eventually, results_in};

/// Returns when `a.sh` has failed and `b.sh` is running.
fn start(project: &Project, way: &str) -> (Background, Pid) {
    let mut command = project.command(&format!("-j1 --json json --junit xml --tap tap {way}"));
    command.stdout(File::create(project.path("out")).unwrap());
    let regress = Background(command.process_group(0).spawn().unwrap());
    eventually("the test began", || noted_pids(project).len() == 4);
    let pid = Pid::from_child(&regress.0);
    (regress, pid)
}

#[test]
fn an_interrupt_ends_every_child_and_reports_what_is_known() {
    for (way, _) in WAYS {
        for (signal, status) in [(Signal::INT, 130), (Signal::TERM, 143)] {
            let project = stubborn_project();
            let (mut regress, pid) = start(&project, way);
            kill_process_group(pid, signal).unwrap();
            assert_eq!(regress.0.wait().unwrap().code(), Some(status));
            all_end(&noted_pids(&project));

            let out = project.read("out");
            assert!(out.contains("FAIL a.sh"), "{out}");
            assert!(out.contains("no result for 2 selected tests"), "{out}");
            assert_eq!(results_in(&project.path("json")).len(), 1);
            assert!(project.read("xml").trim_end().ends_with("</testsuites>"));
            assert!(project.read("tap").contains("not ok"));
        }
    }
}

#[test]
fn nothing_survives_kill_9_of_regress_or_of_its_group() {
    for (way, _) in WAYS {
        for kill in [kill_process, kill_process_group] {
            let project = stubborn_project();
            let (mut regress, pid) = start(&project, way);
            kill(pid, Signal::KILL).unwrap();
            regress.0.wait().unwrap();
            all_end(&noted_pids(&project));
        }
    }
}

#[cfg(linux_glibc)]
#[test]
fn nothing_survives_kill_9_while_commands_are_starting() {
    use crate::support::Ran;

    let project = project("");
    for number in 0..64 {
        let script = "# EXIT: 0\necho $$ >>pids; kill -9 $REGRESS_PID; exec sleep 1000";
        project.write(format!("{number}.sh"), script);
    }
    for _ in 0..5 {
        let script = r#"REGRESS_PID=$$ exec "$@""#;
        let ran = Ran::of(&mut through_bash(&project, script, "-j64 --no-fork"));
        assert_eq!(ran.code, None);
    }
    all_end(&noted_pids(&project));
}

#[test]
fn the_next_run_clears_the_scratch_folders_of_a_killed_one_and_not_of_a_live_one() {
    let project = project("");
    let script =
        r#"RUN: subject -c 'touch mark; pwd >"$0.new"; mv "$0.new" "$0"; sleep 1000' %S/where"#;
    project.write("a.test", script).write("b.sh", "# EXIT: 0\n");
    let regress = Background(project.command("a.test").spawn().unwrap());
    eventually("the test began", || project.path("where").exists());
    let mark = project.path(project.read("where").trim()).join("mark");

    project.run("b.sh").exits(0);
    assert!(mark.exists());
    drop(regress);
    project.run("b.sh").exits(0);
    assert!(!mark.exists());
}
