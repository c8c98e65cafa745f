use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::solver;
use crate::support::{Project, eventually};

pub fn signal(child: &Child, name: &str) {
    let command = format!("kill -{name} {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &command])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn bisect_skips_what_could_not_be_tested() {
    let project = Project::new("suites: { s: { preset: lit } }");
    project.regress("--bisect").exits(125);
    project
        .write("a.test", "RUN: absent-tool")
        .regress("--bisect")
        .exits(125);
    project
        .write("b.test", "RUN: false")
        .regress("--bisect")
        .exits(1);
    project
        .write("c.test", "RUN: true")
        .regress("--bisect c.test")
        .exits(0);
}

#[test]
fn ctrl_z_stops_the_tests_and_their_clocks() {
    let project =
        solver("touch started; until [ -e go ]; do sleep 0.02; done; touch ended; echo sat");
    let mut command = project
        .write("a.smt2", "; EXPECT: sat")
        .command("--timeout 3s");
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    eventually("the start", || project.path("started").exists());
    signal(&child, "TSTP");
    sleep(Duration::from_secs(2));
    project.write("go", "");
    sleep(Duration::from_millis(1500));
    let has_ended = project.path("ended").exists();
    signal(&child, "CONT");
    assert!(child.wait().unwrap().success() && !has_ended);
}
