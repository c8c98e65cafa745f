use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::solver;
use crate::support::{Project, eventually, text};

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
        .regress("--bisect --filtre x")
        .exits(128)
        .says("--filtre");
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

#[test]
fn a_report_says_once_what_was_tested() {
    let probe = r"feature-probe: { args: -V, present: '\+(\w+)', version: 'v([\d.]+)' }";
    let project = Project::new(&format!(
        "suites: {{ s: {{ preset: smtlib, binary: ./solver, {probe} }} }}"
    ));
    project.script("solver", "[ $1 = -V ] && echo v1.2 || echo sat");
    let ran = project
        .write("a.smt2", "; EXPECT: sat")
        .write("b.smt2", "; EXPECT: sat")
        .run("0");
    let tested = &ran.results[0]["tested"];
    assert!(
        text(tested, "command").starts_with("regress 0 --json"),
        "{tested}"
    );
    assert!(
        tested["programs"][0]
            .as_str()
            .unwrap()
            .ends_with("solver 1.2"),
        "{tested}"
    );
    assert!(ran.results[1]["tested"].is_null());
}

#[test]
fn a_rerun_line_makes_its_input_anew() {
    let project =
        Project::new("suites: { s: { include: '*.in', compile: 'cp %s %t', run: 'sh %t' } }");
    let ran = project.write("a.in", "exit 3").run("");
    let rerun = text(&ran.result("a.in")["runs"][0]["failures"][0], "rerun");
    let mut bash = Command::new("bash");
    bash.args(["-c", rerun])
        .current_dir(project.write("a.in", "exit 4").path(""));
    assert_eq!(bash.status().unwrap().code(), Some(4), "{rerun}");
}

#[test]
fn explain_says_why_a_program_is_not_forked() {
    for (fork, says) in [
        ("", "nothing is forked"),
        ("other", "`solver` is not forked: "),
    ] {
        let keys = format!("preset: smtlib, binary: ./solver, fork: [{fork}]");
        let project = Project::new(&format!("suites: {{ s: {{ {keys} }} }}"));
        project
            .script("solver", "")
            .write("a.smt2", "; EXPECT: sat");
        project.regress("explain a.smt2").says(says);
    }
}
