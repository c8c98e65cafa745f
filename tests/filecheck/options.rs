use regress::filecheck::has_unknown_option;

use crate::{call, call_with_env, expect, tells_apart};

#[test]
fn options_take_either_dashes_and_either_kind_of_value() {
    for args in [
        &["-check-prefix=A"][..],
        &["--check-prefix", "A"],
        &["-check-prefixes", "A"],
    ] {
        tells_apart(args, "A: a\nCHECK: b\n", "a", "b");
    }
}

#[test]
fn options_of_newer_versions_are_accepted() {
    tells_apart(&["--check-prefix=A,B"], "A: a\nB: b\n", "a b", "a");
    tells_apart(&["--dump-input-label-width", "9"], "CHECK: a\n", "a", "b");
}

#[test]
fn an_unknown_option_is_told_from_other_mistakes() {
    let is_unknown =
        |args: &str| has_unknown_option(&Vec::from_iter(args.split(' ').map(Into::into)));
    assert!(is_unknown("checks -v --new-option=1"));
    assert!(is_unknown("--new-option value checks"));
    assert!(!is_unknown("checks --implicit-check-not --new-option"));
    assert!(!is_unknown("checks --dump-input=maybe"));
    assert!(!is_unknown("-- --new-option"));
}

#[test]
fn every_prefix_must_be_used() {
    expect(2, &["--check-prefixes=A,B"], "A: a\n", "a");
    expect(
        0,
        &["--check-prefixes=A,B", "--allow-unused-prefixes"],
        "A: a\n",
        "a",
    );
    expect(
        2,
        &["--check-prefixes=B,C", "--allow-unused-prefixes"],
        "A: a\n",
        "a",
    );
}

#[test]
fn comment_prefixes_replace_the_defaults() {
    tells_apart(
        &["--comment-prefixes=OFF"],
        "OFF: CHECK: b\nCOM: CHECK: a\n",
        "a",
        "b",
    );
}

#[test]
fn blanks_are_alike_unless_strict() {
    expect(0, &[], "CHECK: a  b{{  c}}\n", "a\tb c");
    tells_apart(&["--strict-whitespace"], "CHECK: a  b\n", "a  b", "a b");
}

#[test]
fn full_lines_allow_margins_unless_strict() {
    tells_apart(&["--match-full-lines"], "CHECK: a\n", " a \n", "a b\n");
    tells_apart(
        &["--match-full-lines", "--strict-whitespace"],
        "CHECK: a\n",
        " a\n",
        "a\n",
    );
}

#[test]
fn case_can_be_ignored() {
    tells_apart(&["--ignore-case"], "CHECK: Ab{{C[^d]}}\n", "aBcE", "aBcD");
}

#[test]
fn variables_can_be_given() {
    tells_apart(
        &["-DX=a=b", "-D#%x,N=15", "-D#M=N+1"],
        "CHECK: [[X]] [[#M]]\n",
        "a=b 10",
        "a=b 16",
    );
}

#[test]
fn a_label_ends_the_scope_of_variables_without_a_dollar() {
    let checks = |name| format!("CHECK: [[{name}:a]]\nCHECK-LABEL: f\nCHECK: [[{name}]]\n");
    expect(0, &[], &checks("X"), "a f a");
    expect(1, &["--enable-var-scope"], &checks("X"), "a f a");
    expect(0, &["--enable-var-scope"], &checks("$X"), "a f a");
}

#[test]
fn an_implicit_not_covers_every_gap() {
    let args = ["--implicit-check-not=warn{{ing}}"];
    tells_apart(
        &args,
        "CHECK: warning: a\n",
        "warning: a",
        "warning: a\nwarning: b",
    );
    tells_apart(&args, "", "fine", "warning");
}

#[test]
fn empty_input_needs_permission() {
    expect(2, &[], "CHECK-NOT: a\n", "");
    expect(0, &["--allow-empty"], "CHECK-NOT: a\n", "");
}

#[test]
fn the_input_can_be_a_file() {
    expect(0, &["--input-file", "checks"], "CHECK: CHECK\n", "other");
}

#[test]
fn options_come_from_the_environment_and_from_files() {
    assert_eq!(
        call_with_env(&[], "-ignore-case '-DX=a b'", "CHECK: [[X]]", "A B").status,
        0
    );
    assert_eq!(
        call_with_env(&["-ignore-case=0"], "-ignore-case", "CHECK: a", "A").status,
        1
    );
    expect(0, &["@input"], "CHECK: IGNORE\n", "--ignore-case\n");
}

#[test]
fn mistakes_in_options_have_llvms_statuses() {
    for arg in [
        "--unknown",
        "--check-prefix",
        "-D",
        "--dump-input=maybe",
        "second-file",
    ] {
        expect(1, &[arg], "CHECK: a\n", "a");
    }
    for arg in [
        "--check-prefix=A B",
        "--check-prefix=RUN",
        "-DX",
        "-D#N=",
        "--input-file=absent",
    ] {
        expect(2, &[arg], "CHECK: a\n", "a");
    }
}

#[test]
fn a_malformed_implicit_not_does_not_pass_unchecked() {
    expect(2, &["--implicit-check-not={{"], "CHECK: a\n", "a");
    expect(2, &["--implicit-check-not="], "CHECK: a\n", "a");
}

#[test]
fn help_goes_to_standard_output() {
    let reply = call(&["--help"], "", "");
    assert_eq!((reply.status, &*reply.stderr), (0, ""));
    assert!(reply.stdout.contains("--check-prefixes"));
}
