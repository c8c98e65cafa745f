//! `bless` on directives that follow code, stand in block comments, or belong to compiled tests.

use super::{blesses, refuses, with_test};
use crate::support::Project;

const COMPILED: &str =
    "suites: { s: { include: '*.c', compile: 'cp %s %t', run: 'cat %S/output' } }";

fn printing(test: &str, output: &str) -> Project {
    let project = with_test(COMPILED, "t.c", test);
    project.write("output", output);
    project
}

#[test]
fn each_kind_of_comment_gains_changes_and_loses_directives() {
    let cases = [
        ("f(); // EXPECT: x\n", "a", "f(); // EXPECT: a\n"),
        (
            "f(); // EXPECT: a\n",
            "a\nb",
            "f(); // EXPECT: a\n// EXPECT: b\n",
        ),
        (
            "f(); // EXPECT: a\ng(); // EXPECT: b\n",
            "b",
            "f();\ng(); // EXPECT: b\n",
        ),
        ("/* EXPECT: x */ f();\n", "a", "/* EXPECT: a */ f();\n"),
        (
            "(* EXPECT: a *)\n",
            "a\nb",
            "(* EXPECT: a\n   EXPECT: b *)\n",
        ),
        (
            "/* EXPECT: b */\n",
            "a\nb",
            "/* EXPECT: a\n   EXPECT: b */\n",
        ),
        (
            "/*\n * EXPECT: a\n */\n",
            "a\nb",
            "/*\n * EXPECT: a\n * EXPECT: b\n */\n",
        ),
        (
            "/*\n * EXPECT: a\n * EXPECT: b\n */\n",
            "b",
            "/*\n * EXPECT: b\n */\n",
        ),
        (
            "/* EXPECT: a */\n/* EXPECT: b */\n",
            "b",
            "/* EXPECT: b */\n",
        ),
        (
            "f(/* EXPECT: a */); /* x */\n// EXPECT: b\n",
            "b",
            "f(); /* x */\n// EXPECT: b\n",
        ),
        (
            "/* EXPECT: a\n   EXPECT: b */\n",
            "b",
            "/*\n   EXPECT: b */\n",
        ),
        (
            "/* EXPECT: a\n   EXPECT: b */\n",
            "a",
            "/* EXPECT: a\n */\n",
        ),
    ];
    for (before, output, after) in cases {
        let project = printing(before, output);
        blesses(&project, "bless");
        assert_eq!(project.read("t.c"), after);
    }
}

#[test]
fn output_does_not_close_the_comment_that_holds_it() {
    refuses(
        &printing("/* EXPECT: x */\n", "a */ b"),
        "bless",
        "would end the comment",
    );
}

#[test]
fn a_compiler_that_fails_is_not_blessed() {
    let project = with_test(
        &COMPILED.replace("cp %s", "false %s"),
        "t.c",
        "// EXPECT: x\n",
    );
    refuses(
        &project,
        "bless --force",
        "bless cannot make the test expect that",
    );
}

#[test]
fn a_suites_own_spellings_are_rewritten_where_that_is_certain() {
    let config = r"suites: { s: { include: '*.sh', run: sh %s, rules: [
        { pattern: '# out: (.*)', stdout: $1 }, { pattern: '# status: (\d+)', exit: $1 }] } }";
    let test = |a, b, status| {
        format!("echo a # out: {a}\r\necho ' b' # out: {b}\r\nexit 4 # status: {status}\r\n")
    };
    let project = with_test(config, "t.sh", test("x", "y", 3));
    blesses(&project, "bless");
    assert_eq!(project.read("t.sh"), test("a", " b", 4));
    refuses(
        project.write("t.sh", "seq 2 # out: 1\n"),
        "bless --force",
        "cannot tell how",
    );
}

#[test]
fn a_message_gets_new_words_only_at_its_own_line() {
    let config = r"suites: { s: { include: '*.c', run: 'test -f %s && cat %S/output',
        rules: [{ pattern: '//~ (\w+) (.*)', message: { kind: $1, text: $2 } }],
        messages: { from: stdout, patterns: ['^(?<line>\d+): (?<kind>\w+): (?<text>.*)'] } } }";
    let test = "a //~ ERROR old\nb //~ WARN same\n";
    let project = with_test(config, "t.c", test);
    for output in [
        "2: error: new",
        "1: warning: new",
        "1: error: new\n3: error: more",
    ] {
        project.write("output", format!("{output}\n2: warning: same\n"));
        refuses(&project, "bless --force", "stays on its line");
    }
    blesses(
        project.write("output", "1: error: new\n2: warning: same\n"),
        "bless",
    );
    assert_eq!(project.read("t.c"), test.replace("old", "new"));
}
