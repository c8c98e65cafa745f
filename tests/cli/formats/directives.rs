use super::{check, check_in, testers_of};
use crate::support::{Project, Ran, SH_SUITE};

#[test]
fn streams_are_compared_after_trimming() {
    check(
        SH_SUITE,
        &[
            (
                "anywhere.sh",
                "# EXPECT: a\necho a; echo b\n  ##EXPECT:   b  ",
                "pass",
            ),
            (
                "indented.sh",
                "# EXPECT: a\n# EXPECT: b\nprintf '\\n  a\\r\\n\\tb \\n\\n'",
                "pass",
            ),
            (
                "inner-blank.sh",
                "# EXPECT: a\n# EXPECT:\n# EXPECT: b\nprintf 'a\\n\\nb'",
                "pass",
            ),
            (
                "lost-blank.sh",
                "# EXPECT: a\n# EXPECT: b\nprintf 'a\\n\\nb'",
                "fail",
            ),
            (
                "trailing-blank.sh",
                "# EXPECT: a\n# EXPECT: b\nprintf 'a \\nb'",
                "fail",
            ),
            ("more.sh", "# EXPECT: a\necho a; echo b", "fail"),
            ("stderr.sh", "# EXPECT-ERROR: no\necho no >&2", "pass"),
            (
                "stray-stderr.sh",
                "# EXPECT: a\necho a; echo no >&2",
                "fail",
            ),
            ("stray-stdout.sh", "# EXIT: 0\necho a", "fail"),
            ("no-input.sh", "# EXPECT: 0\nwc -c", "pass"),
            ("nothing.sh", "true", "error"),
            ("only-blank.sh", "# EXPECT:\ntrue", "error"),
        ],
    )
    .exits(1)
    .says("this test expects nothing");
}

#[test]
fn every_comment_leader_counts() {
    let text = "echo 1; echo 2; echo 3; echo 4; echo 5; echo 7; exit\n;; EXPECT: 1\n% EXPECT: 2\n# EXPECT: 3\n\t// EXPECT: 4\n-- EXPECT: 5\nEXPECT: 6\nx ; EXPECT: 7\n";
    check(SH_SUITE, &[("a.sh", text, "pass")]).exits(0);
}

#[test]
fn a_signal_equals_no_exit_status() {
    check(
        SH_SUITE,
        &[
            ("code.sh", "# EXIT: 3\nexit 3", "pass"),
            ("other-code.sh", "# EXIT: 3\nexit 4", "fail"),
            ("zero-by-default.sh", "# EXPECT: a\necho a; exit 1", "fail"),
            ("signal.sh", "# EXIT: -10\nkill -10 $$", "pass"),
            ("signal-as-code.sh", "# EXIT: 138\nkill -10 $$", "fail"),
            ("code-as-signal.sh", "# EXIT: -10\nexit 138", "fail"),
            ("word.sh", "# EXIT: one\nexit 1", "error"),
        ],
    );
}

#[test]
fn each_command_line_is_a_run_with_unexpanded_words() {
    let project = Project::new(
        "suites:\n  s: { format: directives, include: '**/*.t', binary: ./show, args: first }",
    );
    project.script("show", r#"printf '[%s]' "$@" "${PWD##*/}""#);
    let ran = check_in(
        &project,
        "",
        &[
            (
                "in/words.t",
                "; COMMAND-LINE: 'a b' $HOME * %s #1 x\n; EXPECT: [first][a b][$HOME][*][%s][#1][x][words.t][in]",
                "pass",
            ),
            ("in/-dash.t", "; EXPECT: [first][./-dash.t][in]", "pass"),
            (
                "in/two.t",
                "; COMMAND-LINE:\n; COMMAND-LINE: b\n; EXPECT: [first][two.t][in]",
                "fail",
            ),
            ("in/quote.t", "; COMMAND-LINE: 'a\n; EXPECT: a", "error"),
        ],
    );
    assert_eq!(testers_of(&ran, "in/two.t"), "base base");
}

#[test]
fn scrubbers_filter_their_stream() {
    check(
        SH_SUITE,
        &[
            (
                "out.sh",
                "# SCRUBBER: sed 's/[0-9]/N/' | tr a b\n# EXPECT: bN\necho a1",
                "pass",
            ),
            (
                "err.sh",
                "# ERROR-SCRUBBER: grep -o bad\n# EXPECT-ERROR: bad\necho too bad >&2",
                "pass",
            ),
            (
                "plain.sh",
                "# SCRUBBER: grep -oF \"`a' $b\"\n# EXPECT: `a' $b\necho \"x \\`a' \\$b\"",
                "pass",
            ),
            (
                "escaped.sh",
                "# SCRUBBER: grep -oF \"\\`a\\$b\"\n# EXPECT: `a$b\necho 'x `a$b'",
                "pass",
            ),
            (
                "by-bash.sh",
                "# SCRUBBER: (read a; echo $a$a)\n# EXPECT: xx\necho x",
                "pass",
            ),
            (
                "finds-nothing.sh",
                "# SCRUBBER: grep x\n# EXIT: 0\necho a",
                "pass",
            ),
            (
                "missing.sh",
                "# SCRUBBER: no-such-filter\n# EXIT: 0\necho a",
                "error",
            ),
            (
                "complains.sh",
                "# SCRUBBER: sed s/\n# EXIT: 0\necho a",
                "error",
            ),
        ],
    );
}

#[test]
fn a_sibling_replaces_the_directives_of_the_test() {
    let project = Project::new(SH_SUITE);
    project
        .write("a.sh.expect", "% EXPECT: new\n")
        .write("b.sh.expect", "% EXIT: 0\nEXPECT: b\n");
    check_in(
        &project,
        "",
        &[
            ("a.sh", "# EXPECT: old\n# EXIT: 1\necho new", "pass"),
            ("b.sh", "true", "error"),
        ],
    )
    .says("b.sh.expect:2");
}

#[test]
fn known_failures_and_own_time_limits() {
    check(
        SH_SUITE,
        &[
            (
                "fails.sh",
                "# XFAIL: wrong sign\n# EXPECT: 1\necho -1",
                "xfail",
            ),
            (
                "passes.sh",
                "# XFAIL: wrong sign\n# EXPECT: 1\necho 1",
                "xpass",
            ),
            (
                "slow.sh",
                "# TIMEOUT: 0.05s\n# EXIT: 0\nsleep 600",
                "timeout",
            ),
            ("bad-limit.sh", "# TIMEOUT: soon\n# EXIT: 0", "error"),
        ],
    );
}

#[test]
fn features_come_from_the_binary_which_is_asked_once() {
    let project =
        Project::new("suites:\n  s: { preset: cvc4, binary: ./solver, features: [extra] }");
    project.script(
        "solver",
        r#"[ "$1" = --show-config ] || exec echo sat
echo asked >> "$0.log"; printf 'version : 1\npoly    : yes\nglpk : no\n'"#,
    );
    check_in(
        &project,
        "",
        &[
            (
                "has.smt2",
                "; REQUIRES: poly\n; REQUIRES: no-glpk\n; REQUIRES: extra\n; EXPECT: sat",
                "pass",
            ),
            ("lacks.smt2", "; REQUIRES: glpk\n; EXPECT: sat", "skip"),
            ("negated.smt2", "; REQUIRES: no-poly\n; EXPECT: sat", "skip"),
            ("unknown.smt2", "; REQUIRES: ploy\n; EXPECT: sat", "error"),
        ],
    )
    .says("did you mean `poly`?");
    assert_eq!(project.read("solver.log"), "asked\n");
}

#[test]
fn the_output_is_inferred_only_when_nothing_is_expected() {
    let project = Project::new("suites:\n  s: { preset: cvc4, binary: ./solver }");
    project.script("solver", r#"sed -n 's/^says //p' "$1""#);
    check_in(
        &project,
        "",
        &[
            (
                "two.smt2",
                "(set-info :status sat)\n(set-info :status unsat)\nsays sat\nsays unsat",
                "pass",
            ),
            ("wrong.smt2", "(set-info :status sat)\nsays unsat", "fail"),
            (
                "overruled.smt2",
                "(set-info :status sat)\n; EXPECT: unknown\nsays unknown",
                "pass",
            ),
            (
                "with-exit.smt2",
                "(set-info :status sat)\n; EXIT: 0",
                "fail",
            ),
            (
                "unknown.smt2",
                "(set-info :status unknown)\nsays unknown",
                "error",
            ),
            ("old.smt", ":status unsat\nsays unsat", "pass"),
            (
                "A$1+1.p",
                "% Status   : Theorem\nsays % SZS status Theorem for A$1+1",
                "pass",
            ),
            ("none.sy", "(set-info :status sat)\nsays sat", "error"),
        ],
    );
}

#[test]
fn a_run_is_wrapper_binary_args_command_line_tester_and_name() {
    let project = Project::new(
        "suites:\n  s:\n    { preset: cvc4, binary: sh, args: [suite], testers: { t: { args: tester } } }",
    );
    project.write(
        "a.smt2",
        "; COMMAND-LINE: own\n; EXPECT: wrapper sh suite more own tester a.smt2",
    );
    let mut command = project.command("--tester t --wrapper 'echo wrapper'");
    Ran::with_report(command.env("CVC4_REGRESSION_ARGS", "more")).gives(&[("a.smt2", "pass")]);
}
