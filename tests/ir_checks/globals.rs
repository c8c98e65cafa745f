//! Checks for what is defined outside functions.

use crate::{checks, comments, noted, regenerated};

const MODULE: &str = r#"@table = global [1 x [1 x i8]] [[1 x i8] c"a"]
@0 = constant i8 7

define void @f() #0 {
  store i8 0, ptr @0, align 1, !tbaa !1
}

attributes #0 = { nounwind }

!0 = !{!"acme cc version 1.2.3 (abc)"}
!1 = !{!2, i64 0}
!2 = !DIFile(filename: "f.c", directory: "/home/me")
"#;

const VARIABLES: &str = r#";.
; CHECK: @table = global [1 x [1 x i8]] {{\[\[}}1 x i8] c"a"]
; CHECK: @[[GLOB0:[0-9]+]] = constant i8 7
;.
"#;

const FUNCTION: &str = "\
; CHECK-LABEL: define void @f(
; CHECK-SAME: ) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:    store i8 0, ptr @[[GLOB0:[0-9]+]], align 1, !tbaa [[TBAA1:![0-9]+]]
;
";

const UNUSED: &str = r#";.
; CHECK: attributes #[[ATTR0]] = { nounwind }
;.
; CHECK: [[META0:![0-9]+]] = !{!"{{.*}}cc version {{.*}}"}
"#;

const REACHABLE: &str = r#"; CHECK: [[TBAA1]] = !{[[META2:![0-9]+]], i64 0}
; CHECK: [[META2]] = !DIFile(filename: "f.c", directory: {{.*}})
;.
"#;

#[test]
fn none_is_the_default_before_version_4() {
    assert_eq!(checks("--version 3", MODULE), FUNCTION);
    assert_eq!(checks("--check-globals none --version 4", MODULE), FUNCTION);
}

#[test]
fn smart_checks_the_metadata_that_functions_lead_to() {
    let expected = format!("{FUNCTION};.\n{REACHABLE}");
    for arguments in ["--version 4", "--check-globals smart --version 3"] {
        assert_eq!(checks(arguments, MODULE), expected);
    }
}

#[test]
fn all_checks_every_definition() {
    let function = FUNCTION.replace("GLOB0:[0-9]+", "GLOB0");
    let expected = [VARIABLES, &function, UNUSED, REACHABLE].concat();
    for arguments in [
        "--check-globals --version 3",
        "--check-globals all --version 5",
    ] {
        assert_eq!(checks(arguments, MODULE), expected);
    }
}

#[test]
fn a_regex_chooses_among_the_globals() {
    let arguments = "--check-globals --global-value-regex \"x\" \"[0-0]\" --version 3";
    let found = checks(arguments, MODULE);
    assert!(found.starts_with(";.\n; CHECK: @[[GLOB0:[0-9]+]] = constant i8 7\n;.\n"));
    assert!(!found.contains("@table") && !found.contains("DIFile"));
}

#[test]
fn globals_that_differ_go_to_separate_prefixes() {
    let module = |value| format!("@g = global i8 {value}\ndefine void @f() {{\n  ret void\n}}\n");
    let (one, two) = (module(1), module(2));
    let test = noted("--check-globals", &one);
    let found = regenerated(&test, &[("CHECK,A", &one), ("CHECK,B", &two)]);
    let expected = ";.\n; A: @g = global i8 1\n;.\n; B: @g = global i8 2\n;.\n; CHECK-LABEL";
    assert!(comments(&found).starts_with(expected), "{found}");
}
