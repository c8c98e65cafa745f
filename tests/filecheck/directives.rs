use crate::{expect, tells_apart};

#[test]
fn plain_checks_match_in_order() {
    tells_apart(&[], "CHECK: a\nCHECK: b\n", "a b", "b a");
}

#[test]
fn next_same_and_empty_mind_the_line() {
    tells_apart(&[], "CHECK: a\nCHECK-NEXT: b\n", "a\r\nb", "a\n\nb");
    tells_apart(&[], "CHECK: a\nCHECK-NEXT: b\n", "a\rb", "a b\nb");
    tells_apart(&[], "CHECK: a\nCHECK-SAME: b\n", "a b", "a\nb");
    tells_apart(
        &[],
        "CHECK: a\nCHECK-EMPTY:\nCHECK-NEXT: b\n",
        "a\n\nb",
        "a\n \nb",
    );
}

#[test]
fn not_covers_the_gap_between_its_neighbours() {
    tells_apart(
        &[],
        "CHECK: a\nCHECK-NOT: x\nCHECK: b\n",
        "x a b x",
        "a x b",
    );
    tells_apart(&[], "CHECK: a\nCHECK-NOT: x\n", "x a", "a\n\nx");
}

#[test]
fn not_sees_variables_of_the_check_after_it() {
    tells_apart(&[], "CHECK-NOT: [[X]]\nCHECK: =[[X:.]]\n", "a =b", "b =b");
}

#[test]
fn dag_matches_in_any_order_without_overlap() {
    tells_apart(
        &[],
        "CHECK-DAG: a\nCHECK-DAG: b\nCHECK: c\n",
        "b a c",
        "b c a",
    );
    tells_apart(&[], "CHECK-DAG: ab\nCHECK-DAG: bc\n", "abc bc", "abc");
    expect(
        0,
        &["--allow-deprecated-dag-overlap"],
        "CHECK-DAG: ab\nCHECK-DAG: bc\n",
        "abc",
    );
}

#[test]
fn not_orders_the_dag_groups_around_it() {
    let checks = "CHECK-DAG: a\nCHECK-NOT: x\nCHECK-DAG: b\n";
    tells_apart(&[], checks, "a b x", "a x b");
    expect(1, &[], checks, "b a");
}

#[test]
fn labels_confine_the_checks_between_them() {
    tells_apart(
        &[],
        "CHECK-LABEL: f:\nCHECK: x\nCHECK-LABEL: g:\n",
        "f: x g:",
        "f: g: x g:",
    );
}

#[test]
fn count_repeats_a_check() {
    tells_apart(&[], "CHECK-COUNT-3: a\n", "a a\na", "a a");
}

#[test]
fn literal_switches_off_pattern_syntax() {
    tells_apart(
        &[],
        "CHECK{LITERAL}: [[a]] {{b}}\n",
        "[[a]] {{b}}",
        "[[a]] b",
    );
}

#[test]
fn comments_and_longer_words_hide_a_prefix() {
    expect(
        0,
        &[],
        "COM: CHECK: x\nRUN: CHECK: x\nMY-CHECK: x\nCHECK-NXET: x\nCHECK: a\n",
        "a",
    );
}

#[test]
fn a_missing_final_newline_changes_nothing() {
    tells_apart(&[], "CHECK: a\nCHECK-EMPTY:", "a\n\n", "a\nb");
    expect(2, &[], "CHECK:", ":");
}

#[test]
fn malformed_directives_are_trouble() {
    for checks in [
        "nothing\n",
        "CHECK:\n",
        "CHECK-DAG: a\nCHECK-NEXT: a\n",
        "CHECK: a\nCHECK_NEXT: a\n",
        "CHECK: a\nCHECK-EMPTY: a\n",
        "CHECK-DAG-NOT: a\n",
        "CHECK-COUNT-0: a\n",
        "CHECK-LABEL: [[X:a]]\n",
    ] {
        expect(2, &[], checks, "a");
    }
}
