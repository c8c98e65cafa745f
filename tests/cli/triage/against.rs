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

#[test]
fn every_line_of_a_lit_test_counts_with_all_that_filecheck_would_read() {
    let project = Project::new("suites: { s: { preset: lit, path: [new] } }");
    let tool = |version: &str, crash: &str| {
        format!(
            "case $1 in
               crash) {crash} ;;
               warn) echo same; echo {version} >&2 ;;
               word) echo add sat {version} ;;
             esac"
        )
    };
    project
        .script("new/tool", &tool("new", "kill -SEGV $$"))
        .script("old/tool", &tool("old", "echo fine"));
    for (text, status) in [
        ("RUN: tool quiet | FileCheck %s", "skip"),
        (
            "RUN: tool quiet | FileCheck %s\nRUN: tool crash | FileCheck %s",
            "fail",
        ),
        ("RUN: tool warn | FileCheck %s", "pass"),
        ("RUN: tool warn |& FileCheck %s", "fail"),
        ("RUN: tool word | FileCheck %s", "fail"),
    ] {
        let ran = project.write("a.test", text).run("--against old/tool");
        assert_eq!(ran.result("a.test")["status"], status, "{text}");
    }
}

#[test]
fn a_word_within_a_line_is_an_answer_only_if_the_suite_names_it() {
    for (keys, status) in [("", "fail"), ("opposites: [[sat, unsat]]", "pass")] {
        let suite = format!("include: '*.in', run: 'sh %s', {keys}");
        Project::new(&format!("suites: {{ s: {{ {suite} }} }}"))
            .write("a.in", "echo the dog sat")
            .script("other", "echo the cat sat")
            .run("--against ./other")
            .gives(&[("a.in", status)]);
    }
}

#[test]
fn a_bare_program_stands_for_the_compiler() {
    let suite = "include: '*.in', compile: 'install %s %t', run: 'sh %t'";
    let project = Project::new(&format!("suites: {{ s: {{ {suite} }} }}"));
    project
        .write("a.in", "echo 1\n")
        .script("buggy", r#"sed s/1/2/ "$1" > "$2""#);
    for (other, status) in [
        ("cp", "pass"),
        ("./buggy", "fail"),
        ("'sh %s'", "pass"),
        ("'sh %{path}'", "pass"),
    ] {
        project
            .run(&format!("--against {other}"))
            .gives(&[("a.in", status)]);
    }
}

#[test]
fn agreement_mends_neither_a_failure_nor_a_known_bug() {
    let project = solver("echo sat");
    project
        .script("other", "echo sat")
        .write("a.smt2", "; EXPECT: unsat\n")
        .write("b.smt2", "; EXPECT: unsat\n; XFAIL: wrong\n");
    project.run("").exits(1);
    project
        .run("--against ./other")
        .gives(&[("a.smt2", "pass"), ("b.smt2", "pass")]);
    project.run("--failed").gives(&[("a.smt2", "fail")]);
}
