//! The NOTE line, and the tests that are refused.

use bstr::ByteSlice;

use crate::{DOUBLE, NOTE, noted, refusal, regenerate, regenerated};

#[test]
fn the_note_tells_who_wrote_the_checks() {
    let after = |head: &str| regenerated(&format!("{head}\n{DOUBLE}"), &[("CHECK", DOUBLE)]);
    // Without arguments, a NOTE means version 1. An unmarked test gets the latest version.
    assert!(after(NOTE).contains("; CHECK-LABEL: @double(\n"));
    assert!(after(&format!("; A first line.\n{NOTE}")).contains("; CHECK-LABEL: @double(\n"));
    assert!(after(&format!("; RUN: true '{NOTE}'")).starts_with(&noted("--version 5", "")));
    let other = NOTE.replace("update_test", "update_llc_test");
    assert!(refusal(&other, &[("CHECK", DOUBLE)]).contains("come from update_llc_test_checks.py"));
}

#[test]
fn the_note_may_name_the_tool() {
    let second_run = "; RUN: sed s/shl/add/ %S/0.txt | FileCheck %s --check-prefix=SED\n";
    let test = format!("{second_run}{DOUBLE}; SED-NOT: mul\n");
    let after = |arguments| regenerated(&noted(arguments, &test), &[("CHECK", DOUBLE)]);
    assert!(after("").contains("SED-LABEL"));
    let found = after("--tool cat");
    assert!(found.contains("CHECK-LABEL") && !found.contains("SED-LABEL"));
}

#[test]
fn only_a_module_with_a_definition_is_ir() {
    let is_ir = |output| regenerated(DOUBLE, &[("CHECK", output)]).contains(NOTE);
    assert!(is_ir(DOUBLE));
    assert!(!is_ir("declare void @f()\n"));
    assert!(!is_ir("f:\n\tretq\n"));
    assert!(!is_ir("--- |\n  define void @f() {\n    ret void\n  }\n"));
    let not_utf8 = regenerate(b"; RUN: printf 'f:\\n\\377\\n' | FileCheck %s\n", &[]).unwrap();
    assert!(not_utf8.contains_str("CHECK") && !not_utf8.contains_str(NOTE));
}

#[test]
fn unsupported_options_are_refused_by_name() {
    for option in [
        "--replace-value-regex",
        "--function double",
        "--version 6",
        "--check-globals some",
    ] {
        let reason = refusal(&noted(option, DOUBLE), &[("CHECK", DOUBLE)]);
        assert!(reason.contains(&format!("`{option}`")), "{reason}");
    }
    let later = noted("", "; UTC_ARGS: --scrub-attributes\n");
    assert!(refusal(&later, &[("CHECK", DOUBLE)]).contains("`--scrub-attributes`"));
    assert!(refusal(&noted("--filter '('", ""), &[("CHECK", DOUBLE)]).contains("`--filter`"));
}

#[test]
fn checks_that_are_not_ours_are_refused() {
    let hands_off = format!("; NOTE: Do not autogenerate\n{DOUBLE}");
    assert!(refusal(&hands_off, &[("CHECK", DOUBLE)]).contains("Do not autogenerate"));
    let other = NOTE.replace("update_test", "update_mir_test");
    assert!(refusal(&other, &[("CHECK", DOUBLE)]).contains("update_mir_test_checks.py"));
}

#[test]
fn an_empty_output_does_not_erase_the_checks() {
    let test = regenerated(DOUBLE, &[("CHECK", DOUBLE)]);
    assert!(refusal(&test, &[("CHECK", "\n")]).contains("has gone from the output"));
    assert!(
        refusal(&noted("", DOUBLE), &[("CHECK", "\n")]).contains("none of the test's functions")
    );
}
