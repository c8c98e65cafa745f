//! A whole run on the terminal, down to its summary.

use insta::assert_snapshot;

use super::transcript;
use crate::support::{Project, SH_SUITE};

#[test]
fn a_failure_shows_its_line_a_diff_and_a_command_to_paste() {
    let project = Project::new(SH_SUITE);
    project.write(
        "regress0/div.sh",
        "# COMMAND-LINE: -e\n# EXPECT: sat\n# EXPECT: unsat\necho sat; echo sat\n",
    );
    project.write("regress1/ok.sh", "# EXPECT: sat\necho sat\n");
    assert_snapshot!(transcript(&project, ""), @"
    FAIL regress0/div.sh  (base: -e)  [TIME]
      --> regress0/div.sh:3
       |
     3 | # EXPECT: unsat
       |           ^^^^^ line 2 of stdout was `sat`

      stdout  - expected  + actual
          sat
        - unsat
        + sat

      rerun: cd regress0 && sh -e div.sh

      FAIL regress0/div.sh

    level 0: 1 fail
    level 1: 1 pass
    1 of 2 tests failed, [TIME]
    [exit 1]
    ");
}

#[test]
fn testers_that_fail_alike_share_one_diff() {
    let project = Project::new(&format!(
        "testers: {{ strict: {{ args: [-u] }} }}\n{SH_SUITE}"
    ));
    project.write("a.sh", "# EXPECT: yes\necho no\n");
    assert_snapshot!(transcript(&project, ""), @"
    FAIL a.sh  [TIME]
      --> a.sh:1
       |
     1 | # EXPECT: yes
       |           ^^^ line 1 of stdout was `no`

      stdout  - expected  + actual
        - yes
        + no

      rerun: sh a.sh
      the same with (strict: -u)

      FAIL a.sh

    level 0: 1 fail
    1 of 1 test failed, [TIME]
    [exit 1]
    ");
}

#[test]
fn new_failures_are_told_from_old_ones() {
    let project = Project::new(SH_SUITE);
    project.write("a.sh", "# EXIT: 1");
    project.write("b.sh", "# EXIT: 0");
    project.regress("").exits(1);
    project.write("b.sh", "# EXIT: 1");
    let text = transcript(&project, "");
    assert_snapshot!(text.rsplit_once("rerun:").unwrap().1.split_once("\n\n").unwrap().1, @"
      FAIL b.sh  new
      FAIL a.sh  old

    level 0: 2 fail
    2 of 2 tests failed (1 new, 1 old), [TIME]
    [exit 1]
    ");
}

#[test]
fn notes_say_what_was_not_tested() {
    let project = Project::new(&format!("typos: warn\nskip: not today\n{SH_SUITE}"));
    project.write("a.sh", "# EXIT: 0");
    assert_snapshot!(transcript(&project, ""), @"
    level 0: 1 skip
    note: every test was skipped, such as a.sh: not today
    nothing was tested, [TIME]
    [exit 2]
    ");
    project.write("levels.yaml", format!("typos: warn\n{SH_SUITE}"));
    project.write("a.sh", "# EXIT: 0\n# EXEPCT: a");
    assert_snapshot!(transcript(&project, ""), @"
    level 0: 1 pass
    note: ignored 1 misspelt directive; `regress lint` lists them
    no failures in 1 test, 3 expectations, [TIME]
    [exit 0]
    ");
}
