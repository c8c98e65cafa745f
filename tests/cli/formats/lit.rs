use super::{LIT_SUITE, check, check_in};
use crate::support::Project;

#[test]
fn run_lines_run_in_order_until_one_fails() {
    check(
        LIT_SUITE,
        &[
            (
                "continued.test",
                "RUN: echo a \\\nRUN:   b | FileCheck %s\nCHECK: a b",
                "pass",
            ),
            ("unfinished.test", "RUN: echo a \\", "error"),
            ("first-fails.test", "RUN: false\nRUN: true", "fail"),
            ("no-folder.test", "RUN: cd absent/..", "fail"),
            ("pipefail.test", "RUN: false | cat", "fail"),
            ("ended.test", "RUN: true\nEND.\nRUN: false", "pass"),
            ("none.test", "CHECK: a", "error"),
            ("empty.test", "RUN:\nRUN: # later", "error"),
            (
                "scratch.test",
                "RUN: ls -A | count 0\nRUN: touch a && test -f %T/a",
                "pass",
            ),
            (
                "lasting.test",
                "RUN: mkdir d && cd d\nRUN: export A=1\nRUN: touch b && test -f %T/d/b && printenv A",
                "pass",
            ),
            (
                "by-bash.test",
                "RUN: mkdir d && pushd d\nRUN: A=1\nRUN: test $A$PWD = 1%T/d",
                "pass",
            ),
        ],
    );
}

#[test]
fn features_decide_skips_and_known_failures() {
    check(
        LIT_SUITE,
        &[
            (
                "met.test",
                "REQUIRES: linux, (arm || x86) && !windows\nREQUIRES: target={{x86.*}}\nRUN: true",
                "pass",
            ),
            ("unmet.test", "REQUIRES: linux, arm\nRUN: false", "skip"),
            ("part.test", "REQUIRES: {{x8}}\nRUN: false", "skip"),
            (
                "unsupported.test",
                "UNSUPPORTED: arm, linux\nRUN: false",
                "skip",
            ),
            ("xfail.test", "XFAIL: *\nRUN: false", "xfail"),
            ("xpass.test", "XFAIL: arm, x86\nRUN: true", "xpass"),
            ("elsewhere.test", "XFAIL: arm\nRUN: false", "fail"),
            ("malformed.test", "REQUIRES: linux x86\nRUN: true", "error"),
            (
                "if.test",
                "RUN: %if arm %{ false %} %else %{ %if x86 %{ true %} %else %{ false %} %}",
                "pass",
            ),
            ("if-unclosed.test", "RUN: %if x86 %{ true", "error"),
            ("if-leaves-nothing.test", "RUN: %if arm %{ false %}", "skip"),
        ],
    );
}

#[test]
fn definitions_and_standard_substitutions() {
    check(
        LIT_SUITE,
        &[
            (
                "define.test",
                "DEFINE: %{n} = 1\nDEFINE: %{is} = test %{n} \\\nDEFINE: =\nRUN: %{is} 1\nREDEFINE: %{n} = 2\nRUN: %{is} 2",
                "pass",
            ),
            (
                "shadow.test",
                "DEFINE: %{name} = own\nRUN: test %{name} = own",
                "pass",
            ),
            (
                "twice.test",
                "DEFINE: %{n} = 1\nDEFINE: %{n} = 2\nRUN: true",
                "error",
            ),
            ("undefined.test", "REDEFINE: %{n} = 1\nRUN: true", "error"),
            (
                "line.test",
                "\nRUN: test %(line),%(line+1),%(line-1) = 2,3,1",
                "pass",
            ),
            (
                "paths.test",
                "RUN: test %p%{pathsep}%basename_t = %S:paths.test && test %/s = /%:s",
                "pass",
            ),
            (
                "percent.test",
                "RUN: printf %%s%%%% a | grep -x 'a%%'",
                "pass",
            ),
        ],
    );
}

#[test]
fn built_in_tools_behave_alike_with_and_without_bash() {
    let lines = [
        ("echo a | count 1", "pass"),
        ("echo a | count 2", "fail"),
        ("echo a | FileCheck %s", "pass"),
        ("echo b | FileCheck %s", "fail"),
        ("echo b | not FileCheck %s", "pass"),
        ("not true", "fail"),
        ("not not env A=1 printenv A", "pass"),
        ("not sh -c 'kill -10 $$'", "fail"),
        ("not --crash sh -c 'kill -10 $$'", "pass"),
        ("not --crash false", "fail"),
        ("no-such-tool", "error"),
        ("not no-such-tool", "error"),
    ];
    for first in ["", "RUN: (true)\n"] {
        let files: Vec<_> = (lines.iter().enumerate())
            .map(|(at, (line, status))| {
                (
                    format!("{at}.test"),
                    format!("{first}RUN: {line}\nCHECK: a\n"),
                    *status,
                )
            })
            .collect();
        let cases: Vec<_> = files
            .iter()
            .map(|(name, text, status)| (&**name, &**text, *status))
            .collect();
        check(LIT_SUITE, &cases);
    }
}

#[test]
fn built_in_tools_can_be_turned_off() {
    let project = Project::new(
        "suites:\n  s: { preset: llvm, path: [bin], overrides: [{ match: 'own/*', builtins: false }] }",
    );
    project
        .script("bin/count", "exit 0")
        .write("Inputs/a.ll", "")
        .write("README.txt", "");
    let text = "RUN: echo a | count 5";
    check_in(
        &project,
        "",
        &[
            ("a.ll", text, "fail"),
            ("own/a.ll", text, "pass"),
            ("FileCheck/a.txt", text, "pass"),
        ],
    );
}

#[test]
fn under_lits_own_shell_a_dollar_is_plain_text() {
    let config =
        "suites:\n  s: { preset: lit, shell: lit, substitutions: { '%flags': \"a\\nb\\n\" } }";
    check(
        config,
        &[
            (
                "plain.test",
                "RUN: echo $HOME \"$a\" (b) {c,d} #e | grep -xF '$HOME $a (b) {c,d} #e'",
                "pass",
            ),
            ("env.test", "RUN: env A=1 -u HOME not printenv HOME", "pass"),
            (
                "line-ends.test",
                "RUN: echo %flags c | grep -x 'a b c'",
                "pass",
            ),
        ],
    );
}

#[test]
fn allowed_retries_do_not_fail_the_run() {
    let text = "ALLOW_RETRIES: 1\nRUN: test -f %S/tried || { touch %S/tried; false; }";
    check(LIT_SUITE, &[("a.test", text, "flaky")]).exits(0);
}

#[test]
fn the_wrapper_goes_before_the_programs_under_test_only() {
    let project = Project::new(LIT_SUITE);
    let text = "RUN: printenv WRAPPED | FileCheck %s\nRUN: env | not grep WRAPPED\nCHECK: yes";
    check_in(
        &project,
        "--wrapper 'env WRAPPED=yes'",
        &[("a.test", text, "pass")],
    );
}
