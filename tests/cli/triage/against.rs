use super::solver;
use crate::support::Project;

#[test]
fn only_answers_are_compared_and_an_open_question_is_no_pass() {
    let table = [
        (
            "echo sat; echo '(x 1)'",
            "echo sat; echo '(x 2)'; exit 10",
            "pass",
        ),
        ("echo sat", "echo unsat", "fail"),
        ("echo unknown; echo sat", "echo sat; echo unsat", "fail"),
        ("echo sat; kill -SEGV $$", "echo sat", "fail"),
        ("echo sat", "echo unknown", "skip"),
        ("exit 1", "exit 1", "skip"),
        ("true", "true", "skip"),
        ("echo", "echo", "skip"),
        ("true", "echo 1", "fail"),
        ("echo 1", "true", "fail"),
        ("exit 1", "true", "fail"),
        ("echo sat sat", "echo sat unsat", "fail"),
        ("echo '; unsat'; echo sat", "echo sat", "pass"),
        ("echo unknown", "echo unknown", "skip"),
        ("echo sat; echo sat", "echo sat", "skip"),
        ("echo sat", "echo '(error \"x\")'; echo unsat", "skip"),
        ("echo '(error \"x\")'", "echo '(error \"x\")'", "skip"),
        ("echo sat", "echo unsat; kill -SEGV $$", "skip"),
    ];
    for (ours, theirs, status) in table {
        let project = solver(ours);
        project
            .script("other", theirs)
            .write("a.smt2", "(check-sat)");
        let ran = project.run("--against ./other");
        assert_eq!(ran.result("a.smt2")["status"], status, "{ours} / {theirs}");
    }
}

#[test]
fn without_answers_output_and_exit_status_are_compared() {
    let project = Project::new("suites: { s: { include: '*.in', run: 'sh %s' } }");
    project.write("a.in", "echo 1; exit 3");
    for (other, status) in [("sh", "pass"), ("echo", "fail"), ("'echo 1 # %s'", "fail")] {
        project
            .run(&format!("--against {other}"))
            .gives(&[("a.in", status)]);
    }
    project
        .regress("--against ./absent")
        .exits(2)
        .says("`./absent` was not found");
}

#[test]
fn a_test_with_its_own_commands_does_not_pass_for_compared() {
    let project = Project::new("suites: { s: { preset: lit } }");
    project
        .write("a.test", "RUN: true")
        .regress("--against false")
        .exits(2)
        .says("--against cannot be used");
}

#[test]
fn output_that_the_scrubber_removes_is_not_compared() {
    let project = Project::new("suites: { s: { include: '*.in', run: 'sh %s', scrubber: sed d } }");
    let ran = project.write("a.in", "echo 1").regress("--against echo");
    ran.exits(2).says("neither program printed anything");
}

#[test]
fn a_lit_test_is_compared_when_every_line_can_be() {
    let project = Project::new("suites: { s: { preset: lit, path: [new] } }");
    project
        .script("new/tool", "cat $1")
        .script("old/tool-19", "sed s/^new/old/ $1");
    let line = "RUN: tool %s | FileCheck %s\n";
    let table = [
        (format!("{line}CHECK: absent\nXFAIL: *"), "pass"),
        (format!("{line}new"), "fail"),
        (
            format!("RUN: tool %s | sed 1q | FileCheck %s\n{line}new"),
            "fail",
        ),
        (format!("{line}RUN: tool %s > %t"), "skip"),
        (format!("{line}RUN: cat %s | FileCheck %s"), "skip"),
        ("RUN: tool %s | not FileCheck %s".into(), "skip"),
        ("RUN: tool %s && FileCheck %s".into(), "skip"),
    ];
    for (text, status) in table {
        let ran = project.write("a.test", &text).run("--against old/tool-19");
        assert_eq!(ran.result("a.test")["status"], status, "{text}");
    }
}
