use super::{LIT_SUITE, check_in};
use crate::support::{Project, SH_SUITE};

/// Adds each line to a test that passes, and gives the status that all must then have.
#[track_caller]
fn each_gives(
    status: &str,
    config: &str,
    (suffix, passing): (&str, &str),
    lines: &[&str],
) -> Project {
    let files: Vec<_> = (lines.iter().enumerate())
        .map(|(at, line)| (format!("{at}.{suffix}"), format!("{passing}\n{line}\n")))
        .collect();
    let cases: Vec<_> = files
        .iter()
        .map(|(name, text)| (&**name, &**text, status))
        .collect();
    let project = Project::new(config);
    check_in(&project, "", &cases);
    project
}

const DIRECTIVES: (&str, &str) = ("sh", "# EXIT: 0\nexit");
const LIT: (&str, &str) = ("test", "; RUN: echo a | FileCheck %s\n; CHECK: a");
const EXPECTS_SUITE: &str =
    "suites:\n  s: { format: expects, include: '*.cs', compile: 'true %s' }";

#[test]
fn a_misspelt_directive_is_an_error_with_the_likely_spelling() {
    let project = each_gives(
        "error",
        SH_SUITE,
        DIRECTIVES,
        &[
            "; EXEPCT: sat",
            "; EXPECT sat",
            "; ERROR-EXPECT: no",
            "; COMMAND: --incremental",
            "; expect: sat",
            "; EXPECT : sat",
            "; EXPECTED: sat",
            "; EXPECT_ERROR: no",
            "; COMMAND LINE: -q",
            "; EXIT 1",
            "; REQUIRE: poly",
            "; SCRUBER: cat",
            "; DISABLE-TESTERS: dump",
        ],
    );
    project
        .run("0.sh")
        .exits(1)
        .says("0.sh:3")
        .says("did you mean `EXPECT:`?");
    project.run("2.sh").says("did you mean `EXPECT-ERROR:`?");
    project.run("--typos warn").exits(0).says("13");
}

#[test]
fn prose_is_left_alone() {
    each_gives(
        "pass",
        SH_SUITE,
        DIRECTIVES,
        &[
            "; requires no options",
            "; timeout: 5.0",
            "; NOTE: slow",
            "; we expect: sat",
            "; expected result is sat",
            "; ERROR: it once crashed",
            "; EDIT: fixed",
            "; TODO: more",
            "; exit when done",
            "; Requires: a lot of time",
            ";(exit)",
            "; ; EXPECT: switched off",
            "; EXIT",
        ],
    );
}

#[test]
fn misspelt_checks_and_keywords_are_errors() {
    let lines = [
        "; CHECK-NEXT foo",
        "; CHECK-NXET: foo",
        "; RUN cat %s",
        "; URN: cat %s",
        "; REQUIRE: x86",
        "; XFAIL *",
    ];
    each_gives("error", LIT_SUITE, LIT, &lines);
    each_gives("pass", &format!("typos: warn\n{LIT_SUITE}"), LIT, &lines);
}

#[test]
fn unused_prefixes_and_prose_in_lit_tests_are_left_alone() {
    each_gives(
        "pass",
        LIT_SUITE,
        LIT,
        &[
            "; OTHER-NEXT: foo",
            "; Check that it runs",
            "; run this by hand",
            "; RUNX: cat %s",
            "; XUN: cat %s",
            "; UN: cat %s",
            "; RUN-: cat %s",
            "// Unsupported: -O0",
            "; HCHECK: another prefix",
            "; requires care.",
        ],
    );
}

#[test]
fn broken_tags_are_errors_and_other_tags_are_prose() {
    each_gives(
        "error",
        EXPECTS_SUITE,
        ("cs", ""),
        &[
            "// <Expects Status=Error>CS1",
            "// <Expects Status=Eror>CS1</Expects>",
            "// <Expect Status=Error>CS1</Expect>",
            "// <Expects Staus=Error>CS1</Expects>",
            "// <Expects>CS1</Expects>",
            "// <Options>-a",
        ],
    );
    each_gives(
        "pass",
        EXPECTS_SUITE,
        ("cs", ""),
        &[
            "/// <summary>Adds</summary>",
            "/// <exception cref=\"E\">",
            "// <Title>",
            "// a < b",
        ],
    );
}
