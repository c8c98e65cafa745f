//! Past a limit comes an error that names it. Below it, large inputs fit under the same caps, which
//! quadratic work would not.

use std::fs::File;
use std::process::Command;

use itertools::Itertools;

use crate::support::{Project, REGRESS, Ran};

const CONFIG: &str = "optional: true
suites:
  directives: { preset: cvc5, binary: 'true', include: '*.smt2' }
  lit: { preset: lit }
  expects: { format: expects, include: '*.cs', compile: cat %s }
";

/// With 2 GiB of memory and a minute of processor time, of which each case needs a few seconds at most.
fn capped(files: &[(&str, &str)], args: &str) -> Ran {
    let project = Project::new(CONFIG);
    for (name, text) in files {
        project.write(name, text);
    }
    capped_in(&project, args)
}

fn capped_in(project: &Project, args: &str) -> Ran {
    let script = format!("ulimit -d 2097152; ulimit -t 60; exec \"$0\" {args}");
    Ran::of(
        Command::new("sh")
            .args(["-c", &script, REGRESS])
            .current_dir(project.path("")),
    )
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).join("\n") + "\n"
}

#[test]
fn a_test_past_a_limit_is_an_error_that_names_it() {
    let doubling = |count| {
        format!("DEFINE: %{{a0}} = {}\n", "x".repeat(1024))
            + &numbered(count, |n| {
                format!("DEFINE: %{{a{n}}} = %{{a{0}}}%{{a{0}}}", n - 1)
            })
    };
    let tag = |body: &str| format!("// <Expects Status=Success>{body}</Expects>\n");
    let table = [
        (
            "a.test",
            format!("RUN: {}", "$(".repeat(100_000)),
            "nested deeper than the limit of 100",
        ),
        (
            "a.test",
            format!("REQUIRES: {}a\nRUN: true", "(!".repeat(100_000)),
            "nested deeper than the limit of 100",
        ),
        (
            "a.test",
            format!("RUN: {}", "%if a %{".repeat(100_000)),
            "nested deeper than the limit of 100",
        ),
        (
            "a.test",
            doubling(60) + "RUN: %{a60}",
            "limit of 1048576 bytes",
        ),
        (
            "a.test",
            doubling(9) + &"RUN: %{a9}\n".repeat(100_000),
            "more than the limit of 8.0 MiB",
        ),
        (
            "a.test",
            numbered(100_000, |n| format!("DEFINE: %{{a{n}}} = 1")) + "RUN: true",
            "more names than the limit of 1000",
        ),
        (
            "a.smt2",
            format!(
                "; EXIT: 0\n; SCRUBBER: {}\n{}",
                "x".repeat(500_000),
                "; COMMAND-LINE:\n".repeat(100_000)
            ),
            "more than the limit of 8.0 MiB",
        ),
        ("a.cs", tag(&"a".repeat(100_000)), "pattern size limit"),
        (
            "a.cs",
            tag(r"^(a|aa)+\1(?=c)") + &"a".repeat(100),
            "matching limit",
        ),
    ];
    for (name, text, limit) in table {
        capped(&[(name, &text)], "")
            .exits(1)
            .says("ERROR")
            .says(limit);
    }
}

#[test]
fn a_file_past_the_size_limit_is_not_read() {
    let project = Project::new(CONFIG);
    File::create(project.path("a.smt2"))
        .unwrap()
        .set_len(8 << 30)
        .unwrap();
    capped_in(&project, "").exits(1).says("file size limit");
}

#[test]
fn a_configuration_or_list_past_a_limit_stops_the_run() {
    let aliases = "a0: &a0 [x, x]\n".to_owned()
        + &numbered(60, |n| format!("a{n}: &a{n} [*a{0}, *a{0}]", n - 1));
    capped(&[("levels.yaml", &aliases)], "")
        .exits(2)
        .says("aliases expand past the limit");
    capped(&[("levels.yaml", &"[".repeat(1_000_000))], "")
        .exits(2)
        .says("limit of 100");
    let doubling = "V = a\n".to_owned() + &"V = $(V) $(V)\n".repeat(60) + "REG0_TESTS = $(V)";
    capped(&[("Makefile.tests", &doubling)], "")
        .exits(2)
        .says("expand past the limit");
}

#[test]
fn brackets_in_strings_and_comments_are_no_nesting() {
    let variables = numbered(200, |n| format!("  A{n}: '[' # {{"));
    let config = format!("{CONFIG}env:\n{variables}");
    capped(&[("levels.yaml", &config), ("a.test", "RUN: true")], "").exits(0);
}

#[test]
fn large_tests_are_planned_in_linear_time() {
    let table = [
        (
            "a.smt2",
            "; COMMAND-LINE: -q\n; EXPECT: (a)\n; DISABLE-TESTER: proof\n; DISABLE-TESTER: dump\n"
                .repeat(20_000),
        ),
        ("a.test", "RUN: true\n".repeat(50_000)),
        (
            "a.test",
            format!("RUN: echo \\\n{}RUN: end", "RUN: a \\\n".repeat(100_000)),
        ),
        (
            "a.cs",
            format!("{}{}", "//a".repeat(200_000), " ".repeat(200_000)),
        ),
    ];
    for (name, text) in table {
        capped(&[(name, &text)], &format!("explain {name}"))
            .exits(0)
            .says("run 1");
    }
}

#[test]
fn large_lists_are_read_in_linear_time() {
    let appended = numbered(50_000, |n| format!("V += gone/{n}.smt2")) + "REG0_TESTS = $(V)";
    let one_line = format!(
        "set(regress_0_tests {})",
        numbered(50_000, |n| format!("gone/{n}.smt2")).replace('\n', " ")
    );
    for list in [
        ("Makefile.tests", &*appended),
        ("CMakeLists.txt", &*one_line),
    ] {
        assert_eq!(
            capped(&[list], "list").exits(0).stdout.lines().count(),
            50_000
        );
    }
}

#[test]
fn bash_gets_a_line_that_no_argument_could_hold() {
    capped(
        &[("a.test", &format!("RUN: (: {})", "x".repeat(200_000)))],
        "",
    )
    .exits(0);
}
