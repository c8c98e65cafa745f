//! Arguments and input reach the command that they are meant for.

use super::suite;
use crate::support::check_in;

#[test]
fn arguments_go_to_the_one_program_that_is_no_utility() {
    let commands = [
        "echo compiling >&2 && ./cc %s",
        "mkdir -p %T/x; cd %T/x && ./cc %s | sort",
        "cat %s | V=1 ./cc",
        "./cc %s $(echo) # a comment",
        "if true; then ./cc %s; fi",
        "./cc %s > %t && cat %t",
    ];
    for command in commands {
        let project = suite(&format!(
            "include: '*.c', run: '{command}', args: -O2, golden: '%s.out'"
        ));
        project
            .script("cc", "for last; do :; done; echo $last")
            .write("a.c.out", "-O2\n");
        check_in(&project, "", &[("a.c", "", "pass")]);
    }
}

#[test]
fn arguments_with_no_certain_place_are_refused() {
    for command in ["./cc %s | ./vm", "./cc %s && ./cc %s", "sh -c \"./cc %s\""] {
        let project = suite(&format!("include: '*.c', run: '{command}'"));
        project
            .script("cc", "true")
            .script("vm", "cat")
            .write("a.c", "");
        project.regress("").exits(0);
        project.regress("-- -O2").exits(2).says("write `%{args}`");
        check_in(&project, "", &[("a.c", "// COMMAND-LINE: -O2", "error")]).says("write `%{args}`");
    }
}

#[test]
fn every_command_of_a_scrubber_shares_its_input() {
    let test = |scrubber| format!("# SCRUBBER: {scrubber}\n# EXPECT: b\necho a; echo b");
    check_in(
        &suite("format: directives, include: '*.sh', binary: sh"),
        "",
        &[
            ("a.sh", &test("mkdir -p %T/x && grep b"), "pass"),
            ("b.sh", &test("true; tail -n 1"), "pass"),
        ],
    );
}

#[test]
fn the_summary_counts_what_was_checked() {
    let project = suite("preset: lit");
    project.write(
        "a.test",
        "RUN: true\nRUN: printf 'a\\nb' | FileCheck %s\nCHECK: a\nCHECK: b",
    );
    project.regress("").exits(0).says("1 test, 4 expectations");
}
