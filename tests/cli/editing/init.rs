//! `init`: from an existing folder to a green run.

use super::{changes_nothing, with_test};
use crate::support::Project;

pub fn holding(files: &[(&str, &str)]) -> Project {
    let project = Project::new("");
    for (name, text) in files {
        project.write(name, text);
    }
    project
}

#[track_caller]
pub fn all_pass(project: &Project, tests: &[&str]) {
    let expected: Vec<_> = tests.iter().map(|test| (*test, "pass")).collect();
    project.run("4").gives(&expected);
}

#[test]
fn it_overwrites_nothing() {
    let project = with_test("# mine\n", "t.sh", "# EXIT: 0\n");
    changes_nothing(&project, "init")
        .exits(2)
        .says("already exists");
    changes_nothing(&project, "init nowhere")
        .exits(2)
        .says("is not a folder");
}

#[test]
fn a_solver_suite_gets_its_list_and_the_projects_own_build() {
    let project = holding(&[
        (
            "test/CMakeLists.txt",
            "set(regress_1_tests regress1/a.smt2)\n",
        ),
        ("test/regress1/a.smt2", "(set-info :status sat)\n"),
        ("test/regress1/unlisted.smt2", "; EXPECT: unsat\n"),
    ]);
    project.script("build/bin/cvc5", "echo sat");
    project
        .regress("init")
        .exits(0)
        .says("listed in CMakeLists.txt")
        .says("run: regress 1");
    assert!(
        project
            .read("levels.yaml")
            .contains("binary: ./build/bin/cvc5")
    );
    all_pass(&project, &["test/regress1/a.smt2"]);
}

#[test]
fn a_mixed_project_gets_a_suite_for_each_format_and_none_for_its_sources() {
    let project = holding(&[
        ("src/main.c", "int main() {}\n"),
        ("src/lexer.c", "int lex() {}\n"),
        ("scripts/make-test.py", "# RUN: false\n"),
        ("out/CMakeCache.txt", ""),
        ("out/tests/copy.c", "// RUN: false\n"),
        (
            "tests/lit/a.c",
            "// RUN: mycc %s | FileCheck %s\n// CHECK: compiled\n",
        ),
        ("tests/lit/Inputs/helper.c", ""),
        ("tests/b.c", "@ RUN: true\n"),
        ("tests/scripts/c.sh", "# EXPECT: a\necho a\n"),
        ("tests/programs/in/d.c", ""),
        ("tests/programs/expected/d.out", "compiled\n"),
    ]);
    project
        .script("out/bin/mycc", "echo compiled")
        .regress("init")
        .exits(0)
        .never_says("fill in");
    all_pass(
        &project,
        &[
            "tests/lit/a.c",
            "tests/b.c",
            "tests/scripts/c.sh",
            "tests/programs/in/d.c",
        ],
    );
    project
        .write("tests/programs/expected/d.out", "other\n")
        .regress("")
        .exits(1);
}

#[test]
fn plain_inputs_are_told_from_sources_and_rejected_by_their_names() {
    for names in [
        ["tests/0001.pl0", "tests/1000.pl0"],
        ["tests/ok/a.pl0", "tests/invalid/b.pl0"],
    ] {
        let project = holding(&[
            ("a.c", ""),
            ("b.c", ""),
            ("c.c", ""),
            (names[0], "true"),
            (names[1], "false"),
        ]);
        project.script("configure", "").script("pl0c", "sh $1");
        project.regress("init").exits(0).says("must be rejected");
        all_pass(&project, &names);
    }
}

#[test]
fn a_program_that_it_cannot_guess_is_asked_for_or_given() {
    let files = [
        ("sub dir/a.in", "echo a"),
        ("sub dir/a.in.expected", "a\n"),
        ("sub dir/a.in.notes", ""),
    ];
    let ran = holding(&files).regress("init 'sub dir'");
    ran.exits(0)
        .says("fill in `run` there, then run: regress 0 --config 'sub dir/levels.yaml'");
    for option in ["--run 'sh %s'", "--binary sh"] {
        let project = holding(&files);
        project
            .regress(&format!("init {option}"))
            .exits(0)
            .never_says("fill in");
        all_pass(&project, &["sub dir/a.in"]);
    }
    let tagged = holding(&[("a.fs", "//<Expects status=\"error\"/>\n")]);
    tagged
        .regress("init --binary false")
        .exits(0)
        .says("expects format");
    all_pass(&tagged, &["a.fs"]);
}

#[test]
fn a_backlog_of_typos_is_pointed_out_and_stops_no_test() {
    let project = holding(&[("a.sh", "# EXPECT: a\n# EXEPCT: b\necho a\n")]);
    project.regress("init").exits(0).says("`typos: warn`");
    all_pass(&project, &["a.sh"]);
    project.regress("lint").exits(1);
}

#[test]
fn an_empty_project_gets_a_suite_in_which_a_test_must_expect_something() {
    let project = holding(&[("README.md", "RUN: make\n"), ("src/main.c", "")]);
    project
        .regress("init --binary sh")
        .exits(0)
        .says("regress add");
    project.write("tests/a.calc", "echo 3\n");
    project.run("").gives(&[("tests/a.calc", "error")]);
    project.write("tests/a.calc", "# EXPECT: 3\necho 3\n");
    all_pass(&project, &["tests/a.calc"]);
}
