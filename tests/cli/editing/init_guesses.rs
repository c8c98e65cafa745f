//! Guesses of `init` and `--run` that would lose a check or a file if they were wrong.

use crate::support::Project;

fn with_files(files: &[(&str, &str)]) -> Project {
    let project = Project::new("");
    for (name, text) in files {
        project.write(name, text);
    }
    project
}

#[test]
fn the_golden_files_of_another_tool_are_left_alone() {
    let project = with_files(&[("t/a.x.golden", "a\n"), ("t/b.x.golden", "b\n")]);
    for name in ["a", "b", "c", "d"] {
        project.write(format!("t/{name}.x"), format!("echo {name}\n"));
    }
    for name in ["b", "c", "d"] {
        project.write(format!("t/{name}.x.fmt.golden"), "formatted\n");
    }
    project.regress("init --run 'sh %s'").exits(0);
    project.regress("bless").exits(0);
    for name in ["b", "c", "d"] {
        assert_eq!(
            project.read(format!("t/{name}.x.fmt.golden")),
            "formatted\n"
        );
    }
    project.write("t/b.x", "echo wrong\n").run("").exits(1);
}

#[test]
fn a_file_that_extends_the_name_of_a_test_does_not_take_its_golden_file() {
    let project = Project::new("");
    for name in ["a", "b", "c"] {
        project.write(format!("{name}.x"), "echo yes\n");
        project.write(format!("{name}.x.expected.out"), "yes\n");
        project.write(format!("{name}.x.expected.time"), "0.1\n");
    }
    project.regress("init --run 'sh %s'").exits(0);
    assert_eq!(project.run("").exits(0).results.len(), 3);
    project.write("a.x", "echo no\n").run("").exits(1);
}

#[test]
fn each_test_keeps_its_own_exit_status() {
    let project = Project::new("");
    for name in ["a", "b"] {
        project.write(format!("{name}.x"), "echo yes\n");
        project.write(format!("{name}.x.golden"), "yes\n");
        // It takes the file's name, standard error and the status together for these to pass.
        project.write(format!("no-{name}.x"), "echo $0 >&2; exit 1\n");
        project.write(format!("no-{name}.x.golden"), format!("no-{name}.x\n"));
    }
    project.regress("init --run 'sh %s'").exits(0);
    project.run("").exits(0);
    project.write("no-a.x", "echo $0 >&2\n");
    project.write("a.x", "echo broken >&2; exit 1\n");
    project.run("").gives(&[
        ("no-a.x", "fail"),
        ("a.x", "fail"),
        ("no-b.x", "pass"),
        ("b.x", "pass"),
    ]);
    project.regress("bless a.x").exits(1);
    assert_eq!(project.read("a.x.golden"), "yes\n");
}

#[test]
fn the_preset_suits_the_given_solver() {
    for (name, preset) in [("z3", "smtlib"), ("mysolver", "smtlib"), ("cvc5", "cvc5")] {
        let project = with_files(&[("regress0/a.smt2", "; EXPECT: sat\n(check-sat)\n")]);
        project.script(name, "echo sat");
        project.regress(&format!("init --binary ./{name}")).exits(0);
        let config = project.read("levels.yaml");
        assert!(config.contains(&format!("preset: {preset}")), "{config}");
    }

    let project = Project::new("");
    project.script("z3", "echo sat");
    project.regress("init --binary ./z3").exits(0);
    project.write("tests/a.smt2", "(check-sat)\n");
    project.regress("add tests/a.smt2").exits(0);
    assert!(project.read("tests/a.smt2").starts_with("; EXPECT: sat\n"));
}

#[test]
fn a_command_alone_checks_comments_that_can_only_be_expectations() {
    let project = with_files(&[
        ("t/right.sh", "echo 1 # expect: 1\n"),
        ("t/wrong.sh", "echo 2 # expect: 1\n"),
        ("prose/a.sh", "echo 2 # output: a number\n"),
    ]);
    let ran = project.run("--run 'sh %s' t");
    ran.gives(&[("t/right.sh", "pass"), ("t/wrong.sh", "fail")]);
    ran.never_says("no golden file");
    project.run("--run 'sh %s' prose").exits(0);
}

#[test]
fn the_port_of_filecheck_counts_as_filecheck() {
    let project = Project::new("suites: { s: { preset: lit, path: [.] } }");
    project.script("filecheck", "exec FileCheck \"$@\"");
    let run = "# RUN: seq 2 | filecheck %s\n";
    project.write("a.test", format!("{run}# CHECK: 1\n# CHECK-NXET: 3\n"));
    project.run("").gives(&[("a.test", "error")]);
    project.write("a.test", run).regress("add a.test").exits(0);
    // The port would fail a leading `CHECK-NOT`.
    assert_eq!(project.read("a.test").matches("CHECK-NOT").count(), 1);
    project.regress("lint --vacuous").exits(0);
}

#[test]
fn a_run_with_no_level_says_what_it_left_out() {
    let project = with_files(&[
        ("regress0/a.test", "RUN: seq 1\n"),
        ("regress3/b.test", "RUN: seq 1\n"),
    ]);
    project.write("levels.yaml", "suites: { s: { preset: lit } }");
    project
        .run("")
        .exits(0)
        .says("left out 1 test above level 1");
    project.run("0").exits(0).never_says("left out");
}
