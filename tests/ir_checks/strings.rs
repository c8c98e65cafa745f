//! Text in quotes is checked as it is.

use crate::checks;

#[test]
fn nothing_in_a_string_is_a_value_or_a_comment() {
    for instruction in [
        r#"store [7 x i8] c"%.2f ms", ptr null"#,
        r#"call void asm "mov %eax, %p ", ""()"#,
        r#"call void asm "mov r0, #1 @2 !3 label %b ", ""()"#,
        r#"call void asm "nop ; a comment", "r"(i8 1)"#,
        r#"call void @"a %b #1 c"()"#,
    ] {
        let module = format!("define void @f(ptr %p) {{\n  {instruction} ; \"note\n}}\n");
        for version in ["--version 1", "--version 5"] {
            let found = checks(version, &module);
            assert!(
                found.contains(&format!("-NEXT:    {instruction}\n")),
                "{found}"
            );
        }
    }
}

#[test]
fn values_beside_strings_are_still_captured() {
    let module = r#"define void @f() {
  %a = call i8 asm "%a ;", "=r,r"(i8 %b) #0
  call %T @"g h"(i8 %a)
}
"#;
    let expected = r#"; CHECK-LABEL: @f(
; CHECK-NEXT:    [[A:%.*]] = call i8 asm "%a ;", "=r,r"(i8 [[B:%.*]]) #[[ATTR0:[0-9]+]]
; CHECK-NEXT:    call [[T:%.*]] @"g h"(i8 [[A]])
;
"#;
    assert_eq!(checks("", module), expected);
}

#[test]
fn strings_in_definitions_are_checked_whole() {
    let global = r##"@s = constant [14 x i8] c"#1 @2 !3 ;a;b\00""##;
    let module = format!("{global}\ndefine void @f() {{\n  ret void\n}}\n");
    assert!(checks("--check-globals", &module).contains(&format!("; CHECK: {global}\n")));
}
