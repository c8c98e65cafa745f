//! The files beside a test, white space, and the keys that mark or limit tests.

use super::{check, listed};
use crate::earned::suite;
use crate::support::{Project, check_in};

#[test]
fn input_arguments_and_both_streams_come_from_files() {
    let project = suite(
        "include: '*', run: 'mkdir -p %T; sh %{path}', stdin: '%{stem}.in', args-file: '%s.args', golden: '%s.out', golden-stderr: '%s.err'",
    );
    project
        .write("a.in", "text\n")
        .write("a.sh.args", "'x y'\r\nz\r\n");
    project
        .write("a.sh.out", "text\n")
        .write("a.sh.err", "x y 2\n");
    let cases = [
        ("a.sh", "cat; echo $1 $# >&2", "pass"),
        ("b.sh", "cat; echo warning >&2", "fail"),
    ];
    check_in(&project, "", &cases).says("b.sh.err is missing");
    project
        .write("a.sh", "false")
        .regress("a.sh")
        .says("sh a.sh 'x y' z; }; } < a.in");
}

#[test]
fn white_space_counts_as_the_suite_says() {
    let outputs = [" a  b\\n", "a  b\\n\\n", "   a b  \\n", "ab", "a c\\n"];
    for (whitespace, statuses) in [
        ("exact", "+----"),
        ("trim", "++---"),
        ("collapse", "+-+--"),
        ("ignore", "+-++-"),
    ] {
        for (output, status) in outputs.iter().zip(statuses.chars()) {
            let project = suite(&format!(
                "include: '*.sh', run: sh %s, golden: '%s.out', whitespace: {whitespace}"
            ));
            let (prints, status) = (
                format!("printf '{output}'"),
                if status == '+' { "pass" } else { "fail" },
            );
            let with_directive = format!("# EXPECT:  a  b\n{prints}");
            check_in(
                project.write("a.sh.out", " a  b\n"),
                "",
                &[("a.sh", &prints, status), ("b.sh", &with_directive, status)],
            );
        }
    }
}

#[test]
fn a_list_of_exit_statuses_takes_each_of_them() {
    let config = "suites: { s: { include: '*.sh', run: sh %s, exit: [0, 105] } }";
    check(
        config,
        &[
            ("a.sh", "true", "pass"),
            ("b.sh", "exit 105", "pass"),
            ("c.sh", "false", "fail"),
        ],
    )
    .says("exit with one of 0, 105");
}

#[test]
fn xfail_marks_tests_without_editing_them() {
    let config = "suites: { s: { include: '*.sh', run: sh %s, overrides: [{ match: 'x*', xfail: bug 7 }] } }";
    let ran = check(
        config,
        &[
            ("a.sh", "false", "fail"),
            ("x1.sh", "false", "xfail"),
            ("x2.sh", "true", "xpass"),
        ],
    );
    assert_eq!(
        ran.says("`xfail` from levels.yaml").result("x1.sh")["reason"],
        "bug 7"
    );
}

#[test]
fn parallel_limits_its_own_tests_and_no_others() {
    let project =
        suite("include: '*.sh', run: sh %s, overrides: [{ match: 'alone*', parallel: 1 }]");
    for number in 0..6 {
        project.write(
            format!("alone{number}.sh"),
            "mkdir lock && sleep 0.02 && rmdir lock",
        );
    }
    // These two end only if they run at the same time.
    let meeting = "echo >>met; until [ $(wc -l <met) = 2 ]; do sleep 0.01; done";
    project
        .write("free1.sh", meeting)
        .write("free2.sh", meeting);
    project.regress("-j4 --timeout 60").exits(0).says("8 pass");
}

#[test]
fn a_plain_list_may_give_arguments() {
    let project = Project::new("suites: { s: { list: tests.txt, run: sh %s } }");
    project
        .write("tests.txt", "a.sh -x\na.sh 'y z'\nb c.sh\n")
        .write("a.sh", "[ \"$1\" = -x ]")
        .write("b c.sh", "true");
    assert_eq!(listed(&project, ""), "0:a.sh 0:b c.sh");
    let ran = project.run("");
    let runs = ran.result("a.sh")["runs"].as_array().unwrap().iter();
    let runs: Vec<_> = runs
        .map(|run| format!("{} {}", run["args"], run["status"]))
        .collect();
    assert_eq!(runs, [r#""-x" "pass""#, r#""'y z'" "fail""#]);
}
