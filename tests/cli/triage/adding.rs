use super::solver;
use crate::support::Project;

#[test]
fn a_known_bug_is_kept_and_noticed_once_it_is_fixed() {
    let project = solver("kill -SEGV $$");
    project
        .write("vague.smt2", "(check-sat)\n")
        .regress("add vague.smt2 --xfail crashes")
        .exits(1)
        .says("expects nothing");
    project
        .write("a.smt2", "; EXPECT: sat\n")
        .regress("add a.smt2 --xfail 'a null pointer'")
        .exits(0);
    assert_eq!(
        project.read("a.smt2"),
        "; EXPECT: sat\n; XFAIL: a null pointer\n"
    );
    project
        .script("solver", "echo sat")
        .run("a.smt2")
        .gives(&[("a.smt2", "xpass")]);
    project
        .write("b.smt2", "; EXPECT: sat\n")
        .regress("add b.smt2 --xfail why")
        .exits(1)
        .says("it passes");
    assert_eq!(project.read("b.smt2"), "; EXPECT: sat\n");
}

#[test]
fn a_lit_test_gets_its_run_line() {
    let project = Project::new("suites: { s: { preset: lit, include: '*.sh' } }");
    project
        .write("a.sh", "echo 1\n# CHECK: 1\n")
        .regress("add a.sh -- sh -e")
        .exits(0);
    assert!(
        project
            .read("a.sh")
            .starts_with("# RUN: sh -e %s | FileCheck %s\necho 1\n")
    );
    project
        .write("b.sh", "exit 1\n")
        .regress("add b.sh --xfail 'RUN: rm x' -- sh")
        .exits(1)
        .says("keyword");
    project
        .regress("add b.sh --xfail 'it exits' -- sh")
        .exits(0);
    assert_eq!(
        project.read("b.sh"),
        "# RUN: sh %s\n# it exits\n# XFAIL: *\nexit 1\n"
    );
}

#[test]
fn a_run_line_neither_overwrites_the_test_nor_hides_a_misspelt_check() {
    let project = Project::new("suites: { s: { preset: lit, include: '*.sh' } }");
    project.write("a.sh", "# CHEK: 1\n");
    project
        .regress("add a.sh -- sort -o")
        .exits(1)
        .says("output file");
    project.regress("add a.sh -- sh").exits(1).says("misspelt");
    assert_eq!(project.read("a.sh"), "# CHEK: 1\n");
}

#[test]
fn only_an_answer_that_both_give_is_recorded() {
    let project = solver("echo sat");
    for (theirs, code, text) in [
        ("unsat", 1, ""),
        ("unknown", 1, ""),
        ("sat", 0, "; EXPECT: sat\n"),
    ] {
        project
            .script("other", &format!("echo {theirs}"))
            .write("a.smt2", "(check-sat)\n");
        project.regress("add a.smt2 --against ./other").exits(code);
        assert_eq!(project.read("a.smt2"), format!("{text}(check-sat)\n"));
    }
}

#[test]
fn a_known_bug_expects_the_answer_of_the_other_program() {
    let add = "add a.smt2 --xfail wrong --against ./other";
    for ours in ["echo unsat", "kill -SEGV $$"] {
        let project = solver(ours);
        project
            .script("other", "echo sat; echo chatter >&2")
            .write("a.smt2", "(check-sat)\n");
        project.regress(add).exits(0);
        assert_eq!(
            project.read("a.smt2"),
            "; XFAIL: wrong\n; EXPECT: sat\n(check-sat)\n"
        );
        project
            .script("solver", "echo sat")
            .run("")
            .gives(&[("a.smt2", "xpass")]);
    }
    let project = solver("echo unsat");
    for (theirs, text, says) in [
        ("echo unsat", "", "the two programs agree"),
        ("echo unknown", "", "cannot confirm it"),
        ("echo sat; echo '(x 1)'", "", "more than its answers"),
        ("echo sat", "; EXPECT: unknown\n", "does not print what"),
    ] {
        project.script("other", theirs).write("a.smt2", text);
        project.regress(add).exits(1).says(says);
        assert_eq!(project.read("a.smt2"), text);
    }
}

#[test]
fn a_known_bug_needs_the_checks_that_its_command_reads() {
    let project = Project::new("suites: { s: { preset: lit } }");
    for (options, code) in [
        ("", 1),
        ("--check-prefixes=A,B", 1),
        ("--check-prefix=A", 0),
    ] {
        let text = format!("# RUN: echo 1 | FileCheck %s {options}\n# A: 2\n");
        project
            .write("a.test", text)
            .regress("add a.test --xfail why")
            .exits(code);
    }
}

#[test]
fn a_test_that_its_command_overwrites_is_restored() {
    for command in ["cp /dev/null %s", "sed -i s/one/two/ %s", "rm %s"] {
        let project = Project::new("suites: { s: { preset: lit } }");
        project.write("a.test", "# one\n");
        project
            .regress(&format!("add a.test -- {command}"))
            .exits(1);
        assert_eq!(project.read("a.test"), "# one\n", "{command}");
    }
    let project = solver("echo lost > \"$1\"; echo sat");
    let ran = project
        .write("a.smt2", "(check-sat)\n")
        .regress("add a.smt2");
    ran.exits(1).says("is in a.smt2.overwritten-1");
    assert_eq!(project.read("a.smt2"), "(check-sat)\n");
    assert_eq!(project.read("a.smt2.overwritten-1"), "lost\n");
}

#[test]
fn a_known_bug_must_be_able_to_pass() {
    let config = "suites: { s: { include: '*.sh', run: 'true %s', golden: '%s.out' } }";
    for (text, options, says) in [
        (
            "echo hi; exit 3\n",
            "--against sh",
            "would fail this test too",
        ),
        (
            "echo $LINENO\n",
            "--against bash",
            "would fail this test too",
        ),
        ("# XFAIL: old\n# EXPECT: a\n", "", "a known failure already"),
    ] {
        let project = Project::new(config);
        let ran = project
            .write("a.sh", text)
            .regress(&format!("add a.sh --xfail bug {options}"));
        ran.exits(1).says(says);
        assert_eq!(project.read("a.sh"), text);
    }
    Project::new(&config.replace("true", "echo"))
        .write("a.sh", "echo hi\n")
        .regress("add a.sh --xfail bug")
        .exits(1)
        .says("it has no golden file");
}

#[test]
fn a_run_line_may_be_given_as_one_quoted_word() {
    let project = Project::new("suites: { s: { preset: lit, include: '*.sh' } }");
    project.write("a.sh", "echo 1\n# CHECK: 1\n");
    project
        .regress("add a.sh -- 'sh %s | FileCheck %s'")
        .exits(0);
    let text = project.read("a.sh");
    assert!(
        text.starts_with("# RUN: sh %s | FileCheck %s\necho"),
        "{text}"
    );
}

#[test]
fn the_patch_shows_a_golden_file_that_is_replaced() {
    let suite = "root: t, include: '*.sh', run: 'sh %s', golden: '%{stem}.out'";
    let project = Project::new(&format!("suites: {{ s: {{ {suite} }} }}"));
    project
        .write("t/a.out", "old\n")
        .write("a.sh", "echo new\n");
    let ran = project.regress("add a.sh --force");
    ran.exits(0).says("-old").says("+new");
}
