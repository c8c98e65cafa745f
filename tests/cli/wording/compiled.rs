//! What a compiler must report, and what it must emit.

use insta::assert_snapshot;

use super::failure;
use crate::support::Project;

/// `compiler` is a script.
#[track_caller]
fn expects_failure(tags: &str, compiler: &str) -> String {
    let project = Project::new(
        "suites: { s: { format: expects, include: '*.cs', compile: 'sh %{name}.sh', artifact: '%S/a.exe' } }",
    );
    failure(project.write("a.cs", tags).write("a.cs.sh", compiler), "")
}

#[track_caller]
fn checks_failure(checks: &str) -> String {
    let config = "suites: { s: { include: '*.in', run: 'true %s', checks: [{ run: echo made }] } }";
    failure(Project::new(config).write("a.in", checks), "")
}

#[test]
fn no_line_matches_a_pattern() {
    assert_snapshot!(expects_failure("// <Expects Status=Error>CS0029.*int</Expects>", "echo error CS1002; exit 1"), @"
    FAIL a.cs  [TIME]
      --> a.cs:1
       |
     1 | // <Expects Status=Error>CS0029.*int</Expects>
       |    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ no line of output matches `CS0029.*int`

      stdout
        | error CS1002

      rerun: sh a.cs.sh
    ");
}

#[test]
fn a_forbidden_line_is_printed() {
    assert_snapshot!(expects_failure("// <Expects Status=NotIn>unused</Expects>", "echo warning: x is unused; touch a.exe"), @"
    FAIL a.cs  [TIME]
      --> a.cs:1
       |
     1 | // <Expects Status=NotIn>unused</Expects>
       |    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ it printed a forbidden line: warning: x is unused

      stdout
        | warning: x is unused

      rerun: sh a.cs.sh
    ");
}

#[test]
fn the_compiler_accepts_what_it_must_refuse() {
    assert_snapshot!(expects_failure("// <Expects Status=Error/>", "exit 0"), @"
    FAIL a.cs  [TIME]
      --> a.cs:1
       |
     1 | // <Expects Status=Error/>
       |    ^^^^^^^^^^^^^^^^^^^^^^^ `sh` exited with 0, but it must exit with a status other than 0, and not crash

      rerun: sh a.cs.sh
    ");
}

#[test]
fn the_compiler_refuses_but_leaves_an_artifact() {
    assert_snapshot!(expects_failure("// <Expects Status=Error/>", "touch a.exe; exit 1"), @"
    FAIL a.cs  [TIME]
      --> a.cs:1
       |
     1 | // <Expects Status=Error/>
       |    ^^^^^^^^^^^^^^^^^^^^^^^ the compiler created `a.exe`, although it should have rejected the test

      rerun: sh a.cs.sh
    ");
}

#[test]
fn a_check_of_the_artifact_fails() {
    assert_snapshot!(checks_failure("\nCHECK: lost\n"), @"
    FAIL a.in  [TIME]
      CHECK: no match in the input

      FileCheck
        | error: CHECK: no match in the input
        |   --> a.in:2
        |    |
        |  2 | CHECK: lost
        |    |        ^^^^ column 8
        |   searched line 1 of <stdin>:
        |     1 | made

      rerun: cd .regress/scratch/0/0 && echo made
    ");
}

#[test]
fn a_check_of_the_artifact_is_malformed() {
    assert_snapshot!(checks_failure("\nCHECK: {{lost\n"), @"
    FAIL a.in  [TIME]
      this `{{` has no `}}`

      FileCheck
        | error: this `{{` has no `}}`
        |   --> a.in:2
        |    |
        |  2 | CHECK: {{lost
        |    |        ^^ column 8

      rerun: cd .regress/scratch/0/0 && echo made
    ");
}
