//! The presets for other projects' conventions, with those projects' programs.

use crate::support::{Project, check_in};

pub fn dejagnu_directives_are_judged_with_gcc() {
    let undeclared = |comment: &str| format!("int f(void) {{ return x; }} /* {comment} */\n");
    let redefined = |comment: &str| {
        format!("int a = 1; /* {comment} */\nint a = 2; /* {{ dg-error \"redefinition\" }} */\n")
    };
    let returns = |value| format!("/* {{ dg-do run }} */\nint main(void) {{ return {value}; }}\n");
    check_in(
        &Project::new(""),
        "--preset dejagnu --binary gcc",
        &[
            (
                "error.c",
                &undeclared(r#"{ dg-error "'x' undeclared \\(first" }"#),
                "pass",
            ),
            (
                "braces.c",
                &undeclared(r"{ dg-error {undeclared \(first} }"),
                "pass",
            ),
            (
                "column.c",
                &undeclared(r#"{ dg-error "22:undeclared" }"#),
                "pass",
            ),
            (
                "wrong-column.c",
                &undeclared(r#"{ dg-error "21:undeclared" }"#),
                "fail",
            ),
            (
                "wrong-text.c",
                &undeclared(r#"{ dg-error "unused" }"#),
                "fail",
            ),
            (
                "wrong-kind.c",
                &undeclared(r#"{ dg-warning "undeclared" }"#),
                "fail",
            ),
            ("unexpected.c", &undeclared(""), "fail"),
            (
                "above.c",
                &undeclared("\n{ dg-error \"undeclared\" \"\" { target *-*-* } .-1 }"),
                "pass",
            ),
            (
                "wrong-line.c",
                &undeclared("\n{ dg-error \"undeclared\" }"),
                "fail",
            ),
            ("note-left.c", &redefined(""), "pass"),
            (
                "note.c",
                &redefined(r#"{ dg-message "note: previous definition" }"#),
                "pass",
            ),
            (
                "wrong-note.c",
                &redefined(r#"{ dg-message "note: declared here" }"#),
                "fail",
            ),
            ("bogus.c", &redefined(r#"{ dg-bogus "previous" }"#), "fail"),
            (
                "not-bogus.c",
                &redefined(r#"{ dg-bogus "unused" }"#),
                "pass",
            ),
            (
                "default-options.c",
                "long long a; /* { dg-error \"long long\" } */\n",
                "pass",
            ),
            (
                "options.c",
                "/* { dg-options \"-Wlong-long\" } */\nlong long a; /* { dg-warning \"long long\" } */\n",
                "pass",
            ),
            (
                "last-options.c",
                "/* { dg-options \"-Wlong-long\" } */\n/* { dg-options \"\" } */\nlong long a;\n",
                "pass",
            ),
            (
                "no-line.c",
                "/* { dg-options \"-fno-such\" } */\n/* { dg-error \"unrecognized\" \"\" { target *-*-* } 0 } */\n",
                "pass",
            ),
            (
                "not-this-line.c",
                "/* { dg-options \"-fno-such\" } */\n/* { dg-error \"unrecognized\" } */\n",
                "fail",
            ),
            ("runs.c", &returns(0), "pass"),
            ("exits.c", &returns(1), "fail"),
        ],
    );
}

pub fn dejagnu_directives_that_are_not_covered_are_refused() {
    check_in(
        &Project::new(""),
        "--preset dejagnu",
        &[
            (
                "final.c",
                "int a; /* { dg-final { scan-assembler \"a\" } } */\n",
                "error",
            ),
            (
                "target.c",
                "int a; /* { dg-do compile { target lp64 } } */\n",
                "error",
            ),
            (
                "xfail.c",
                "int a; /* { dg-error \"a\" \"\" { xfail *-*-* } } */\n",
                "error",
            ),
            ("cramped.c", "int a; /* {dg-do run} */\n", "error"),
        ],
    )
    .says("does not cover `dg-final`")
    .says("the selector `target lp64` of `dg-do`")
    .says("the selector `xfail *-*-*` of `dg-error`")
    .says("DejaGnu overlooks this `dg-do`");
}

pub fn go_comments_are_judged_with_go() {
    let undefined =
        |comment: &str| format!("// errorcheck\n\npackage p\n\nvar _, _ = a, b {comment}\n");
    let prints = "// run\n\npackage main\n\n// compile\nfunc main() { println(7) }\n";
    let project = Project::new("");
    project
        .write("prints.out", "7\n")
        .write("misprints.out", "8\n");
    check_in(
        &project,
        "--preset go",
        &[
            ("both.go", &undefined(r#"// ERROR "undefined: a" "undefined: b""#), "pass"),
            ("one.go", &undefined(r#"// ERROR "undefined: a""#), "fail"),
            ("wrong-line.go", &undefined("\n// ERROR \"undefined\""), "fail"),
            ("no-quotes.go", &undefined("// ERROR undefined"), "error"),
            ("imports.go", "// errorcheck\n\npackage p\n\nimport \"errors\"\n\nvar _ = errors.New() // ERROR \"not enough.*\\n.*have\"\n", "pass"),
            ("accepted.go", "// errorcheck\n\npackage p\n", "fail"),
            ("remarks.go", "// errorcheck -0 -m\n\npackage p\n\nfunc f() {} // ERROR \"can inline f\"\n", "pass"),
            ("prints.go", prints, "pass"),
            ("misprints.go", prints, "fail"),
            ("folder.go", "// rundir\n\npackage p\n", "error"),
        ],
    )
    .says("does not cover the action `rundir`");
}

pub fn rustc_annotations_and_stderr_files_are_judged() {
    let test =
        |comment: &str| format!("fn main() {{\n    compile_error!(\"stop\"); {comment}\n}}\n");
    let project = Project::new("");
    for stem in [
        "same-line",
        "above",
        "wrong-line",
        "wrong-kind",
        "unannotated",
    ] {
        let stderr = format!(
            "error: stop\n  --> $DIR/{stem}.rs:2:5\n   |\nLL |     compile_error!(\"stop\");{blank}\n   |     {}\n\nerror: aborting due to 1 previous error\n\n",
            "^".repeat(22),
            blank = if matches!(stem, "same-line" | "wrong-kind") {
                ""
            } else {
                " "
            },
        );
        project.write(format!("{stem}.stderr"), stderr);
    }
    check_in(
        &project,
        "--preset rustc",
        &[
            ("same-line.rs", &test("//~ ERROR stop"), "pass"),
            ("above.rs", &test("\n//~^ ERROR stop"), "pass"),
            ("wrong-line.rs", &test("\n//~ ERROR stop"), "fail"),
            ("wrong-kind.rs", &test("//~ WARN stop"), "fail"),
            ("unannotated.rs", &test(""), "fail"),
            ("no-stderr-file.rs", &test("//~ ERROR stop"), "fail"),
            ("accepted.rs", "fn main() {}\n", "fail"),
            (
                "checks.rs",
                "//@ check-pass\n//@ edition: 2021\nasync fn f() {}\nfn main() {}\n",
                "pass",
            ),
            (
                "runs.rs",
                "//@ run-pass\nfn main() { eprintln!(\"free\") }\n",
                "pass",
            ),
            (
                "panics.rs",
                "//@ run-pass\nfn main() { panic!() }\n",
                "fail",
            ),
            ("revisions.rs", "//@ revisions: a b\n", "error"),
        ],
    )
    .says("does not cover `revisions`");
}

pub fn z3_layout_is_judged_with_z3() {
    let project = Project::new("");
    project
        .write("right.expected.out", "sat\n")
        .write("wrong.expected.out", "unsat\n");
    let cases = ["right.smt2", "wrong.smt2", "no-file.smt2"]
        .into_iter()
        .zip(["pass", "fail", "fail"]);
    let cases: Vec<_> = cases
        .map(|(name, status)| (name, "(check-sat)\n", status))
        .collect();
    check_in(&project, "--preset z3", &cases);
}
