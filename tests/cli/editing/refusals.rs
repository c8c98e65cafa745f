//! `bless` must not hide a bug.

use super::{Running, blesses, refuses, with_test};
use crate::support::{SH_SUITE, eventually};

const SOLVER: &str = "suites:\n  s: { preset: smtlib, include: '*.{sh,smt2}', binary: sh }\n";

#[test]
fn a_bug_is_not_made_an_expectation() {
    let cases = [
        ("# TIMEOUT: 0.1s\nsleep 60", "it timed out"),
        ("echo a; kill -SEGV $$", "a crash that no EXIT line expects"),
        ("echo a; exit 134", "a crash that no EXIT line expects"),
        (
            "# COMMAND-LINE: -e\n# COMMAND-LINE: -u\necho $-",
            "its runs disagree",
        ),
        ("echo $$", "may differ from run to run"),
        ("true", "printed nothing"),
        ("printf 'a \\nb\\n'", "ends in a blank"),
        ("# EXEPCT: a\necho a", "misspelt"),
        ("# SCRUBBER: no-such-filter\necho a", "cannot be run"),
        ("# XFAIL: a bug\necho x", "it passes now"),
    ];
    for (script, reason) in cases {
        let project = with_test(SH_SUITE, "t.sh", format!("# EXPECT: x\n{script}\n"));
        refuses(&project, "bless", reason);
    }
}

#[test]
fn a_flaky_test_gets_no_second_chance() {
    let project = with_test(
        SH_SUITE,
        "t.sh",
        "# EXPECT: x\nmkdir .seen 2>&- && echo a || echo b\n",
    );
    project
        .regress("bless")
        .exits(1)
        .says("may differ from run to run");
    assert!(project.read("t.sh").starts_with("# EXPECT: x\n"));
}

#[test]
fn an_answer_turns_into_its_opposite_only_by_force() {
    let cases = [
        ("t.sh", "# EXPECT: sat\necho unsat\n"),
        ("t.sh", "# EXPECT: unsat\necho warning; echo sat\n"),
        (
            "t.sh",
            "# EXPECT: sat\n# EXPECT: sat\necho unknown; echo unsat\n",
        ),
        ("t.sh", "# EXPECT: unsat\n# EXPECT: x\necho sat\n"),
    ];
    for (name, text) in cases {
        let project = with_test(SOLVER, name, text);
        refuses(&project, "bless", "the answer went from");
        blesses(&project, "bless --force");
    }
    let inferred = with_test(SOLVER, "t.smt2", "# (set-info :status sat)\necho unsat\n");
    refuses(&inferred, "bless", "from `sat` to `unsat`");
}

#[test]
fn answers_that_only_move_or_give_way_are_no_swap() {
    for output in ["note sat unsat", "unknown unsat"] {
        let text = format!("# EXPECT: sat\n# EXPECT: unsat\nprintf '%s\\n' {output}\n");
        blesses(&with_test(SOLVER, "t.sh", text), "bless");
    }
}

#[test]
fn a_file_that_changed_meanwhile_keeps_that_change() {
    let project = with_test(SH_SUITE, "t.sh", "# EXPECT: x\necho a\n");
    let running = Running::start(&project, "bless --review");
    eventually("it asks", || project.read(".log").contains("[y]es"));
    project.write("t.sh", "# EXPECT: mine\necho a\n");
    assert_eq!(running.answer("y\n"), Some(1));
    assert!(
        project
            .read(".log")
            .contains("t.sh changed while regress was working on it")
    );
    assert_eq!(project.read("t.sh"), "# EXPECT: mine\necho a\n");
}

#[test]
fn a_program_that_is_missing_or_silent_is_not_blessed_without_force() {
    let project = crate::support::Project::new(crate::support::SH_SUITE);
    let test = "# EXPECT: sat\nno-such-solver\n";
    project
        .write("a.sh", test)
        .regress("bless")
        .exits(1)
        .says("exited with 127");
    assert_eq!(project.read("a.sh"), test);

    project.write(
        "levels.yaml",
        "suites: { s: { include: '*.in', run: cat %s, golden: '%s.out' } }",
    );
    project.write("a.in", "").write("a.in.out", "all of it\n");
    project
        .regress("bless")
        .exits(1)
        .says("would empty a.in.out");
    project.regress("bless --force").exits(0);
    assert_eq!(project.read("a.in.out"), "");
}
