//! `explain`, for each format.

use insta::assert_snapshot;

use super::{LIT_SUITE, transcript};
use crate::support::{Project, SH_SUITE};

#[test]
fn directives() {
    let project = Project::new(SH_SUITE);
    project.write(
        "in/a.sh",
        "# COMMAND-LINE: -e\n# SCRUBBER: sort\n# EXPECT: one\n# EXIT: 3\ntouch ran",
    );
    assert_snapshot!(transcript(&project, "explain in/a.sh"), @"
    in/a.sh
      suite sh, format directives, level 0

    run 1: tester base, time limit 10m
      $ cd in && sh -e a.sh  # (in/a.sh:1)
        must exit with 3  (in/a.sh:4)
        stdout, through `sort`, must be:
          | one  (in/a.sh:3)
        stderr must be empty
      `sh` is not forked: `fork` does not list it
    [exit 0]
    ");
    assert!(!project.path("in/ran").exists());
}

#[test]
fn lit() {
    let project = Project::new(LIT_SUITE);
    project.write(
        "a.test",
        "XFAIL: *\nRUN: sort %s > %t\nRUN: not grep b %t | FileCheck %s\nCHECK: a",
    );
    assert_snapshot!(transcript(&project, "explain a.test"), @"
    a.test
      suite lit, format lit, level 0
      expected to fail: XFAIL: *  (a.test:1)

    run 1: tester base, time limit 10m
      in .regress/scratch/0/0:
      $ sort [PROJECT]/a.test > [PROJECT]/.regress/scratch/0/0/a.test.tmp  # (a.test:2)
      $ not grep b [PROJECT]/.regress/scratch/0/0/a.test.tmp | FileCheck [PROJECT]/a.test  # (a.test:3)
        must exit with 0
      `sort` is not forked: `fork` does not list it
      `grep` is not forked: `fork` does not list it
    [exit 0]
    ");
}

#[test]
fn expects() {
    let project = Project::new("suites: { s: { preset: csharp, binary: 'true' } }");
    project.write("a.cs", "// <Title>Unused</Title>\n// <Options>-warn:4</Options>\n// <Expects Status=Warning id=CS0219>unused</Expects>\n// <Expects Status=NotIn>CS0168</Expects>");
    project.write("b.cs", "// <Expects Status=Error>CS0029</Expects>");
    assert_snapshot!(transcript(&project, "explain a.cs"), @"
    a.cs
      suite s, format expects, level 0
      title: Unused

    run 1: tester base, time limit 10m
      $ true -out:[PROJECT]/.regress/scratch/0/0/a.cs.tmp.exe a.cs -warn:4
        must exit with 0  (a.cs:3)
        a line must match `warning CS0219:.+unused`  (a.cs:3)
        no other line may match `CS0168`  (a.cs:4)
        .regress/scratch/0/0/a.cs.tmp.exe must be made
      $ cd .regress/scratch/0/0 && mono [PROJECT]/.regress/scratch/0/0/a.cs.tmp.exe
        must exit with 0
      `true` is not forked: `fork` does not list it
      `mono` is not forked: `fork` does not list it
    [exit 0]
    ");
    assert_snapshot!(transcript(&project, "explain b.cs"), @"
    b.cs
      suite s, format expects, level 0

    run 1: tester base, time limit 10m
      $ true -out:[PROJECT]/.regress/scratch/0/0/b.cs.tmp.exe b.cs
        must exit with a status other than 0, and not crash  (b.cs:1)
        a line must match `CS0029`  (b.cs:1)
        .regress/scratch/0/0/b.cs.tmp.exe must not be made
      `true` is not forked: `fork` does not list it
    [exit 0]
    ");
}

#[test]
fn golden() {
    let project = Project::new(
        "suites:\n  s:\n    include: '*.in'\n    compile: cp %s %t\n    run: cat %t\n    golden: '%s.out'\n    scrubber: sort\n    checks: [{ run: od %t, prefix: DUMP }]",
    );
    project.write("a.in", "# Sorting\nDUMP: 0");
    project.write("a.in.out", "a\n");
    assert_snapshot!(transcript(&project, "explain a.in"), @"
    a.in
      suite s, format golden, level 0
      title: Sorting

    run 1: tester base, time limit 10m
      $ cp [PROJECT]/a.in [PROJECT]/.regress/scratch/0/0/a.in.tmp
        must exit with 0
      $ cat [PROJECT]/.regress/scratch/0/0/a.in.tmp
        must exit with 0
        stdout, through `sort`, must equal a.in.out
      $ cd .regress/scratch/0/0 && od [PROJECT]/.regress/scratch/0/0/a.in.tmp
        must exit with 0
        stdout must satisfy the test's DUMP lines
      `cp` is not forked: `fork` does not list it
      `cat` is not forked: `fork` does not list it
      `od` is not forked: `fork` does not list it
    [exit 0]
    ");
}

#[test]
fn what_cannot_be_explained() {
    let project = Project::new(SH_SUITE);
    project.write("in/a.sh", "# EXEPCT: one");
    assert_snapshot!(transcript(&project, "explain in/a.sh"), @"
    in/a.sh
      suite sh, format directives, level 0
      --> in/a.sh:1
       |
     1 | # EXEPCT: one
       |   ^^^^^^ `EXEPCT` is not a directive; did you mean `EXPECT:`?
    [exit 1]
    ");
    assert_snapshot!(transcript(&project, "explain in"), @"
    [stderr]
    error: explain takes one test, not a folder; `regress list` names the tests in a folder
    [exit 2]
    ");
}
