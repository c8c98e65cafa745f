//! `add`.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::{changes_nothing, refuses, with_test};
use crate::support::{Project, SH_SUITE};

const PASSES: &str = "# EXPECT: a\necho a\n";
/// No test is too slow for level 0, or else every test is too slow for levels 0 and 1.
const ROOMY: &str = "levels: { 0: { budget: 1h } }\n";
const TIGHT: &str = "levels: { 0: { budget: 1ns }, 1: { budget: 1ns }, 2: { budget: 1h } }\n";

fn project(levels: &str, keys: &str) -> Project {
    let suite =
        format!("{{ format: directives, root: t, include: '**/*.sh', binary: sh, {keys} }}");
    with_test(
        &format!("{levels}suites:\n  s: {suite}\n"),
        "t/regress0/old.sh",
        PASSES,
    )
}

#[test]
fn a_file_from_outside_is_copied_with_its_expectations_and_mode() {
    let project = project(ROOMY, "");
    project.script("new.sh", "echo $-; echo no >&2; exit 3");
    let before = project.read("new.sh");
    let ran = project.regress("add new.sh --force -- -u");
    ran.exits(0)
        .says("+# EXIT: 3")
        .says("added t/regress0/new.sh at level 0")
        .says("copied");
    let directives = "\n# COMMAND-LINE: -u\n# EXPECT: u\n# EXPECT-ERROR: no\n# EXIT: 3\n";
    assert_eq!(
        project.read("t/regress0/new.sh"),
        before.replacen('\n', directives, 1)
    );
    assert_eq!(project.read("new.sh"), before);
    assert_eq!(
        project
            .path("t/regress0/new.sh")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o755
    );
    changes_nothing(&project, "add t/regress0/new.sh -- -u").exits(0);
}

#[test]
fn a_file_from_inside_moves_to_the_level_of_its_time_with_its_sibling() {
    for (from, to) in [
        ("t/new.sh", "t/regress2/new.sh"),
        ("t/regress3/x/new.sh", "t/regress2/x/new.sh"),
    ] {
        let project = project(TIGHT, "");
        project
            .write(from, "echo b\n")
            .regress(&format!("add {from} --sibling"))
            .exits(0)
            .says("moved");
        assert_eq!(project.read(to), "echo b\n");
        assert_eq!(project.read(format!("{to}.expect")), "# EXPECT: b\n");
        assert!(!project.path(from).exists() && !project.path("t/regress0/new.sh").exists());
    }
}

#[test]
fn a_file_is_tried_where_it_lies() {
    let project = project(TIGHT, "");
    project
        .write("t/regress2/old.sh", "cat data\n")
        .write("t/regress2/data", "b\n");
    project.regress("add t/regress2/old.sh").exits(0);
    assert_eq!(project.read("t/regress2/old.sh"), "# EXPECT: b\ncat data\n");
}

#[test]
fn each_kind_of_list_gets_the_entry_in_its_own_style() {
    let cases = [
        (
            "Makefile.tests",
            0,
            "REG0_TESTS = \\\n\tregress0/old.sh\n",
            "REG0_TESTS = \\\n\tregress0/old.sh \\\n\tregress0/p.sh\n",
        ),
        (
            "Makefile.tests",
            1,
            "REG0_TESTS = regress0/old.sh\nREG1_TESTS =",
            "REG0_TESTS = regress0/old.sh\nREG1_TESTS = \\\n\tregress1/p.sh",
        ),
        (
            "CMakeLists.txt",
            0,
            "set(regress_0_tests\r\n    regress0/old.sh # why\r\n)\r\n",
            "set(regress_0_tests\r\n    regress0/old.sh # why\r\n    regress0/p.sh\r\n)\r\n",
        ),
        (
            "CMakeLists.txt",
            1,
            "set(regress_0_tests regress0/old.sh)\n",
            "set(regress_1_tests\n  regress1/p.sh\n)\n\nset(regress_0_tests regress0/old.sh)\n",
        ),
        (
            "list.txt",
            1,
            "# all\nregress0/old.sh",
            "# all\nregress0/old.sh\nregress1/p.sh",
        ),
    ];
    for (list, level, before, after) in cases {
        let project = project("", &format!("list: {list}"));
        project
            .write(format!("t/{list}"), before)
            .write("p.sh", "echo b\n");
        project
            .regress(&format!("add p.sh --level {level}"))
            .exits(0)
            .says("listed in");
        assert_eq!(project.read(format!("t/{list}")), after);
        let added = format!("t/regress{level}/p.sh");
        project
            .run("")
            .gives(&[("t/regress0/old.sh", "pass"), (&added, "pass")]);
    }
}

#[test]
fn every_format_takes_new_tests() {
    let cases = [
        (
            "format: golden, run: sh %s, golden: '%s.out'",
            "echo b\n",
            "new.x.out",
            "b\n",
        ),
        (
            "preset: lit",
            "; RUN: echo b | FileCheck %s\n",
            "new.x",
            "; CHECK: {{^}}b{{$}}\n; CHECK-NOT: {{.}}\n",
        ),
        (
            "format: expects, compile: 'false %s'",
            "// <Expects Status=Error/>\n",
            "new.x",
            "/>\n",
        ),
        (
            "format: directives, binary: sh",
            "#!/bin/sh\necho b\n",
            "new.x",
            "# EXPECT: b\necho b\n",
        ),
    ];
    for (keys, text, written, ending) in cases {
        let config = format!("{ROOMY}suites:\n  s: {{ root: t, include: '*.x', {keys} }}\n");
        let project = with_test(&config, "new.x", text);
        project.write("t/README", "").regress("add new.x").exits(0);
        assert!(project.read(format!("t/{written}")).ends_with(ending));
        project.run("").gives(&[("t/new.x", "pass")]);
    }
}

#[test]
fn a_directive_is_written_as_a_comment_of_the_files_language() {
    let suite = "{ format: directives, include: '*.{c,zz}', binary: echo }";
    let project = with_test(
        &format!("suites:\n  s: {suite}\n"),
        "a.c",
        "#include <a.h>\n",
    );
    project.regress("add a.c --level 0").exits(0);
    assert_eq!(project.read("a.c"), "// EXPECT: a.c\n#include <a.h>\n");
    refuses(
        project.write("b.zz", "#use x\n"),
        "add b.zz",
        "set the suite's `comment`",
    );
}

#[test]
fn a_refusal_leaves_everything_untouched() {
    let cases = [
        ("new.sh", "kill -SEGV $$", "", "a crash"),
        ("t/new.sh", "kill -SEGV $$", "", "a crash"),
        ("t/new.sh", "true", "--sibling", "printed nothing"),
        ("old.sh", "echo b", "", "exists already"),
        (
            "t/regress0/x/new.sh",
            "basename $(dirname $PWD)",
            "",
            "does not pass as t/regress2/x/new.sh",
        ),
        (
            "new.sh",
            "# EXPECT: a\necho b",
            "",
            "the expectations that it came with",
        ),
        (
            "new.sh",
            "# EXPECT: a\necho a",
            "--sibling",
            "a sibling would hide",
        ),
        ("new.txt", "echo b", "", "no suite's `include`"),
        (
            "t/a b.sh",
            "echo b",
            "",
            "would read this file's name as something else",
        ),
    ];
    for (name, text, options, reason) in cases {
        let project = project(TIGHT, "list: Makefile.tests");
        project
            .write("t/Makefile.tests", "REG0_TESTS = regress0/old.sh\n")
            .write(name, text);
        refuses(&project, &format!("add '{name}' {options}"), reason);
    }
}

#[test]
fn a_wrong_answer_or_a_folder_that_leads_outside_is_refused() {
    let project = project(
        TIGHT,
        "opposites: [[sat, unsat]], infer: [{ files: '**', pattern: ':status (sat)', output: $1 }]",
    );
    refuses(
        project.write("wrong.sh", "# :status sat\necho unsat\n"),
        "add wrong.sh",
        "from `sat` to `unsat`",
    );
    symlink(
        "../outside",
        project.write("outside/README", "").path("t/regress2"),
    )
    .unwrap();
    refuses(
        project.write("new.sh", "echo b\n"),
        "add new.sh",
        "leads outside the suite",
    );
}

#[test]
fn many_files_are_added_at_once_and_a_refusal_stops_no_other() {
    let project = project(ROOMY, "list: Makefile.tests");
    project.write("t/Makefile.tests", "REG0_TESTS = regress0/old.sh\n");
    project
        .write("z.sh", "echo z")
        .write("t/a.sh", "echo a")
        .write("bad.sh", "exit 1");
    project
        .regress("add z.sh bad.sh t/a.sh z.sh")
        .exits(1)
        .says("REFUSED bad.sh");
    assert_eq!(
        project.read("t/Makefile.tests"),
        "REG0_TESTS = \\\n\tregress0/a.sh regress0/old.sh \\\n\tregress0/z.sh\n"
    );
    assert_eq!(project.run("").exits(0).results.len(), 3);
}

#[test]
fn without_level_folders_or_a_golden_key_a_test_stays_and_checks_its_output() {
    let config = format!("{TIGHT}suites: {{ s: {{ include: '*.{{sh,zz}}', run: sh %s }} }}");
    let project = with_test(&config, "a.sh", "echo a\n");
    project
        .write("quiet.sh", "true\n")
        .write("b.zz", "echo b\n");
    project.regress("add a.sh quiet.sh b.zz").exits(0);
    assert_eq!(
        ["a.sh", "quiet.sh", "b.zz.expect"].map(|name| project.read(name)),
        [
            "# EXPECT: a\necho a\n",
            "# EXPECT:\ntrue\n",
            "# EXPECT: b\n"
        ]
    );
    project.write("levels.yaml", config.replace("sh %s", "echo %s"));
    project
        .run("")
        .gives(&[("a.sh", "fail"), ("quiet.sh", "fail"), ("b.zz", "fail")]);
}

#[test]
fn with_arguments_the_output_still_goes_to_the_golden_file() {
    let config = "suites: { s: { include: '*.sh', run: 'sh %{args} %s', golden: '%{stem}.out' } }";
    let project = with_test(config, "a.sh", "echo $-\n");
    project.regress("add a.sh -- -u").exits(0);
    assert_eq!(
        ["a.sh", "a.out"].map(|name| project.read(name)),
        ["# COMMAND-LINE: -u\necho $-\n", "u\n"]
    );
    project.run("").gives(&[("a.sh", "pass")]);
}

#[test]
fn a_new_test_stays_where_its_settings_apply() {
    let project = project(TIGHT, "overrides: [{ match: 'strict/*', args: [-u] }]");
    project
        .write("t/strict/a.sh", "echo $-\n")
        .regress("add t/strict/a.sh")
        .exits(0);
    assert_eq!(project.read("t/strict/a.sh"), "# EXPECT: u\necho $-\n");
}

#[test]
fn line_numbers_follow_the_new_directives() {
    let project = with_test(SH_SUITE, "t.sh", "grep -n '^: here' $0\n: here\n");
    project.regress("add t.sh").exits(0);
    assert!(project.read("t.sh").starts_with("# EXPECT: 3:: here\n"));
}
