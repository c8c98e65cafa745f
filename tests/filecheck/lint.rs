use regress::filecheck::{Finding, check_lines, typos, unused_checks};

use crate::in_process;

fn names(list: &str) -> Vec<String> {
    list.split_whitespace().map(String::from).collect()
}

fn typos_in(line: &str) -> Vec<Finding> {
    let text = format!("; CHECK: first\n{line}\n");
    typos(
        text.as_bytes(),
        &names("CHECK ARM CHECK-LE"),
        &names("COM RUN"),
    )
}

#[test]
fn typos_come_with_their_likely_spelling() {
    for (line, meant) in [
        ("; CHECK-NEXT foo", "CHECK-NEXT"),
        ("; CHECK-NEXT and i32 %a, 1", "CHECK-NEXT"),
        ("; CHECK-NEXT : foo", "CHECK-NEXT"),
        ("; CHECK-NEXT; foo", "CHECK-NEXT"),
        ("; CHECK NEXT: foo", "CHECK-NEXT"),
        ("; CHECKNEXT: foo", "CHECK-NEXT"),
        ("// CHECK-NXET: foo", "CHECK-NEXT"),
        ("# CHECK_NEXT: foo", "CHECK-NEXT"),
        ("; check-next: foo", "CHECK-NEXT"),
        ("; CHECK-LABLE: foo", "CHECK-LABEL"),
        ("; CHECK-DGA: foo", "CHECK-DAG"),
        ("; CHECK-EMPTY", "CHECK-EMPTY"),
        ("; CHECK-COUNT2: foo", "CHECK-COUNT-2"),
        ("; CHECK{LITERL}: foo", "CHECK{LITERAL}"),
        ("; CHEKC: foo", "CHECK"),
        ("; CHEK-LE-NOT: foo", "CHECK-LE-NOT"),
        ("; CHECK foo", "CHECK"),
        ("; ARM-LABEL foo:", "ARM-LABEL"),
        ("; ARM mov {{r.}}", "ARM"),
        ("; CHECK-COUNT: foo", "CHECK-COUNT-n"),
        ("; CHECK-CONUT-2: foo", "CHECK-COUNT-2"),
        ("; CHECK COUNT-2: foo", "CHECK-COUNT-2"),
        ("; CHECK- NEXT: foo", "CHECK-NEXT"),
        ("; CHECK.NEXT: foo", "CHECK-NEXT"),
        ("; CHECK\u{2013}NEXT: foo", "CHECK-NEXT"),
        ("; CHECK\u{ff1a}foo", "CHECK"),
        ("; CHECK-NXET{LITERAL}: foo", "CHECK-NEXT"),
        ("; CHECK-NEXT-LITERAL: foo", "CHECK-NEXT{LITERAL}"),
        ("; CHECK(LITERAL): foo", "CHECK{LITERAL}"),
        ("int x; // CHECK-NXET: foo", "CHECK-NEXT"),
        ("(* CHECK-LABLE: foo *)", "CHECK-LABEL"),
    ] {
        let messages: Vec<String> = typos_in(line).into_iter().map(|it| it.message).collect();
        assert_eq!(
            messages,
            [format!("this is not a check; did you mean `{meant}:`?")],
            "{line}"
        );
    }
}

#[test]
fn every_combination_of_suffixes_is_reported_by_us_or_by_filecheck() {
    let suffixes = ["NEXT", "SAME", "EMPTY", "NOT", "DAG", "LABEL", "COUNT-2"];
    for first in suffixes {
        for second in suffixes.iter().chain(&["2"]) {
            for end in [":", "{LITERAL}:"] {
                let line = format!("; CHECK-{first}-{second}{end} foo");
                let checks = format!("CHECK: a\n{line}\n");
                let status = in_process::call(&[], checks.as_bytes(), b"a", &|| false).status;
                let found = typos_in(&line);
                match &found[..] {
                    [] => assert_eq!(status, 2, "{line}"),
                    [typo] => {
                        assert_eq!(status, 0, "{line}");
                        assert!(typo.message.ends_with("allows only one suffix"), "{line}");
                    }
                    _ => panic!("{line}: {found:?}"),
                }
            }
        }
    }
}

#[test]
fn a_comment_leader_of_dashes_hides_a_check_that_touches_it() {
    assert!(
        typos_in("--CHECK: foo")[0]
            .message
            .ends_with("put a space after `--`")
    );
    assert_eq!(typos_in("-- CHECK: foo"), []);
}

#[test]
fn a_typo_is_located_at_its_word() {
    let finding = &typos_in("; CHEKC: foo")[0];
    assert_eq!((finding.line, finding.span.clone()), (2, 17..22));
}

#[test]
fn prose_code_and_other_prefixes_are_no_typos() {
    for line in [
        "; CHECK that nothing is folded",
        "; CHECK lines were written by hand",
        "; CHECK-NOT is too weak here",
        "; Check: the result is zero",
        "; ARM has no such instruction",
        "; ARM mode only",
        "check:",
        "check-next:",
        "  CHECK(x == 1);",
        "; CHECK-BE: foo",
        "; CHECK-TEXT: foo",
        "; CHECK2: foo",
        "; CHECK-2: foo",
        "; CHECK-NOT-ODR-NOT: foo",
        "; COM: CHECK-DAG-COUNT-2: foo",
        "; RUN: FileCheck --check-prefix=CHECK-SAME\n; CHECK-SAME-NEXT: foo",
        "; CHECK: call @f(CHECK-NXET: 1)",
        "  case CHECK_NEXT:",
        "  x = y ? CHECK_NOT: 0;",
        "; XCHECK: foo",
        "; CHECK-COUNT-2: foo",
        "; CHECK-DAG{LITERAL}: foo",
        "; COM: CHECK-NEXT foo",
        "; RUN: FileCheck --check-prefix=CHECK-NXT\n; CHECK-NXT: foo",
    ] {
        assert_eq!(typos_in(line), [], "{line}");
    }
}

#[test]
fn each_unused_prefix_is_found_once() {
    let text = b"; RUN: tool\n; REQUIRES: x\n; NOTE: {{a}}\n; FIXME-NEXT: a\n; WARNING: slow\n\
        ; AVX2: a\n; AVX512: b\n; OLD: c\n; OLD-NEXT: d\n; CHECK: e\nentry:\n";
    let lines = |used| -> Vec<usize> {
        let findings = unused_checks(text, &names(used), &names("COM RUN"));
        findings.iter().map(|it| it.line).collect()
    };
    assert_eq!(lines("AVX2"), [7, 8, 10]);
    assert!(lines("AVX2 AVX512 OLD CHECK").is_empty());
    assert_eq!(lines(""), [8, 10]);
}

#[test]
fn check_lines_are_those_that_filecheck_reads() {
    let text = b"; A-LABEL: f\n; COM: A: x\n; B: y\ncode ; A-NEXT: z\n";
    assert_eq!(
        check_lines(text, &names("A"), &names("COM")),
        [(1, true), (4, false)]
    );
}
