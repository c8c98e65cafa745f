use super::listed;
use crate::support::Project;

fn project(list: &str, text: &str) -> Project {
    let project = Project::new(&format!(
        "suites:\n  s: {{ format: directives, binary: sh, include: '**/*.sh', list: {list} }}"
    ));
    for name in ["a.sh", "b.sh", "in/c.sh", "regress3/d.sh"] {
        project.write(name, "# EXIT: 0");
    }
    project.write(list, text);
    project
}

#[test]
fn a_list_enables_tests_and_gives_their_levels() {
    let table = [
        (
            "Makefile.tests",
            "D = in\nREG0_TESTS = \\\n\ta.sh \\\n\t$(D)/c.sh # b.sh\nREG2_TESTS := regress3/d.sh\nDISABLED_TESTS = b.sh",
            "0:a.sh 0:in/c.sh 2:regress3/d.sh",
        ),
        (
            "Makefile.tests",
            "V = a.sh\nV += b.sh\nREG1_TESTS = ${V}\nREG1_TESTS += in/c.sh\nALL = $(REG1_TESTS) $(srcdir)\nall: x",
            "1:a.sh 1:b.sh 1:in/c.sh",
        ),
        (
            "CMakeLists.txt",
            "set(regress_1_tests\n  a.sh # b.sh (slow)\n  \"in/c.sh\"\n)\nSET (regress_0_tests a.sh)\nset(regression_disabled_tests b.sh)",
            "0:a.sh 1:in/c.sh",
        ),
        (
            "CMakeLists.txt",
            "set(x \"\\\\\")\n#[=[\nset(regress_0_tests b.sh)\n]=]\nset(regress_0_tests a.sh;in/c.sh PARENT_SCOPE)",
            "0:a.sh 0:in/c.sh",
        ),
        (
            "CMakeLists.txt",
            "set(regress_0_tests a.sh)\nset(regress_0_tests ${regress_0_tests} b.sh)\nlist(APPEND regress_2_tests in/c.sh)",
            "0:a.sh 0:b.sh 2:in/c.sh",
        ),
        (
            "tests.txt",
            "# b.sh\n./a.sh\t# first\n\n  regress3/d.sh\nin/../a.sh",
            "0:a.sh 3:regress3/d.sh",
        ),
    ];
    for (name, text, tests) in table {
        assert_eq!(listed(&project(name, text), "4"), tests, "{text}");
    }
}

#[test]
fn unlisted_files_are_counted_and_run_only_when_named() {
    let project = project("tests.txt", "a.sh\ngone.sh\n");
    project
        .run("")
        .gives(&[("a.sh", "pass"), ("gone.sh", "error")])
        .says("tests.txt:2")
        .says("2 files");
    project.run("b.sh").exits(0).gives(&[("b.sh", "pass")]);
    project.run("in").exits(2).says("name a file");
}

#[test]
fn a_list_that_would_lose_tests_is_refused() {
    let table = [
        (
            "Makefile.tests",
            "\nREG0_TESTS = $(LATER)",
            "Makefile.tests:2: the variable `LATER`",
        ),
        (
            "Makefile.tests",
            "V = $(srcdir)/b.sh\nREG0_TESTS = a.sh $(V)",
            "Makefile.tests:2: the variable `srcdir`",
        ),
        (
            "CMakeLists.txt",
            "set(regress_0_tests a.sh)\nset(regress_1_tests b.sh",
            "CMakeLists.txt:2: a `(` or a quote is never closed",
        ),
        ("CMakeLists.txt", "project(x)", "lists no test"),
    ];
    for (name, text, message) in table {
        project(name, text).run("").exits(2).says(message);
    }
}

#[test]
fn a_preset_finds_its_list_from_any_folder_below_it() {
    let project = Project::new("");
    project
        .write("cli/regress0/a.smt2", "")
        .write("cli/regress0/b.smt2", "")
        .write("cli/regress0/CMakeLists.txt", "project(x)");
    project.write("cli/CMakeLists.txt", "set(regress_1_tests regress0/a.smt2)");
    assert_eq!(
        listed(&project, "--preset cvc5 cli/regress0"),
        "1:cli/regress0/a.smt2"
    );
    project.write("cli/CMakeLists.txt", "set(regress_1_tests ${unset})");
    project
        .regress("list --preset cvc5 cli")
        .exits(2)
        .says("`unset`");
}

#[test]
fn named_folders_choose_each_of_their_entries_once() {
    let project = project(
        "list",
        "a.sh\nin/c.sh\nin/deep/e.sh\ninner/f.sh\nother/g.sh\n",
    );
    for name in ["in/deep/e.sh", "inner/f.sh", "other/g.sh"] {
        project.write(name, "# EXIT: 0");
    }
    let expected = ["in/c.sh", "in/deep/e.sh", "other/g.sh"].map(|name| (name, "pass"));
    project.run("in/deep in other in/c.sh").gives(&expected);
}
