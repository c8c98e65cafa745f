//! A `RUN:` line that fails, and the command that gets the blame.

use insta::assert_snapshot;

use super::lit_failure;

#[test]
fn not_wants_a_failure_that_is_no_crash() {
    assert_snapshot!(lit_failure("RUN: not true"), @r#"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: not true
       |      ^^^^^^^^ `true` exited with 0, which `not` does not accept

      rerun: (cd .regress/scratch/0/0 && export PATH=[PROJECT]/.regress/scratch/0/bin:"$PATH" && not true)
    "#);
    assert_snapshot!(lit_failure("RUN: not sh -c 'kill -9 $$'"), @r#"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: not sh -c 'kill -9 $$'
       |      ^^^^^^^^^^^^^^^^^^^^^^ `sh` died by signal 9 (SIGKILL), which `not` does not accept

      rerun: (cd .regress/scratch/0/0 && export PATH=[PROJECT]/.regress/scratch/0/bin:"$PATH" && not sh -c 'kill -9 $$')
    "#);
    assert_snapshot!(lit_failure("RUN: not --crash false"), @r#"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: not --crash false
       |      ^^^^^^^^^^^^^^^^^ `false` exited with 1, but `not --crash` expects a crash

      rerun: (cd .regress/scratch/0/0 && export PATH=[PROJECT]/.regress/scratch/0/bin:"$PATH" && not --crash false)
    "#);
}

#[test]
fn a_negated_pipeline_succeeds() {
    assert_snapshot!(lit_failure("RUN: ! echo a | grep a"), @"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: ! echo a | grep a
       |      ^^^^^^^^^^^^^^^^^ the pipeline after `!` succeeded

      stdout
        | a

      rerun: cd .regress/scratch/0/0 && ! echo a | grep a
    ");
}

#[test]
fn cd_finds_no_folder() {
    assert_snapshot!(lit_failure("RUN: cd absent && true"), @"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: cd absent && true
       |      ^^^^^^^^^^^^^^^^^ `cd` failed: there is no folder `absent`

      rerun: cd .regress/scratch/0/0 && { cd absent && true; }
    ");
}

#[test]
fn a_redirection_fails() {
    assert_snapshot!(lit_failure("RUN: cat < absent"), @"
    ERROR a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: cat < absent
       |      ^^^^^^^^^^^^ cannot open `absent`: No such file or directory (os error 2)

      rerun: cd .regress/scratch/0/0 && cat < absent
    ");
    assert_snapshot!(lit_failure("RUN: echo a > absent/out"), @"
    ERROR a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: echo a > absent/out
       |      ^^^^^^^^^^^^^^^^^^^ cannot open `absent/out`: No such file or directory (os error 2)

      rerun: cd .regress/scratch/0/0 && echo a > absent/out
    ");
    assert_snapshot!(lit_failure("RUN: touch a.in b.in\nRUN: cat < *.in"), @"
    ERROR a.test  [TIME]
      --> a.test:2
       |
     2 | RUN: cat < *.in
       |      ^^^^^^^^^^ `*.in` names more than one file

      rerun: (cd .regress/scratch/0/0 && touch a.in b.in); (cd .regress/scratch/0/0 && cat < *.in)
    ");
}

#[test]
fn the_first_stage_to_fail_gets_the_blame() {
    assert_snapshot!(lit_failure("RUN: echo a | sh -c 'cat; exit 3' | grep b"), @"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: echo a | sh -c 'cat; exit 3' | grep b
       |      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `sh` exited with 3

      rerun: cd .regress/scratch/0/0 && echo a | sh -c 'cat; exit 3' | grep b
    ");
    assert_snapshot!(lit_failure("RUN: sh -c 'echo broken >&2; exit 2' | FileCheck %s\nCHECK: a"), @r#"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: sh -c 'echo broken >&2; exit 2' | FileCheck %s
       |      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `sh` exited with 2

      stderr
        | broken
        | error: the input, <stdin>, is empty; `--allow-empty` accepts that

      rerun: (cd .regress/scratch/0/0 && export PATH=[PROJECT]/.regress/scratch/0/bin:"$PATH" && sh -c 'echo broken >&2; exit 2' | FileCheck [PROJECT]/a.test)
    "#);
}

#[test]
fn a_stage_that_lost_its_reader_gets_the_blame_last() {
    assert_snapshot!(lit_failure("RUN: yes | sh -c 'exit 3'"), @"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: yes | sh -c 'exit 3'
       |      ^^^^^^^^^^^^^^^^^^^^ `sh` exited with 3

      rerun: cd .regress/scratch/0/0 && yes | sh -c 'exit 3'
    ");
    assert_snapshot!(lit_failure("RUN: yes | head -n 1"), @"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: yes | head -n 1
       |      ^^^^^^^^^^^^^^^ `yes` died by signal 13 (SIGPIPE)

      stdout
        | y

      rerun: cd .regress/scratch/0/0 && yes | head -n 1
    ");
}

#[test]
fn a_failed_check_is_shown_under_its_run_line() {
    assert_snapshot!(lit_failure("RUN: echo a | FileCheck %s\n\nCHECK: b"), @r#"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: echo a | FileCheck %s
       |      ^^^^^^^^^^^^^^^^^^^^^ the check in line 3 failed: CHECK: no match in the input

      stderr
        | error: CHECK: no match in the input
        |   --> a.test:3
        |    |
        |  3 | CHECK: b
        |    |        ^ column 8
        |   searched line 1 of <stdin>:
        |     1 | a

      rerun: (cd .regress/scratch/0/0 && export PATH=[PROJECT]/.regress/scratch/0/bin:"$PATH" && echo a | FileCheck [PROJECT]/a.test)
    "#);
}

#[test]
fn the_rerun_line_keeps_the_folder_and_variables_of_earlier_lines() {
    assert_snapshot!(lit_failure("RUN: cd %S\nRUN: export MODE='a b'\nRUN: false"), @"
    FAIL a.test  [TIME]
      --> a.test:3
       |
     3 | RUN: false
       |      ^^^^^ `false` exited with 1

      rerun: (export MODE='a b' && false)
    ");
}

#[test]
fn a_line_that_goes_to_bash_fails() {
    assert_snapshot!(lit_failure("RUN: true\nRUN: for n in 1; do (exit 3); done"), @r#"
    FAIL a.test  [TIME]
      --> a.test:2
       |
     2 | RUN: for n in 1; do (exit 3); done
       |      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ it exited with 3

      rerun: (cd .regress/scratch/0/0 && export PATH=[PROJECT]/.regress/scratch/0/bin:"$PATH" && bash -o pipefail -c $'true\x0afor n in 1; do (exit 3); done')
    "#);
}

#[test]
fn count_says_what_it_got() {
    assert_snapshot!(lit_failure("RUN: echo a | count 2"), @r#"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: echo a | count 2
       |      ^^^^^^^^^^^^^^^^ `count` exited with 1

      stderr
        | count: expected 2 lines, got 1

      rerun: (cd .regress/scratch/0/0 && export PATH=[PROJECT]/.regress/scratch/0/bin:"$PATH" && echo a | count 2)
    "#);
    assert_snapshot!(lit_failure("RUN: echo a | count"), @r#"
    FAIL a.test  [TIME]
      --> a.test:1
       |
     1 | RUN: echo a | count
       |      ^^^^^^^^^^^^^^ `count` exited with 2

      stderr
        | count: give one number of lines

      rerun: (cd .regress/scratch/0/0 && export PATH=[PROJECT]/.regress/scratch/0/bin:"$PATH" && echo a | count)
    "#);
}
