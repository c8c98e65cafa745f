//! Output that is not the expected text.

use insta::assert_snapshot;

use super::{failure, sh_failure};
use crate::support::Project;

const GOLDEN_SUITE: &str = "suites: { s: { include: '*.in', run: cat %s, golden: '%s.out' } }";

#[track_caller]
fn golden_failure(expected: &str, actual: &str) -> String {
    failure(
        Project::new(GOLDEN_SUITE)
            .write("a.in", actual)
            .write("a.in.out", expected),
        "",
    )
}

#[test]
fn output_that_is_missing() {
    assert_snapshot!(sh_failure("# EXPECT: a"), @"
    FAIL a.sh  [TIME]
      --> a.sh:1
       |
     1 | # EXPECT: a
       |           ^ stdout was empty

      stdout  - expected  + actual
        - a

      rerun: sh a.sh
    ");
    assert_snapshot!(sh_failure("# EXPECT: a\n# EXPECT: b\necho a"), @"
    FAIL a.sh  [TIME]
      --> a.sh:2
       |
     2 | # EXPECT: b
       |           ^ stdout ended before line 2

      stdout  - expected  + actual
          a
        - b

      rerun: sh a.sh
    ");
}

#[test]
fn output_that_is_not_expected() {
    assert_snapshot!(sh_failure("# EXIT: 0\necho a"), @"
    FAIL a.sh  [TIME]
      stdout must be empty, and was not

      stdout  - expected  + actual
        + a

      rerun: sh a.sh
    ");
    assert_snapshot!(sh_failure("# EXPECT: a\necho a; echo b"), @"
    FAIL a.sh  [TIME]
      --> a.sh:1
       |
     1 | # EXPECT: a
       |           ^ stdout went on after this, with `b`

      stdout  - expected  + actual
          a
        + b

      rerun: sh a.sh
    ");
    assert_snapshot!(sh_failure("# EXPECT-ERROR: a\necho b >&2"), @"
    FAIL a.sh  [TIME]
      --> a.sh:1
       |
     1 | # EXPECT-ERROR: a
       |                 ^ line 1 of stderr was `b`

      stderr  - expected  + actual
        - a
        + b

      rerun: sh a.sh
    ");
}

#[test]
fn invisible_differences_are_made_visible() {
    assert_snapshot!(sh_failure("# EXPECT: a\n# EXPECT: b c\n# EXPECT: d e\nprintf 'a  \\nb\\tc\\nd\\302\\240e\\n'"), @r"
    FAIL a.sh  [TIME]
      --> a.sh:1
       |
     1 | # EXPECT: a
       |           ^ line 1 of stdout was `a··`

      stdout  - expected  + actual
        - a
        - b c
        - d e
        + a··
        + b\tc
        + d\u{a0}e

      rerun: sh a.sh
    ");
}

#[test]
fn a_scrubbed_stream_is_shown_before_its_scrubber_too() {
    assert_snapshot!(sh_failure("# SCRUBBER: tr a b\n# EXPECT: c\necho a"), @"
    FAIL a.sh  [TIME]
      --> a.sh:2
       |
     2 | # EXPECT: c
       |           ^ line 1 of stdout was `b`

      stdout  - expected  + actual
        - c
        + b

      stdout before the scrubber
        | a

      rerun: sh a.sh | tr a b
    ");
}

#[test]
fn a_golden_file_is_quoted_where_it_differs() {
    assert_snapshot!(golden_failure("one\n2\n", "one\ntwo\n"), @"
    FAIL a.in  [TIME]
      --> a.in.out:2
       |
     2 | 2
       | ^ line 2 of stdout was `two`

      stdout  - expected  + actual
          one
        - 2
        + two

      rerun: cat [PROJECT]/a.in
    ");
}

#[test]
fn a_final_newline_counts_in_a_golden_file() {
    assert_snapshot!(golden_failure("a\n", "a"), @"
    FAIL a.in  [TIME]
      --> a.in.out:1
       |
     1 | a
       | ^ line 1 of stdout lacks its newline

      stdout  - expected  + actual
        - a
        + a  (no newline at the end)

      rerun: cat [PROJECT]/a.in
    ");
    assert_snapshot!(golden_failure("a", "a\n"), @"
    FAIL a.in  [TIME]
      --> a.in.out:1
       |
     1 | a
       | ^ line 1 of stdout has a newline that is not expected

      stdout  - expected  + actual
        - a  (no newline at the end)
        + a

      rerun: cat [PROJECT]/a.in
    ");
}

#[test]
fn a_long_line_is_cut_around_the_difference() {
    let line = |middle| format!("{0}{middle}{0}\n", "-".repeat(70));
    assert_snapshot!(golden_failure(&line("old"), &line("new")));
}

#[test]
fn a_long_diff_leaves_gaps_and_is_cut() {
    let numbers = |changed: fn(u32) -> bool| -> String {
        (1..=400)
            .map(|n| format!("{n}{}\n", if changed(n) { "!" } else { "" }))
            .collect()
    };
    let actual = numbers(|n| n == 10 || (30..50).contains(&n));
    assert_snapshot!(golden_failure(&numbers(|_| false), &actual));
}
