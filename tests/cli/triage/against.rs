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
