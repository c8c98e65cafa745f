//! Tests with several RUN lines.

use crate::{DOUBLE, comments, noted, refusal, regenerated};

fn returning(name: &str, value: u8) -> String {
    format!("define i8 @{name}() {{\n  ret i8 {value}\n}}\n")
}

fn checked(prefix: &str, name: &str, value: u8) -> String {
    format!("; {prefix}-LABEL: @{name}(\n; {prefix}-NEXT:    ret i8 {value}\n;\n")
}

#[test]
fn what_is_common_is_checked_once() {
    let one = returning("same", 0) + &returning("other", 1);
    let two = returning("same", 0) + &returning("other", 2);
    let found = regenerated(&noted("", &one), &[("ALL,A", &one), ("ALL,B", &two)]);
    let expected = [("ALL", "same", 0), ("A", "other", 1), ("B", "other", 2)];
    let expected = expected.map(|(prefix, name, value)| checked(prefix, name, value));
    assert_eq!(comments(&found), expected.concat());
}

#[test]
fn a_function_that_one_run_deletes_is_not_common() {
    let (kept, both) = (returning("f", 0), returning("f", 0) + &returning("g", 1));
    let found = regenerated(&noted("", &both), &[("ALL,A", &both), ("ALL", &kept)]);
    let expected = checked("ALL", "f", 0) + &checked("A", "g", 1);
    assert_eq!(comments(&found), expected);
}

#[test]
fn prefixes_without_checks_are_listed_at_the_end() {
    let runs = [("CHECK,B", DOUBLE), ("CHECK,A", DOUBLE)];
    let found = regenerated(DOUBLE, &runs);
    assert!(found.ends_with("below this line:\n; A: {{.*}}\n; B: {{.*}}\n"));
    let test = noted("--no-generate-body-for-unused-prefixes", DOUBLE);
    assert!(regenerated(&test, &runs).ends_with("%shl\n}\n"));
}

#[test]
fn the_names_of_arguments_are_no_disagreement() {
    let renamed = DOUBLE.replace("%x", "%y");
    let found = regenerated(DOUBLE, &[("CHECK", DOUBLE), ("CHECK", &renamed)]);
    assert!(found.contains("; CHECK-SAME: i32 [[Y:%.*]]) {\n"));
}

#[test]
fn a_disagreement_may_not_cost_a_function_its_checks() {
    let one = returning("f", 0) + &returning("g", 1);
    let two = returning("f", 0) + &returning("g", 2);
    let runs = [("CHECK", one.as_str()), ("CHECK", &two)];
    let reason = "RUN lines that share a prefix print different code for @g; \
        give `cat %S/0.txt";
    assert!(refusal(&one, &runs).contains(reason));
    assert!(refusal(&regenerated(&one, &runs[..1]), &runs).contains(reason));

    let never_checked = regenerated(&noted("", &one), &runs);
    assert_eq!(comments(&never_checked), checked("CHECK", "f", 0));
}
