//! Tests that are flaky, known to fail, or skipped.

use insta::assert_snapshot;

use super::{failure, sh_failure, transcript};
use crate::support::{Project, SH_SUITE};

const FAILS_ONCE: &str =
    "# EXPECT: yes\nif [ -f tried ]; then echo yes; else touch tried; echo no; fi";

#[test]
fn a_test_passes_on_a_retry() {
    let project = Project::new(SH_SUITE);
    project.write("a.sh", FAILS_ONCE);
    assert_snapshot!(transcript(&project, "--retries 2"), @"
    FLAKY a.sh  [TIME]
      it failed, and passed on retry 1

      --> a.sh:1
       |
     1 | # EXPECT: yes
       |           ^^^ line 1 of stdout was `no`

      stdout  - expected  + actual
        - yes
        + no

      rerun: sh a.sh

      FLAKY a.sh

    level 0: 1 flaky
    no failures in 1 test, 3 expectations, [TIME]
    [exit 0]
    ");
}

#[test]
fn repeats_disagree() {
    let project = Project::new(SH_SUITE);
    project.write("a.sh", FAILS_ONCE);
    assert_snapshot!(failure(&project, "--repeat 3"), @"
    FLAKY a.sh  [TIME]
      it failed 1 time in 3 attempts

      --> a.sh:1
       |
     1 | # EXPECT: yes
       |           ^^^ line 1 of stdout was `no`

      stdout  - expected  + actual
        - yes
        + no

      rerun: sh a.sh
    ");
}

#[test]
fn a_known_failure_passes() {
    assert_snapshot!(sh_failure("# XFAIL: rounding\n# EXIT: 0"), @"
    XPASS a.sh  [TIME]
      --> a.sh:1
       |
     1 | # XFAIL: rounding
       |          ^^^^^^^^ this test passes now; remove the XFAIL line
    ");
}

#[test]
fn verbose_gives_the_reason_for_each_skip_and_known_failure() {
    let project = Project::new(
        "features: [no-proofs]\nskip-when: [{ exit: 77 }, { output: unsupported }]\noptional: true\nsuites:\n  sh: { format: directives, include: '*.sh', binary: sh }\n  lit: { preset: lit }",
    );
    project.write("a.sh", "# EXIT: 0");
    project.write("b.sh", "# REQUIRES: proofs\n# EXIT: 0");
    project.write("c.sh", "# EXIT: 0\nexit 77");
    project.write("d.sh", "# EXIT: 0\necho unsupported");
    project.write("e.sh", "# XFAIL: rounding\n# EXIT: 1");
    project.write("f.test", "RUN: no-such-program");
    assert_snapshot!(transcript(&project, "-j1 -v"), @"
    PASS a.sh  [sh]  [TIME]
    SKIP b.sh  [sh]  it requires proofs
    SKIP c.sh  [sh]  [TIME]  it exited with 77
    SKIP d.sh  [sh]  [TIME]  it printed `unsupported`
    XFAIL e.sh  [sh]  [TIME]  expected to fail: rounding
    SKIP f.test  [lit]  [TIME]  `no-such-program` was not found

    level 0: 1 pass, 1 xfail, 4 skip
    no failures in 6 tests, 6 expectations, [TIME]
    [exit 0]
    ");
    assert_snapshot!(transcript(&project, "-j1"), @"
    level 0: 1 pass, 1 xfail, 4 skip
    no failures in 6 tests, 6 expectations, [TIME]
    [exit 0]
    ");
}
