//! The names of variables.

use crate::{checks, comments, noted, regenerated};

fn function(body: &[&str]) -> String {
    format!("define i8 @f(i8 %x) {{\n  {}\n}}\n", body.join("\n  "))
}

/// The checks after a pass has started to put an instruction before the other two.
fn after_insertion(arguments: &str) -> String {
    let old = function(&["%1 = mul i8 %x, 3", "ret i8 %1"]);
    let new = function(&["%1 = freeze i8 %x", "%2 = mul i8 %1, 3", "ret i8 %2"]);
    let test = regenerated(&noted(arguments, &old), &[("CHECK", &old)]);
    comments(&regenerated(&test, &[("CHECK", &new)]))
}

#[test]
fn lines_that_did_not_change_keep_their_variables() {
    for version in 1..=5 {
        let found = after_insertion(&format!("--version {version}"));
        assert!(found.ends_with("ret i8 [[TMP1]]\n;\n"), "{found}");
        assert!(found.contains("[[TMP1:%.*]] = mul"), "{found}");
    }
}

#[test]
fn names_can_be_reset() {
    let found = after_insertion("--reset-variable-names");
    assert!(found.contains("[[TMP2:%.*]] = mul i8 [[TMP1]], 3"));
}

#[test]
fn a_name_chosen_by_the_author_survives_a_change_to_its_instruction() {
    let old = function(&["%r = add i8 %x, 1", "ret i8 %r"]);
    let test = regenerated(&old, &[("CHECK", &old)]).replace("[[R", "[[SUM");
    let found = regenerated(&test, &[("CHECK", &old.replace("add", "add nuw"))]);
    assert!(found.contains("[[SUM:%.*]] = add nuw i8 [[X]], 1"));
}

#[test]
fn swapped_operands_do_not_swap_names() {
    let old = function(&["%r = and i8 %a, %b", "%s = xor i8 %r, %a"]);
    let test = regenerated(&old, &[("CHECK", &old)]);
    let found = regenerated(&test, &[("CHECK", &old.replace("%a, %b", "%b, %a"))]);
    assert!(found.contains("= and i8 [[B:%.*]], [[A:%.*]]"), "{found}");
}

#[test]
fn names_are_made_legal() {
    let found = checks("", &function(&["%a.b-c = add i8 %.x, %d$e"]));
    assert!(found.contains("[[A_B_C:%.*]] = add i8 [[DOTX:%.*]], [[D_E:%.*]]"));
}

#[test]
fn values_that_are_in_use_together_never_share_a_variable() {
    let module = function(&["%1 = add i8 %tmp1, %tmp1", "ret i8 %1"]);
    let found = checks("", &module);
    assert!(found.contains("[[TMP1:%.*]] = add i8 [[TMP2:%.*]], [[TMP2]]"));
    let found = checks("--prefix-filecheck-ir-name v", &module);
    assert!(found.contains("[[TMP1:%.*]] = add i8 [[VTMP1:%.*]], [[VTMP1]]"));
}

#[test]
fn a_local_does_not_take_the_variable_of_a_global() {
    let module = function(&["%rng0 = load i8, ptr @g, !range !0", "ret i8 %rng0"]);
    let expected = "[[RNG1:%.*]] = load i8, ptr @g, !range [[RNG0:![0-9]+]]";
    assert!(checks("", &module).contains(expected));
}
