//! A test that cannot be judged is an `error`.

use insta::assert_snapshot;

use super::{LIT_SUITE, failure, lit_failure, sh_failure, sh_failure_with};
use crate::support::Project;

#[test]
fn a_program_is_missing() {
    assert_snapshot!(lit_failure("RUN: no-such-program %s"), @"
    ERROR a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: no-such-program %s
       |      ^^^^^^^^^^^^^^^^^^ the program `no-such-program` was not found; put its folder on PATH, or under `path` in levels.yaml

      rerun: cd .regress/scratch/0/0 && no-such-program [PROJECT]/a.test
    ");
    assert_snapshot!(lit_failure("RUN: ./absent"), @"
    ERROR a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: ./absent
       |      ^^^^^^^^ the program `./absent` was not found

      rerun: cd .regress/scratch/0/0 && ./absent
    ");
    assert_snapshot!(lit_failure("RUN: for n in 1; do no-such-program; done"), @r#"
    ERROR a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: for n in 1; do no-such-program; done
       |      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ the program `no-such-program` was not found; put its folder on PATH, or under `path` in levels.yaml

      stderr
        | no-such-program: command not found

      rerun: (cd .regress/scratch/0/0 && export PATH=[PROJECT]/.regress/scratch/0/bin:"$PATH" && bash -o pipefail -c 'for n in 1; do no-such-program; done')
    "#);
}

#[test]
fn a_program_cannot_start() {
    let project = Project::new(LIT_SUITE);
    project.write("a.test", "RUN: %S/data");
    project.write("data", "");
    assert_snapshot!(failure(&project, ""), @"
    ERROR a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: %S/data
       |      ^^^^^^^ cannot start `[PROJECT]/data`: Permission denied (os error 13)

      rerun: cd .regress/scratch/0/0 && [PROJECT]/data
    ");
    assert_snapshot!(lit_failure("RUN: (exit 126)"), @r#"
    ERROR a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: (exit 126)
       |      ^^^^^^^^^^ bash could not start a program

      rerun: (cd .regress/scratch/0/0 && export PATH=[PROJECT]/.regress/scratch/0/bin:"$PATH" && bash -o pipefail -c '(exit 126)')
    "#);
}

#[test]
fn a_scrubber_fails() {
    assert_snapshot!(sh_failure("# SCRUBBER: sh -c 'echo bad pattern >&2; exit 2'\n# EXPECT: a\necho a"), @"
    ERROR a.sh  [TIME]
      --> a.sh:1
       |
     1 | # SCRUBBER: sh -c 'echo bad pattern >&2; exit 2'
       |             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ the scrubber exited with 2

      the scrubber's stderr
        | bad pattern
    ");
    assert_snapshot!(sh_failure("# SCRUBBER: sh -c 'kill -9 $$'\n# EXPECT: a\necho a"), @"
    ERROR a.sh  [TIME]
      --> a.sh:1
       |
     1 | # SCRUBBER: sh -c 'kill -9 $$'
       |             ^^^^^^^^^^^^^^^^^^ the scrubber died by signal 9 (SIGKILL)
    ");
    assert_snapshot!(sh_failure("# SCRUBBER: no-such-program\n# EXPECT: a\necho a"), @"
    ERROR a.sh  [TIME]
      --> a.sh:1
       |
     1 | # SCRUBBER: no-such-program
       |             ^^^^^^^^^^^^^^^ the program `no-such-program` was not found; put its folder on PATH, or under `path` in levels.yaml
    ");
}

#[test]
fn a_golden_file_cannot_be_read() {
    let project = Project::new("suites: { s: { include: '*.in', run: cat %s, golden: '%s.out' } }");
    project.write("a.in", "");
    project.write("a.in.out/in-a-folder", "");
    assert_snapshot!(failure(&project, ""), @"
    ERROR a.in
      cannot read a.in.out: it is not a regular file
    ");
}

#[test]
fn a_test_is_malformed() {
    assert_snapshot!(sh_failure("# EXEPCT: a"), @"
    ERROR a.sh
      --> a.sh:1
       |
     1 | # EXEPCT: a
       |   ^^^^^^ `EXEPCT` is not a directive; did you mean `EXPECT:`?
    ");
    assert_snapshot!(sh_failure("echo a"), @"
    ERROR a.sh
      --> a.sh:1
       |
     1 | echo a
       | ^ this test expects nothing; give it an `EXPECT:` or an `EXIT:` line, or run it --against another program
    ");
    assert_snapshot!(lit_failure("CHECK: a"), @"
    ERROR a.test
      --> a.test:1
       |
     1 | CHECK: a
       | ^ this test has no `RUN:` line
    ");
}

#[test]
fn the_program_does_not_list_its_features() {
    assert_snapshot!(sh_failure_with("timeout: 0.05s\nfeature-probe: { args: [-c, 'exec sleep 600'], present: '(.+)', absent: '-(.+)' }", "# REQUIRES: proofs\n# EXIT: 0"), @"
    ERROR a.sh
      --> a.sh:1
       |
     1 | # REQUIRES: proofs
       |             ^^^^^^ `sh -c 'exec sleep 600'` did not list its features: it did not finish
    ");
}
