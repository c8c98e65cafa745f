//! Where checks go, and what is left alone.

use crate::{NOTE, noted, regenerate, regenerated};

const NOTHING: &str = "define void @f() {\n  ret void\n}\n";
const CHECKS: &str = "; CHECK-LABEL: @f(\n; CHECK-NEXT:    ret void\n;\n";

#[test]
fn an_unmarked_test_gets_the_latest_version_in_place_of_its_checks() {
    let test = "\
; About f.
; CHECK-NOT: unreachable
define void @f() {
  ; CHECK-COUNT-2: call
  ret void
}
";
    let expected = "\
; About f.
define void @f() {
; CHECK-LABEL: define void @f() {
; CHECK-NEXT:    ret void
;
  ret void
}
";
    let found = regenerated(test, &[("CHECK", NOTHING)]);
    assert_eq!(found, noted("--version 5", expected));
}

#[test]
fn every_other_byte_is_kept() {
    let start = b"; caf\xe9 \n; CHECK: declare\ndefine void @f() {\n; OTHER: ret\n".as_slice();
    let end = b"\n\tret void  \n;\n}".as_slice();
    let note = format!("; A first line.\n{NOTE} UTC_ARGS: --verbose\n");
    let test = [note.as_bytes(), start, end].concat();
    let expected = [note.as_bytes(), start, CHECKS.as_bytes(), end].concat();
    let output = format!("declare void @g()\n{NOTHING}");
    let runs = [("CHECK", output.as_str())];
    assert_eq!(regenerate(&test, &runs).unwrap(), expected);
    assert_eq!(regenerate(&expected, &runs).unwrap(), expected);
}

#[test]
fn a_function_on_one_line_is_checked_below_it() {
    let (f, g) = (NOTHING, NOTHING.replace("@f", "@g"));
    let one_line = "define void @f() { ret void }\n";
    let test = noted("", &format!("{one_line}\n; About g.\n{g}"));
    let checked_g = g.replace("{\n", &format!("{{\n{}", CHECKS.replace("@f", "@g")));
    let expected = noted("", &format!("{one_line}{CHECKS}\n; About g.\n{checked_g}"));
    assert_eq!(
        regenerated(&test, &[("CHECK", &format!("{f}{g}"))]),
        expected
    );
}

#[test]
fn a_disabled_part_is_left_alone() {
    let g = "define void @g() {\n; CHECK: @g\n  ret void\n}\n";
    let part = format!("; UTC_ARGS: --disable\n{g}; UTC_ARGS: --enable\n");
    let test = noted("", &format!("{part}{NOTHING}"));
    let expected = format!("{part}define void @f() {{\n{CHECKS}  ret void\n}}\n");
    let found = regenerated(&test, &[("CHECK", &format!("{g}{NOTHING}"))]);
    assert_eq!(found, noted("", &expected));
}

#[test]
fn with_generated_functions_all_checks_go_at_the_end() {
    let test = noted("--include-generated-funcs", NOTHING);
    let output = NOTHING.replace("@f", "@f.cold") + NOTHING;
    let expected = format!("{test}{};\n{CHECKS}", CHECKS.replace("@f", "@f.cold"));
    assert_eq!(regenerated(&test, &[("CHECK", &output)]), expected);
}
