//! A directive counts in every kind of comment, and in no string.

use super::suite;
use crate::support::check_in;

/// Every test prints `a` and `b`.
const KEYS: &str = "include: '*.t', run: 'test -f %s && printf \"a\\nb\\n\"', comment: REM";

#[test]
fn directives_are_read_wherever_a_comment_stands() {
    let forms = [
        "/* EXPECT: a */\n/** EXPECT: X */",
        "(* EXPECT: a *) (* EXPECT: X *)",
        "/*\n * EXPECT: a\n * EXPECT: X\n */",
        "(* EXPECT: a\n   EXPECT: X *)",
        "f(); // EXPECT: a\ng('x'); /* EXPECT: X */",
        "(f x); EXPECT: a\nit's # EXPECT: X",
        "#define A 1 // EXPECT: a\nREM EXPECT: X",
    ];
    for form in forms {
        check_in(
            &suite(KEYS),
            "",
            &[
                (
                    "right.t",
                    &form.replace('X', "b").replace("EbPECT", "EXPECT"),
                    "pass",
                ),
                ("wrong.t", form, "fail"),
            ],
        );
    }
}

#[test]
fn text_that_only_looks_like_a_directive_is_left_alone() {
    let others = [
        "puts(\"// EXPECT: c\");",
        "grep -q '^# EXPECT: c' file",
        "// off: // EXPECT: c",
        "ls tests/*\nEXPECT: c\nls */",
        "(* 2 x)\nEXPECT: c",
        "REMARK EXPECT: c",
        "// expect: c",
    ];
    for other in others {
        check_in(
            &suite(KEYS),
            "",
            &[(
                "a.t",
                &format!("// EXPECT: a\n// EXPECT: b\n{other}"),
                "pass",
            )],
        );
    }
}

#[test]
fn a_misspelt_directive_in_a_compiled_test_is_an_error() {
    check_in(
        &suite(KEYS),
        "",
        &[
            ("a.t", "// EXEPCT: a", "error"),
            ("b.t", "/* EXPECT a */", "error"),
        ],
    );
}

#[test]
fn a_solvers_test_may_have_a_golden_file() {
    let project = suite("format: directives, include: '*.sh', binary: sh, golden: '%s.out'");
    project
        .write("a.sh.out", "  a\n")
        .write("b.sh.out", "a\n")
        .write("c.sh.out", "unused\n");
    check_in(
        &project,
        "",
        &[
            ("a.sh", "echo '  a'", "pass"),
            ("b.sh", "echo b", "fail"),
            ("c.sh", "echo c # EXPECT: c", "pass"),
        ],
    );
    project
        .regress("lint")
        .exits(1)
        .says("c.sh:1: this line overrides c.sh.out");
}
