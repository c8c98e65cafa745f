//! Every way to state an expectation notices every way to break the program.

use super::suite;

#[path = "../breakages.rs"]
mod breakages;

const SAYS_HI: &str = "echo hi";
const COMPLAINS: &str = "echo \"$0:1: error: bad\" >&2; exit 1";
const MESSAGES: &str = r"rules: [{ pattern: '# error (.*)', message: { text: $1 }, exit: nonzero }], messages: { patterns: ['^\S+:(?<line>\d+): error: (?<text>.*)'] }";

/// The keys of a suite, its test, and its other files.
fn setups() -> Vec<(String, String, Vec<(&'static str, &'static str)>)> {
    let setup =
        |keys: &str, test: &[&str], files: &[_]| (keys.to_owned(), test.join("\n"), files.to_vec());
    let rule = "rules: [{ pattern: '#> (.*)', stdout: $1 }]";
    let golden = [("a.t.out", "hi\n")];
    vec![
        setup(
            "format: directives, binary: ./tool",
            &["# EXPECT: hi", SAYS_HI],
            &[],
        ),
        setup(
            "format: directives, binary: ./tool",
            &["# EXPECT-ERROR: a.t:1: error: bad\n# EXIT: 1", COMPLAINS],
            &[],
        ),
        setup(
            "format: directives, binary: ./tool",
            &[SAYS_HI],
            &[("a.t.expect", "# EXPECT: hi")],
        ),
        setup(
            "format: directives, binary: ./tool, golden: '%s.out'",
            &[SAYS_HI],
            &golden,
        ),
        setup("run: ./tool %s, golden: '%s.out'", &[SAYS_HI], &golden),
        setup(
            "run: ./tool %s | sort, golden: '%s.out', exit: [0, 1]",
            &[SAYS_HI],
            &golden,
        ),
        setup(
            "run: './tool %s $NOTHING | sort', golden: '%s.out', exit: [0, 1]",
            &[SAYS_HI],
            &golden,
        ),
        setup(
            "run: ./tool %s, exit: nonzero, golden-stderr: '%s.err'",
            &["echo no >&2; exit 1"],
            &[("a.t.err", "no\n")],
        ),
        setup(
            "compile: cp %s %t, run: ./tool %t",
            &["# EXPECT: hi", SAYS_HI],
            &[],
        ),
        setup(
            "compile: ./tool %s > %t, checks: [{ run: cat %t }]",
            &["# CHECK: hi", SAYS_HI],
            &[],
        ),
        setup(
            "format: expects, compile: ./tool %s",
            &["# // <Expects Status=Error>bad</Expects>", COMPLAINS],
            &[],
        ),
        setup(
            "format: expects, compile: ./tool %s",
            &["# // <Expects Status=Warning>odd</Expects>", "echo odd"],
            &[],
        ),
        setup(
            "preset: lit, path: [.]",
            &["# RUN: tool %s | FileCheck %s\n# CHECK: hi", SAYS_HI],
            &[],
        ),
        setup(
            "preset: lit, path: [.]",
            &[
                "# RUN: tool %s $NOTHING | FileCheck %s\n# CHECK: hi",
                SAYS_HI,
            ],
            &[],
        ),
        setup(&format!("run: ./tool %s, {rule}"), &["#> hi", SAYS_HI], &[]),
        setup(
            &format!("run: ./tool %s, {MESSAGES}"),
            &[&format!("{COMPLAINS} # error bad")],
            &[],
        ),
    ]
}

#[test]
fn no_format_passes_a_broken_program() {
    for (keys, test, files) in setups() {
        let project = suite(&format!("include: '*.t', {keys}"));
        files
            .iter()
            .fold(project.write("a.t", &test), |project, (name, text)| {
                project.write(name, text)
            });
        let with_tool = |script: &str| {
            project
                .script("tool", &format!("set -- sh \"$@\"\n{script}"))
                .regress("")
        };
        with_tool(breakages::WORKS).exits(0);
        for (how, script) in breakages::BREAKAGES {
            let ran = with_tool(script);
            assert_eq!(
                ran.code,
                Some(1),
                "the program {how}, under {keys}:\n{}",
                ran.stdout
            );
        }
        std::fs::remove_file(project.path("tool")).unwrap();
        assert_ne!(project.regress("").code, Some(0), "{keys}");
    }
}
