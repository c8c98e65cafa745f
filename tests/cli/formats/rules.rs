//! A suite's own spellings: `rules` and `messages`.

use insta::assert_snapshot;

use super::check;
use crate::support::{Project, check_in};
use crate::wording::filtered;

const RULES: &str = r"
suites:
  s:
    include: '*.sh'
    run: sh %s
    default-args: usual
    rules:
      - { pattern: '# out: ?(.*)', stdout: $1 }
      - { pattern: '# in: (.*)', stdin: $1 }
      - { pattern: '# only-args: (.*)', args: $1, replaces-default-args: true }
      - { pattern: '# args: (.*)', args: $1 }
      - { pattern: '# status: (.*)', exit: $1 }
      - { pattern: '# skip: (.*)', skip: $1 }
      - { pattern: '# bug: (.*)', xfail: $1 }
      - { pattern: '# helper', ignore: true }
      - { pattern: '# EXEPCT' }
      - { pattern: '# (todo):', refuse: '`$1` is not supported' }
";

/// The compiler prints each line of a test that starts with `!`.
const MESSAGES: &str = r#"
suites:
  s:
    include: '*.src'
    run: sed -n 's/^!//p' %s
    rules:
      - { pattern: '//~(\^*|\|) (\w+) (.*)', message: { line: $1, kind: $2, contains: $3 } }
      - { pattern: '// at (\S+) is (.*)', message: { line: $1, text: $2 } }
      - { pattern: '// ERROR (.*)', each: '"([^"]*)"', message: { regex: $1 } }
    messages:
      from: stdout
      ignore: ['note: ']
      patterns: ['^(?<file>\S+):(?<line>\d+): (?<kind>\w+): (?<text>.*(?:\n\t.*)*)']
"#;

#[test]
fn each_effect_of_a_rule_takes_place() {
    let project = Project::new(RULES);
    check_in(
        project.write("helper.sh", "# helper"),
        "",
        &[
            ("out.sh", "echo ' a'; echo # out:  a\n# out:", "pass"),
            ("indented.sh", "echo a # out:  a", "fail"),
            ("unexpected.sh", "echo a", "fail"),
            ("in.sh", "cat # in: a\n# out: a", "pass"),
            ("args.sh", "echo $* # args: more\n# out: usual more", "pass"),
            ("only.sh", "echo $* # only-args: own\n# out: own", "pass"),
            ("status.sh", "exit 3 # status: 3", "pass"),
            ("bad-status.sh", "# status: three", "error"),
            ("skip.sh", "false # skip: why", "skip"),
            ("bug.sh", "false # bug: why", "xfail"),
            ("no-typo.sh", "# EXEPCT: a", "pass"),
            ("todo.sh", "# todo: x", "error"),
        ],
    )
    .says("`todo` is not supported");
}

#[test]
fn a_message_must_come_at_its_line() {
    check(
        MESSAGES,
        &[
            (
                "own.src",
                "x //~ ERROR bad\n!own.src:1: error: a bad thing",
                "pass",
            ),
            (
                "up.src",
                "x\n//~^ WARN odd\n//~| ERROR bad\n!up.src:1: warning: odd\n!up.src:1: error: bad",
                "pass",
            ),
            (
                "offset.src",
                "x\n// at .-1 is bad\n!offset.src:1: error: bad\n!offset.src:1: note: here",
                "pass",
            ),
            (
                "each.src",
                "x // ERROR \"^a\" \"b$\"\n!each.src:1: error: ab\n!each.src:1: error: a\n!\tmore",
                "pass",
            ),
            (
                "twice.src",
                "x //~ ERROR bad\n!twice.src:1: error: bad\n!twice.src:1: error: bad too",
                "pass",
            ),
            (
                "late.src",
                "x //~ ERROR bad\n!late.src:2: error: bad",
                "fail",
            ),
            (
                "kind.src",
                "x //~ ERROR bad\n!kind.src:1: warning: bad",
                "fail",
            ),
            (
                "file.src",
                "x //~ ERROR bad\n!header.h:1: error: bad",
                "fail",
            ),
            (
                "one-for-two.src",
                "x // ERROR \"a\" \"b\"\n!one-for-two.src:1: error: ab",
                "fail",
            ),
            ("unread.src", "!out of memory", "fail"),
            ("above.src", "//~^ ERROR bad", "error"),
        ],
    );
}

#[test]
fn a_failure_and_explain_show_each_message_at_its_line() {
    let project = Project::new(MESSAGES);
    project.write("a.src", "one //~ ERROR bad\ntwo\n!a.src:2: error: bad\n");
    let text = project.regress("").stdout + &project.regress("explain a.src").stdout;
    assert_snapshot!(filtered(&project, &text), @"
    FAIL a.src  [TIME]
      --> a.src:1
       |
     1 | one //~ ERROR bad
       |     ^^^^^^^^^^^^^ expected message not printed: ERROR with `bad` at line 1

      --> a.src:2
       |
     2 | two
       | ^^^ unexpected message: a.src:2: error: bad

      stdout
        | a.src:2: error: bad

      rerun: sed -n 's/^!//p' [PROJECT]/a.src

      FAIL a.src

    level 0: 1 fail
    1 of 1 test failed, [TIME]
    a.src
      suite s, format golden, level 0

    run 1: tester base, time limit 10m
      $ sed -n 's/^!//p' [PROJECT]/a.src
        must exit with 0
        must print the message: ERROR with `bad` at line 1  (a.src:1)
        stdout must contain no other message
      `sed` is not forked: `fork` does not list it
    ");
}

#[test]
fn a_test_that_the_compiler_must_reject_is_not_run() {
    let config = r"
suites:
  s:
    include: '*.sh'
    compile: sh -n %{name}
    run: sh %s
    rules:
      - { pattern: '# out: (.*)', stdout: $1 }
      - { pattern: '# rejected', message: {}, exit: nonzero }
    messages: { patterns: ['^.*?(?<line>\d+): .*'] }
";
    check(
        config,
        &[
            ("a.sh", "echo a # out: a", "pass"),
            ("b.sh", "fi # rejected\n", "pass"),
            ("c.sh", "true # rejected", "fail"),
        ],
    );
}

#[test]
fn lint_reports_a_rule_that_never_matches() {
    let project = Project::new(MESSAGES);
    project.write("a.src", "x //~ ERROR bad\n// ERROR \"a\"\n");
    project
        .regress("lint")
        .exits(1)
        .says("levels.yaml:8: the rule")
        .says("1 finding");
}

#[test]
fn a_slip_in_the_keyword_of_a_rule_is_a_typo() {
    let rules = r"rules: [{ pattern: '#\s*result: (.*)', stdout: $1 }]";
    let project = Project::new(&format!(
        "suites: {{ s: {{ include: '*.sh', run: sh %s, {rules} }} }}"
    ));
    crate::support::check_in(
        &project,
        "",
        &[
            ("right.sh", "echo 5 # result: 5", "pass"),
            ("swapped.sh", "true # reslut: 5", "error"),
            ("blank.sh", "true # result : 5", "error"),
            ("number.sh", "true # result 5", "error"),
            ("list.sh", "# result [1, 2]", "error"),
            ("literal.sh", "# result false", "error"),
            ("semicolon.sh", "true # result; 5", "error"),
            ("quoted.sh", ": 'no way'\n# result no way", "error"),
            (
                "mention.sh",
                ": unused here # result unused\n# result f(X)",
                "pass",
            ),
            ("echoed.sh", ": done # result done", "error"),
            (
                "sentence.sh",
                "true # result of 2 runs\n# result unused",
                "pass",
            ),
            ("code.sh", "# result = 5\n# result\n# result5", "pass"),
            ("prose.sh", "true # results: none\n# resort: later", "pass"),
        ],
    );
}
