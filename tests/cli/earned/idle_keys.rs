//! A key that has no effect stops the run, and an ordinary suite is not refused.

use insta::assert_snapshot;

use super::suite;
use crate::support::Project;

fn with_tests(project: Project) -> Project {
    project
        .write("a.in", "true")
        .write("sub/b.in", "true")
        .write("sub/c.in", "true");
    project
}

#[test]
fn the_refusal_names_the_line() {
    let config = "suites:\n  s:\n    include: '**/*.in'\n    run: sh %s\n    overrides:\n      - match: sub/*\n      - exit: nonzero\n        match: [a.in, 'bad/**']\n";
    let ran = with_tests(Project::new(config)).regress("");
    assert_snapshot!(ran.exits(2).stderr, @"
    error: levels.yaml:8: `bad/**` matches no test; correct it or remove it. Globs are relative to the suite's `root`, and `*` does not match `/`
        8 |         match: [a.in, 'bad/**']
    ");
}

#[test]
fn each_kind_of_idle_key_is_refused() {
    let table = [
        ("golden: '%s.out'", "no test has a file `%s.out`"),
        ("stdin: '%{stem}.txt'", "no test has a file `%{stem}.txt`"),
        (
            "checks: [{ run: cat %s, prefix: ASM }]",
            "none has `ASM:` lines",
        ),
        (
            "testers: { a: {}, b: { when: { files: '*.c' } } }",
            "`*.c` matches no test",
        ),
        (
            "testers: { a: {}, b: { when: { contains: [absent] } } }",
            "`b` applies to no test",
        ),
        (
            "testers: { a: { args: -x, commands: [{ run: cat %s }] } }",
            "takes its `args`",
        ),
        ("scrubber: sort", "`scrubber` has no effect"),
        ("artifact: '%t'", "no effect without `compile`"),
        ("path: [absent]", "none of the folders in `path` exists"),
        ("skip-when: [{ feature: x }]", "needs `exit` or `output`"),
        (
            "feature-probe: { args: -v, present: x }",
            "needs a program to ask",
        ),
        ("shell: lit", "does not use `shell`"),
        ("rules: [{ pattern: x, message: {} }]", "without `messages`"),
    ];
    for (keys, complaint) in table {
        let project = with_tests(suite(&format!("include: '**/*.in', run: sh %s, {keys}")));
        project
            .regress("")
            .exits(2)
            .says("levels.yaml:1: ")
            .says(complaint);
    }
}

#[test]
fn shared_keys_must_be_read_by_some_suite() {
    let suites = "suites: { s: { include: '**/*.in', run: sh %s } }";
    for keys in [
        "preamble: [x]",
        "levels: { 1: { match: 'slow/**' } }",
        "levels: { 0: { golden: '%s.out' } }",
    ] {
        with_tests(Project::new(&format!("{suites}\n{keys}")))
            .regress("")
            .exits(2)
            .says("levels.yaml:2: ");
    }
}

#[test]
fn a_suite_with_no_test_is_refused_unless_it_is_optional() {
    let config = |optional| {
        format!(
            "suites:\n  a: {{ include: '*.in', run: sh %s }}\n  b: {{ include: '*.c', run: sh %s, optional: {optional} }}"
        )
    };
    with_tests(Project::new(&config(false)))
        .regress("")
        .exits(2)
        .says("levels.yaml:3: suite `b` has no test");
    with_tests(Project::new(&config(true))).regress("").exits(0);
}

#[test]
fn keys_are_judged_over_the_whole_suite_and_not_over_the_selection() {
    let keys = "include: '**/*.in', run: sh %s, golden: '%s.out', checks: [{ run: echo x }], overrides: [{ match: sub/b.in, level: 3 }]";
    let project = with_tests(suite(keys));
    project
        .write("sub/b.in", "echo x # CHECK: x")
        .write("sub/b.in.out", "x\n");
    for args in [
        "0",
        "4",
        "a.in",
        "--filter c.in",
        "--shard 1/2",
        "--shard 3/3",
    ] {
        project.regress(args).exits(0);
    }
}

#[test]
fn bless_may_write_the_first_golden_file() {
    let project = suite("include: '*.in', run: cat %s, golden: '%s.out'");
    project
        .write("a.in", "text\n")
        .regress("")
        .exits(2)
        .says("regress bless");
    project.regress("bless").exits(0);
    assert_eq!(project.read("a.in.out"), "text\n");
    project.regress("").exits(0);
    project
        .write("b.in", "more\n")
        .regress("")
        .exits(1)
        .says("b.in.out is missing");
}

#[test]
fn what_config_prints_of_a_preset_still_runs() {
    let project = suite("preset: cvc5, binary: ./solver, testers: { dump: { default: false } }");
    project
        .script("solver", "echo sat")
        .write("a.smt2", "; EXPECT: sat\n");
    let whole = project.regress("config").stdout;
    project
        .write("levels.yaml", whole)
        .regress("--tester base")
        .exits(0);
}

#[test]
fn options_that_no_test_uses_are_refused() {
    let project = suite("preset: lit");
    project
        .script("new/tool", "true")
        .write("a.test", "RUN: true");
    project
        .regress("--binary new/tool")
        .exits(2)
        .says("no test starts `tool`");
    project.regress("-- -O2").exits(2).says("%{args}");
    project.write("b.test", "RUN: tool %{args}");
    project.regress("a.test --binary new/tool -- -O2").exits(0);
}

#[test]
fn a_command_must_see_its_test() {
    with_tests(suite("include: '**/*.in', run: ls"))
        .regress("")
        .exits(2)
        .says("never names the test");
    let alone = suite("include: '*/script', run: sh script");
    alone.write("a/script", "true").write("b/script", "false");
    alone
        .run("")
        .gives(&[("a/script", "pass"), ("b/script", "fail")]);
    Project::new("")
        .write("a.in", "")
        .regress("--run true a.in")
        .exits(2);
}

#[test]
fn run_finds_golden_files_or_says_that_it_has_none() {
    let project = Project::new("");
    project
        .write("t/a.in", "right\n")
        .write("t/b.in", "wrong\n");
    project
        .regress("--run 'cat %s' t")
        .exits(0)
        .says("only exit statuses");
    project
        .write("t/a.out", "right\n")
        .write("t/b.out", "right\n");
    project
        .run("--run 'cat %s' t")
        .gives(&[("t/a.in", "pass"), ("t/b.in", "fail")])
        .never_says("only exit statuses");
}
