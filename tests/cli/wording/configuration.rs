//! A `levels.yaml` that is refused before any test runs.

use insta::assert_snapshot;

use super::transcript;
use crate::support::Project;

fn refusal(config: &str) -> String {
    transcript(Project::new(config).write("a.in", "").write("b.in", ""), "")
}

#[test]
fn a_mistake_is_shown_with_its_line_and_column() {
    assert_snapshot!(refusal("suites:\n  s:\n    inclde: a"), @"
    [stderr]
    error: levels.yaml:3:5: suites.s: unknown key `inclde`; did you mean `include`?
        3 |     inclde: a
    [exit 2]
    ");
    assert_snapshot!(refusal("suites:\n  s:\n    run: a\n    run: b"), @"
    [stderr]
    error: levels.yaml:4:5: suites.s: the key `run` is repeated; keep one
        4 |     run: b
    [exit 2]
    ");
    assert_snapshot!(refusal("suites:\n  s: { run: a }\n  s: { run: b }"), @"
    [stderr]
    error: levels.yaml:3:3: suites: the key `s` is repeated; keep one
        3 |   s: { run: b }
    [exit 2]
    ");
    assert_snapshot!(refusal("timeout:\u{a0}1s\nlevel: 1"), @"
    [stderr]
    error: levels.yaml:2:6: mapping values are not allowed in this context
        2 | level: 1
    a colon is followed by a no-break space; replace it with an ordinary space
    [exit 2]
    ");
    assert_snapshot!(refusal("timeout: soon"), @"
    [stderr]
    error: levels.yaml:1:10: timeout: `soon` is not a valid duration; write it like `0.5s` or `10m`
        1 | timeout: soon
    [exit 2]
    ");
    assert_snapshot!(refusal("suites:\n  s:\n    format: lti"), @"
    [stderr]
    error: levels.yaml:3:13: suites.s.format: unknown value `lti`; did you mean `lit`?
        3 |     format: lti
    [exit 2]
    ");
    assert_snapshot!(refusal("suites:\n  s:\n    include: '[a'"), @"
    [stderr]
    error: levels.yaml:3:14: suites.s.include: error parsing glob '[a': unclosed character class; missing ']'
        3 |     include: '[a'
    [exit 2]
    ");
    assert_snapshot!(refusal("suites:\n  s:\n    golden: %s.out"), @"
    [stderr]
    error: levels.yaml:3:13: found character that cannot start any token, while scanning for the next token
        3 |     golden: %s.out
    put quotes around a value that starts with this character
    [exit 2]
    ");
    assert_snapshot!(refusal("suites:\n\ts: {}"), @r"
    [stderr]
    error: levels.yaml:2:1: found character that cannot start any token, while scanning for the next token
        2 | \ts: {}
    indent YAML with spaces, not tabs
    [exit 2]
    ");
}

#[test]
fn a_suite_is_incomplete_or_at_odds_with_itself() {
    assert_snapshot!(refusal("suites: { s: { preset: cvc6 } }"), @"
    [stderr]
    error: levels.yaml:1: there is no preset `cvc6`; did you mean `cvc4`?
        1 | suites: { s: { preset: cvc6 } }
    [exit 2]
    ");
    assert_snapshot!(refusal("suites: { s: { include: a } }"), @"
    [stderr]
    error: levels.yaml:1: suite `s` does not say how to run its tests; give it a `run` command, a `format` or a `preset` (smtlib, cvc4, cvc5, lit, llvm, csharp, lox, dejagnu, go, rustc, z3, yices)
        1 | suites: { s: { include: a } }
    [exit 2]
    ");
    assert_snapshot!(refusal("suites: { s: { run: a } }"), @r#"
    [stderr]
    error: suite `s` does not say which files are tests; add `include`, such as ["**/*.c"]
    [exit 2]
    "#);
    assert_snapshot!(refusal("suites: { s: { preset: lit, root: absent } }"), @"
    [stderr]
    error: suite `s`: its `root`, [PROJECT]/absent, is not a folder; correct `root` in levels.yaml
    [exit 2]
    ");
    assert_snapshot!(refusal("suites: { s: { preset: lit, golden: a } }"), @"
    [stderr]
    error: levels.yaml:1: the lit format does not use `golden`; remove it
        1 | suites: { s: { preset: lit, golden: a } }
    [exit 2]
    ");
    assert_snapshot!(refusal("suites: { s: { preset: lit, overrides: [{ level: 1 }] } }"), @"
    [stderr]
    error: levels.yaml: suite `s`: override 1 needs a `match` to say which tests it applies to
    [exit 2]
    ");
    assert_snapshot!(refusal("# nothing yet"), @"
    [stderr]
    error: levels.yaml: no suite is defined; add one under `suites:`, or delete the file and run `regress init`
    [exit 2]
    ");
}

#[test]
fn there_is_no_program_to_test() {
    assert_snapshot!(refusal("suites: { s: { include: a.in, format: directives } }"), @"
    [stderr]
    error: suite `s` has nothing to run; give it `binary`, or pass --binary
    [exit 2]
    ");
    assert_snapshot!(refusal("suites: { s: { include: a.in, preset: lox } }"), @"
    [stderr]
    error: suite `s` has nothing to run; give it `binary`, or pass --binary
    [exit 2]
    ");
    assert_snapshot!(refusal("suites: { s: { include: a.in, format: expects } }"), @"
    [stderr]
    error: suite `s` has nothing to run; give it a `compile` command
    [exit 2]
    ");
    assert_snapshot!(refusal("suites: { s: { include: a.in, format: golden } }"), @"
    [stderr]
    error: suite `s` has nothing to run; give it a `run` command
    [exit 2]
    ");
    assert_snapshot!(refusal("suites: { s: { include: a.in, run: no-such-program %s } }"), @"
    [stderr]
    error: suite `s`: `no-such-program` is not on PATH
    build or install it, name it with --binary, or mark the suite `optional: true`
    [exit 2]
    ");
    assert_snapshot!(refusal("suites: { s: { include: a.in, run: ./absent %s } }"), @"
    [stderr]
    error: suite `s`: `[PROJECT]/absent` does not exist
    build or install it, name it with --binary, or mark the suite `optional: true`
    [exit 2]
    ");
    assert_snapshot!(refusal("suites: { s: { include: a.in, format: directives, binary: ./b.in } }"), @"
    [stderr]
    error: suite `s`: `[PROJECT]/b.in` is not an executable file
    build or install it, name it with --binary, or mark the suite `optional: true`
    [exit 2]
    ");
}

#[test]
fn one_binary_is_given_for_two_suites() {
    let project = Project::new(
        "suites: { a: { include: a.in, run: cat %s }, b: { include: b.in, run: cat %s } }",
    );
    project.write("a.in", "");
    project.write("b.in", "");
    assert_snapshot!(transcript(&project, "--binary sh"), @"
    [stderr]
    error: --binary applies to one suite, but the selected tests are in 2 suites; choose one with --suite
    [exit 2]
    ");
}
