use super::{check, check_in};
use crate::support::{Project, text};

fn suite(keys: &str) -> String {
    format!(
        "suites:\n  s:\n    include: '**/*.sh'\n    {}",
        keys.replace('\n', "\n    ")
    )
}

#[test]
fn the_exit_rule_and_the_golden_file_are_judged() {
    let project = Project::new(&suite(
        "run: sh %s\ngolden: '%s.out'\nscrubber: tr 0-9 N\noverrides: [{ match: 'bad-*', exit: nonzero }]",
    ));
    for name in ["same", "other", "no-newline"] {
        project.write(format!("{name}.sh.out"), "aN\r\n");
    }
    project.write("empty.sh.out", "");
    let ran = check_in(
        &project,
        "",
        &[
            ("same.sh", "# Digits\necho a1; echo noise >&2", "pass"),
            ("other.sh", "echo b1", "fail"),
            ("no-newline.sh", "printf a1", "fail"),
            ("empty.sh", "echo a", "fail"),
            ("no-golden.sh", "echo a", "fail"),
            ("no-golden-and-silent.sh", "true", "pass"),
            ("exits.sh", "exit 1", "fail"),
            ("in/folder.sh", "test -f folder.sh", "pass"),
            ("bad-refused.sh", "exit 2", "pass"),
            ("bad-accepted.sh", "", "fail"),
            ("bad-crash.sh", "kill -10 $$", "fail"),
        ],
    );
    assert_eq!(text(ran.result("same.sh"), "title"), "Digits");
}

#[test]
fn compile_must_succeed_whatever_run_must_do() {
    check(
        &suite("compile: grep exit %s > %t\nrun: sh %t\nexit: 1"),
        &[("a.sh", "exit 1", "pass"), ("b.sh", "false", "fail")],
    );
}

#[test]
fn a_test_that_checks_nothing_does_not_pass() {
    for keys in ["run: sh %s\nexit: any", "run: ' '", "run: '# later'"] {
        check(&suite(keys), &[("a.sh", "exit 1", "error")]).says("checks nothing");
    }
}

#[test]
fn a_block_of_commands_means_what_it_means_to_bash() {
    let config = suite(
        "args: [more]\nrun: |\n  # Don't go on after a failure.\n  set -e\n  sh %s\n  echo done",
    );
    check(
        &config,
        &[
            ("a b.sh", "test $1 = more", "pass"),
            ("c.sh", "exit 1", "fail"),
        ],
    );
    check(
        &suite("exit: 130\nrun: |\n  sh %s\n"),
        &[("no-signal.sh", "exit 130", "pass")],
    );
}

#[test]
fn a_relative_program_starts_at_the_configuration() {
    let project = Project::new(&suite("root: tests\nrun: < %s bin/tool\ncwd: '%T'"));
    project
        .script("bin/tool", "grep -q good && test -z \"$(ls -A)\"")
        .script("bin/other", "grep -q bad");
    check_in(
        &project,
        "",
        &[
            ("tests/in/a.sh", "good", "pass"),
            ("tests/b.sh", "bad", "fail"),
        ],
    );
    project
        .run("--binary bin/other")
        .gives(&[("tests/in/a.sh", "fail"), ("tests/b.sh", "pass")]);
}

#[test]
fn run_needs_no_configuration() {
    let project = Project::new("");
    project
        .script("tool", "cat \"$1\"")
        .write("t/a.in.expected", "a")
        .write("t/b.in.expected", "a");
    let cases = [("t/a.in", "a", "pass"), ("t/b.in", "b", "fail")];
    check_in(&project, "--run './tool %s' t", &cases);
    check_in(
        &project,
        "--run './tool %s' t/a.in t/a.in.expected t/b.in",
        &cases,
    );
    project
        .run("--run './tool %s'")
        .exits(2)
        .says("needs the files");
    project.run("--run './absent %s' t").exits(2).says("absent");
    project.run("").exits(2).says("regress init");
}

#[test]
fn placeholders_are_shared_and_can_be_shadowed() {
    let keys = "substitutions: { '%{stem}': own, '%cc': short, '%cc_flags': long }\ngolden: out\n\
                run: echo %{name} %{stem} %cc %cc_flags 100%% && test %S = %{root}/in && test %t = %T/a.sh.tmp";
    let project = Project::new(&suite(keys));
    project.write("in/out", "a.sh own short long 100%\n");
    check_in(&project, "", &[("in/a.sh", "", "pass")]);
}

#[test]
fn a_script_that_cannot_start_the_compiler_rejects_nothing() {
    let project = crate::support::Project::new(
        "suites: { s: { include: '*.in', run: ./front %s, exit: nonzero } }",
    );
    project
        .write("a.in", "")
        .script("front", "no-such-compiler \"$1\"");
    project
        .run("")
        .gives(&[("a.in", "fail")])
        .says("exited with 127");
}

#[test]
fn nothing_runs_after_a_step_that_failed() {
    let config = "suites: { s: { include: '*.in', run: cat %s, golden: '%s.out', checks: [{ run: touch %S/ran }] } }";
    let project = crate::support::Project::new(config);
    project
        .write("a.in", "CHECK: a\n")
        .write("a.in.out", "other\n");
    project.run("").gives(&[("a.in", "fail")]);
    assert!(!project.path("ran").exists());
}
