//! `lint`.

use super::changes_nothing;
use crate::support::Project;

const SUITES: &str = "suites:
  d: { format: directives, root: d, include: '*.sh', binary: sh, list: CMakeLists.txt }
  l: { preset: lit, root: l, features: [asserts] }
  g: { format: golden, root: g, include: '*.in', exclude: off.in, run: sh %s, golden: '%{stem}.txt' }
";
const LIST: &str = "set(regress_0_tests t.sh)\nset(regression_disabled_tests off.sh)\n";

/// With all that lint must leave alone.
fn clean() -> Project {
    let project = Project::new(SUITES);
    let files = [
        ("d/CMakeLists.txt", LIST),
        (
            "d/t.sh",
            "# EXPECT: a\n# requires no options\ntouch ran; echo a\n",
        ),
        ("d/off.sh", ""),
        ("d/off.sh.expect", "# EXIT: 0\n"),
        (
            "l/t.test",
            "# RUN: sh -c 'echo a' | FileCheck %s\n# NOTE: prose\n# CHECK: a\n",
        ),
        (
            "l/own.test",
            "# RUN: sed -n 's/^# CHECK://p' %s\n# CHECK: a\n",
        ),
        ("g/t.in", "echo a"),
        ("g/t.txt", "a\n"),
        ("g/off.in", ""),
        ("g/off.txt", ""),
        ("g/README.txt", ""),
    ];
    for (name, text) in files {
        project.write(name, text);
    }
    project
}

#[test]
fn a_clean_suite_has_no_findings_and_no_test_is_run() {
    changes_nothing(&clean(), "lint")
        .exits(0)
        .says("0 findings in 4 tests");
}

#[test]
fn each_finding_names_its_file_and_line() {
    let missing = LIST.replace("t.sh", "t.sh\nx.sh y.sh");
    let cases = [
        ("d/t.sh", "# EXPECT: a\n# EXEPCT: b\n", "d/t.sh:2: `EXEPCT`"),
        (
            "d/new.sh",
            "",
            "d/new.sh:1: this file is not in the test list",
        ),
        (
            "d/CMakeLists.txt",
            &missing,
            "d/CMakeLists.txt:2: this file is listed, but",
        ),
        (
            "d/gone.sh.expect",
            "",
            "d/gone.sh.expect:1: this file of expectations belongs to no test",
        ),
        (
            "d/t.sh.expect",
            "# EXPECT: a\n",
            "d/t.sh:1: this `EXPECT:` is ignored",
        ),
        (
            "g/gone.txt",
            "",
            "g/gone.txt:1: this file of expectations belongs to no test",
        ),
        (
            "l/t.test",
            "# RUN: true\n# CHECK: a\n",
            "l/t.test:2: `CHECK` checks never run",
        ),
        (
            "l/t.test",
            "# RUN: FileCheck %s\n# CHECK: a\n# X-NEXT: b\n",
            "l/t.test:3: no FileCheck command uses the prefix `X`",
        ),
        (
            "l/t.test",
            "# RUN: FileCheck %s\n# CHECK: a\n# CHECK-NEXT b\n",
            "l/t.test:3: this is not a check",
        ),
        (
            "l/t.test",
            "# RUN: true\n# REQUIRES: assert\n",
            "l/t.test:2: no build has the feature `assert`",
        ),
    ];
    for (name, text, finding) in cases {
        clean()
            .write(name, text)
            .regress("lint")
            .exits(1)
            .says(finding)
            .says("1 finding in");
    }
}

#[test]
fn vacuous_finds_the_tests_that_pass_with_no_program() {
    let project = clean();
    project
        .regress("lint --vacuous")
        .exits(0)
        .says("1 test not tried");
    project
        .write("d/t.sh", "# EXIT: 0\ntouch ran\n")
        .write("g/u.in", "echo a");
    project.write(
        "l/u.test",
        "# RUN: sh -c 'echo a' | FileCheck %s --allow-empty\n# CHECK-NOT: b\n",
    );
    let ran = changes_nothing(&project, "lint --vacuous");
    ran.exits(1)
        .says("d/t.sh:1:")
        .says("g/u.in:1:")
        .says("l/u.test:1:")
        .says("3 findings");
}
