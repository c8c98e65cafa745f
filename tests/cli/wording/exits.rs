//! A program that ends in the wrong way.

use insta::assert_snapshot;

use super::{failure, sh_failure};
use crate::support::Project;

#[test]
fn a_wrong_exit_names_the_right_one_unless_that_is_0() {
    assert_snapshot!(sh_failure("# EXIT: 0\nexit 3"), @"
    FAIL a.sh  [TIME]
      --> a.sh:1
       |
     1 | # EXIT: 0
       |         ^ `sh` exited with 3

      rerun: sh a.sh
    ");
    assert_snapshot!(sh_failure("# EXIT: 4\nexit 3"), @"
    FAIL a.sh  [TIME]
      --> a.sh:1
       |
     1 | # EXIT: 4
       |         ^ `sh` exited with 3, but it must exit with 4

      rerun: sh a.sh
    ");
}

#[test]
fn a_signal_is_named() {
    assert_snapshot!(sh_failure("# EXIT: 0\nkill -9 $$"), @"
    FAIL a.sh  [TIME]
      --> a.sh:1
       |
     1 | # EXIT: 0
       |         ^ `sh` died by signal 9 (SIGKILL)

      rerun: sh a.sh
    ");
    assert_snapshot!(sh_failure("# EXIT: -9\nexit 0"), @"
    FAIL a.sh  [TIME]
      --> a.sh:1
       |
     1 | # EXIT: -9
       |         ^^ `sh` exited with 0, but it must die by signal 9

      rerun: sh a.sh
    ");
}

#[test]
fn a_wrong_exit_and_wrong_streams_are_all_shown() {
    assert_snapshot!(sh_failure("# EXPECT: sat\necho unsat; echo oops >&2; exit 1"), @"
    FAIL a.sh  [TIME]
      `sh` exited with 1

      --> a.sh:1
       |
     1 | # EXPECT: sat
       |           ^^^ line 1 of stdout was `unsat`

      stdout  - expected  + actual
        - sat
        + unsat

      stderr must be empty, and was not

      stderr  - expected  + actual
        + oops

      rerun: sh a.sh
    ");
}

#[test]
fn success_is_wrong_where_any_refusal_would_do() {
    let project = Project::new("suites: { s: { include: '*.in', run: sh %s, exit: nonzero } }");
    project.write("a.in", "echo accepted; echo warning >&2");
    assert_snapshot!(failure(&project, ""), @"
    FAIL a.in  [TIME]
      `sh` exited with 0, but it must exit with a status other than 0, and not crash

      stdout
        | accepted

      stderr
        | warning

      rerun: sh [PROJECT]/a.in
    ");
}
