//! A crash, or a program that never started, is not the failure that a test wants.

use super::suite;
use crate::support::check_in;

const REPORTS: [&str; 9] = [
    "==12==ERROR: AddressSanitizer: heap-use-after-free on address 0x60",
    "a.c:3:7: runtime error: signed integer overflow: 2147483647 + 1",
    "cc1: tree.c:12: fold: Assertion `x != 0' failed.",
    "terminate called after throwing an instance of 'std::bad_alloc'",
    "thread 'main' panicked at src/main.rs:2:5:",
    "thread 'main' (4711) panicked at src/main.rs:2:5:",
    "Unhandled Exception:",
    "Unhandled exception. System.NullReferenceException: x",
    "a.c:1:1: internal compiler error: in fold, at tree.c:12",
];
const DIAGNOSTICS: [&str; 4] = [
    "a.c:1:1: error: static assertion failed: \"no\"",
    "a.lox:3:7: runtime error: undefined variable",
    "error: unhandled exception type in catch clause",
    "Assertion failed at line 3 of the program",
];

#[test]
fn a_report_of_a_crash_satisfies_no_loose_exit_rule() {
    for exit in ["nonzero", "[1, 2]", "1"] {
        let project = suite(&format!("include: '*.txt', run: ./cc %s, exit: {exit}"));
        project.script("cc", "cat $1 >&2; exit 1");
        let lines = REPORTS
            .iter()
            .map(|line| (line, "fail"))
            .chain(DIAGNOSTICS.iter().map(|line| (line, "pass")));
        let names: Vec<_> = (0..REPORTS.len() + DIAGNOSTICS.len())
            .map(|at| format!("{at}.txt"))
            .collect();
        let cases: Vec<_> = names
            .iter()
            .zip(lines)
            .map(|(name, (line, status))| (&**name, *line, status))
            .collect();
        check_in(&project, "", &cases).says("it crashed: ==12==ERROR");
    }
}

#[test]
fn a_test_may_expect_that_very_status_or_text() {
    let project = suite(
        "include: '*.sh', run: sh %s, exit: nonzero, overrides: [{ match: listed.sh, exit: [1, 134] }]",
    );
    let panic = "echo \"thread 'main' panicked at a.rs\" >&2";
    check_in(
        &project,
        "",
        &[
            (
                "status.sh",
                &format!("# EXIT: 101\n{panic}; exit 101"),
                "pass",
            ),
            (
                "text.sh",
                &format!("# EXPECT-ERROR: thread 'main' panicked at a.rs\n{panic}; exit 101"),
                "pass",
            ),
            ("neither.sh", &format!("{panic}; exit 101"), "fail"),
            ("listed.sh", "exit 134", "pass"),
            ("unlisted.sh", "exit 134", "fail"),
        ],
    );
}

#[test]
fn what_goes_wrong_around_the_program_is_not_its_refusal() {
    let table = [
        ("sh %s < absent", "error"),
        ("sh %s > absent/file", "error"),
        ("cd absent && sh %s", "error"),
        ("cp absent %t && sh %s", "error"),
        ("cat absent | sh %s", "error"),
        ("absent %s; false", "error"),
        ("./crash %s | grep error", "fail"),
        ("! ./crash %s && false", "fail"),
        ("true && ! ./crash %s && false", "fail"),
        ("cp %s %t && sh -c false", "pass"),
        ("cat %s | sh -c false", "pass"),
        ("true && true && (sh -c false); exit 3", "pass"),
        ("test -e absent || sh -c false", "pass"),
    ];
    // `$EMPTY` sends the command to bash.
    for ((command, status), for_bash) in itertools::iproduct!(table, ["", " $EMPTY"]) {
        let project = suite(&format!(
            "include: '*.sh', run: '{command}{for_bash}', exit: nonzero"
        ));
        let ran = project
            .script("crash", "kill -SEGV $$")
            .write("a.sh", "true")
            .run("");
        // A program that is missing from the start stops the whole run.
        if ran.code != Some(2) {
            assert_eq!(
                ran.result("a.sh")["status"],
                status,
                "{command}{for_bash}\n{}",
                ran.stdout
            );
        }
    }
}

#[test]
fn an_optional_suite_does_not_skip_a_program_that_was_not_built() {
    let project = suite("include: '*.c', compile: cat %s, run: '%t', optional: true");
    check_in(&project, "", &[("a.c", "", "error")]);
}

#[test]
fn a_feature_probe_that_fails_is_an_error() {
    for probe in ["kill -SEGV $$", "echo no such option >&2; exit 2"] {
        let project =
            suite(r"preset: lit, binary: ./tool, feature-probe: { args: -v, present: '^\+(\w+)' }");
        check_in(
            project.script("tool", probe),
            "",
            &[("a.test", "REQUIRES: x\nRUN: false", "error")],
        );
    }
}
