//! Levels, paths, filters and exit statuses.

use super::{check, check_in, listed};
use crate::support::{Project, Ran, SH_SUITE};

const PASSES: &str = "# EXIT: 0";

fn levelled() -> Project {
    let project = Project::new(SH_SUITE);
    for name in ["a.sh", "regress1/b.sh", "regress2/c.sh", ".hidden/d.sh"] {
        project.write(name, PASSES);
    }
    project
}

#[test]
fn levels_paths_and_filters_choose_the_tests() {
    let project = levelled();
    let table = [
        ("", "0:a.sh 1:regress1/b.sh"),
        ("0", "0:a.sh"),
        ("2", "0:a.sh 1:regress1/b.sh 2:regress2/c.sh"),
        ("--only-level 2", "2:regress2/c.sh"),
        ("regress2 regress2/c.sh", "2:regress2/c.sh"),
        ("1 regress1 regress2", "1:regress1/b.sh"),
        ("4 --filter '1/|^a'", "0:a.sh 1:regress1/b.sh"),
    ];
    for (args, tests) in table {
        assert_eq!(listed(&project, args), tests, "{args}");
    }
    let filtered = |args| Ran::with_report(project.command(args).env("TEST_REGEX", "b.sh"));
    filtered("").gives(&[("regress1/b.sh", "pass")]);
    filtered("--filter a.sh").gives(&[("a.sh", "pass")]);
    Ran::with_report(
        project
            .command("b.sh")
            .current_dir(project.path("regress1")),
    )
    .gives(&[("regress1/b.sh", "pass")]);
}

#[test]
fn a_level_comes_from_a_match_then_a_folder_then_the_suite() {
    let project = Project::new(
        "default-level: 3\nlevels: { 2: { match: '**/slow*' } }\nsuites:\n  s: { root: t, run: sh %s, include: ['*', '*/*'], exclude: 'x/*', level: 3 }",
    );
    for name in [
        "a",
        "regress1/b",
        "regress1/slow",
        "regress4/c",
        "x/d",
        "too/deep/e",
    ] {
        project.write(format!("t/{name}"), "");
    }
    assert_eq!(
        listed(&project, ""),
        "1:t/regress1/b 2:t/regress1/slow 3:t/a"
    );
}

#[test]
fn testing_nothing_exits_2_and_says_why() {
    let project = levelled();
    let table = [
        ("--filter nothing", "the filter matches none"),
        ("0 regress2", "the lowest level with a test is 2"),
        ("absent.sh", "does not exist"),
        ("levels.yaml", "is in no suite"),
        ("--suite hs", "did you mean `sh`?"),
        ("--binary ./absent", "does not exist"),
        ("--wrapper no-such-wrapper", "is not on PATH"),
    ];
    for (args, reason) in table {
        project.run(args).exits(2).says(reason);
    }
    check(
        &format!("skip: not here\n{SH_SUITE}"),
        &[("a.sh", PASSES, "skip")],
    )
    .exits(2);
    project.run("0 --shard 2/2").exits(0).gives(&[]);
}

#[test]
fn suites_of_all_formats_run_together() {
    let project = Project::new(
        "suites:
  d: { format: directives, include: '*.sh', binary: sh }
  l: { preset: lit }
  e: { format: expects, include: '*.cs', compile: 'true %s' }
  g: { include: '*.in', run: cat %s }
  o: { preset: smtlib, binary: no-such-solver, optional: true }",
    );
    let cases = [
        ("a.sh", PASSES, "pass"),
        ("a.test", "RUN: true", "pass"),
        ("a.cs", "", "pass"),
        ("a.in", "", "pass"),
        ("a.smt2", "", "skip"),
    ];
    check_in(&project, "", &cases).exits(0);
    project.run("--binary false").exits(2).says("--suite");
    project
        .run("--binary false --suite d")
        .exits(1)
        .gives(&[("a.sh", "fail")]);
}
