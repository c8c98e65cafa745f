//! What each version and option makes of a function.

use crate::{DOUBLE, checks};

const BODY: &str = "\
; CHECK-NEXT:    [[SHL:%.*]] = shl i32 [[X]], 1
; CHECK-NEXT:    ret i32 [[SHL]]
;
";

const LOOP: &str = "\
define void @spin() {
entry:
  br label %0

0:                                                ; preds = %0, %entry
  %again = phi i1 [ true, %entry ], [ false, %0 ]
  br i1 %again, label %0, label %done

done:                                             ; preds = %0
  ret void
}
";

const CALLER: &str = "\
; Function Attrs: nounwind memory(none)
define void @caller() #0 {
  call void @callee() #1
  ret void
}
";

#[test]
fn version_1_captures_an_argument_where_it_is_first_used() {
    let body = BODY.replace("[[X]]", "[[X:%.*]]");
    let expected = format!("; CHECK-LABEL: @double(\n{body}");
    assert_eq!(checks("", DOUBLE), expected);
}

#[test]
fn a_short_label_is_not_left_to_match_a_call() {
    let found = checks(
        "",
        &format!("{CALLER}define void @callee() {{\n  ret void\n}}\n"),
    );
    assert!(found.contains("; CHECK-LABEL: @caller(\n"));
    assert!(found.contains("; CHECK-LABEL: define {{[^@]+}}@callee(\n"));
}

#[test]
fn each_version_has_its_own_signature() {
    for (arguments, label, same) in [
        ("--function-signature", "define {{[^@]+}}@double", "(i32"),
        ("--version 2", "define i32 @double", "(i32"),
        ("--version=3", "define i32 @double(", "i32"),
    ] {
        let header = format!("; CHECK-LABEL: {label}\n; CHECK-SAME: {same} [[X:%.*]]) {{\n");
        assert_eq!(checks(arguments, DOUBLE), header + BODY);
    }
}

#[test]
fn version_4_leaves_block_labels_as_they_are() {
    let expected = "\
; CHECK-LABEL: define void @spin() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label [[TMP0:%.*]]
; CHECK:       0:
; CHECK-NEXT:    [[AGAIN:%.*]] = phi i1 [ true, [[ENTRY:%.*]] ], [ false, [[TMP0]] ]
; CHECK-NEXT:    br i1 [[AGAIN]], label [[TMP0]], label [[DONE:%.*]]
; CHECK:       done:
; CHECK-NEXT:    ret void
;
";
    assert_eq!(checks("--version 4", LOOP), expected);
}

#[test]
fn version_5_captures_block_labels() {
    let expected = "\
; CHECK-LABEL: define void @spin() {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[BB0:.*]]
; CHECK:       [[BB0]]:
; CHECK-NEXT:    [[AGAIN:%.*]] = phi i1 [ true, %[[ENTRY]] ], [ false, %[[BB0]] ]
; CHECK-NEXT:    br i1 [[AGAIN]], label %[[BB0]], label %[[DONE:.*]]
; CHECK:       [[DONE]]:
; CHECK-NEXT:    ret void
;
";
    assert_eq!(checks("--version 5", LOOP), expected);
}

#[test]
fn attributes_are_captured_scrubbed_or_spelled_out() {
    let plain = checks("", CALLER);
    let group = " #[[ATTR1:[0-9]+]]";
    assert!(plain.contains(&format!("@callee(){group}\n")));
    let scrubbed = plain.replace(group, "");
    assert_eq!(checks("--scrub-attributes", CALLER), scrubbed);
    let spelled_out = format!("; CHECK: Function Attrs: nounwind memory(none)\n{plain}");
    assert_eq!(checks("--check-attributes", CALLER), spelled_out);
}

#[test]
fn preserved_names_are_not_captured() {
    let expected = "\
; CHECK-LABEL: define i32 @double(i32 %x) {
; CHECK-NEXT:    %shl = shl i32 %x, 1
; CHECK-NEXT:    ret i32 %shl
;
";
    assert_eq!(checks("-p --version 5", DOUBLE), expected);
}

#[test]
fn filters_choose_lines_which_need_not_be_adjacent() {
    let expected = "; CHECK-LABEL: @double(\n; CHECK:    ret i32 [[SHL:%.*]]\n;\n";
    assert_eq!(checks("--filter \"ret \"", DOUBLE), expected);
    assert_eq!(checks("--filter-out \"= shl\"", DOUBLE), expected);
}

#[test]
fn quoted_names_and_filecheck_syntax_are_matched_literally() {
    let module = "define void @\"?f@@YAXXZ\"() {\n  call void asm \"{{ [[\", \"\"()\n}\n";
    let expected = r#"; CHECK-LABEL: @"?f@@YAXXZ"(
; CHECK-NEXT:    call void asm "{{\{\{}} {{\[\[}}", ""()
;
"#;
    assert_eq!(checks("", module), expected);
}
