use crate::{call, in_process};

#[track_caller]
fn assert_holds(message: &str, part: &str) {
    assert!(message.contains(part), "no `{part}` in:\n{message}");
}

#[test]
fn a_failure_shows_the_check_the_search_the_difference_and_the_values() {
    let checks = "CHECK: [[X:%.*]] = load\nCHECK: store i32 [[X]], ptr %p\n";
    let input = "%a = load\n2\n3\n4\n5\n6\nstore i64 %a, ptr %p\n8\n9\n10\n11\n";
    let expected = "\
error: CHECK: no match in the input
  --> checks:2
   |
 2 | CHECK: store i32 [[X]], ptr %p
   |        ^^^^^^^^^^^^^^^^^^^^^^^ column 8
  searched lines 1 to 11 of <stdin>:
     1 | %a = load
       |          - the search starts here
     2 | 2
     3 | 3
   ...
     6 | 6
     7 | store i64 %a, ptr %p
       |       ^^^ expected `i32`
     8 | 8
   ...
    11 | 11
  with X = `%a`
";
    assert_eq!(call(&[], checks, input).stderr, expected);
}

#[test]
fn words_that_a_wildcard_completes_are_not_blamed() {
    let message = call(&[], "CHECK: mov r{{[0-9]+}}, 5\n", "mov r12, 6\n").stderr;
    assert_holds(&message, "^ expected `5`");
    assert_eq!(message.matches("expected").count(), 1, "{message}");
}

#[test]
fn misplaced_matches_are_pointed_out() {
    assert_holds(
        &call(&[], "CHECK: a\nCHECK-NEXT: b\n", "a\nx\nb").stderr,
        "too late",
    );
    assert_holds(
        &call(&[], "CHECK: a\nCHECK-NEXT: b\n", "a b").stderr,
        "too early",
    );
    assert_holds(
        &call(&[], "CHECK: b\nCHECK: a\n", "a\nb").stderr,
        "before the search starts",
    );
}

#[test]
fn every_failed_block_is_reported_even_after_a_missing_label() {
    let checks =
        "CHECK-LABEL: f:\nCHECK: x\nCHECK-LABEL: g:\nCHECK: y\nCHECK-LABEL: h:\nCHECK: z\n";
    let verdict = in_process::call(&[], checks.as_bytes(), b"f:\nh:\n", &|| false);
    let lines: Vec<usize> = verdict.failures.iter().map(|it| it.line).collect();
    assert_eq!((verdict.status, lines), (1, vec![2, 3, 6]));
    assert_eq!(
        verdict.failures[1].summary,
        "CHECK-LABEL: no match in the input"
    );
}

#[test]
fn many_failures_get_a_line_each() {
    let message = call(
        &[],
        "CHECK-LABEL: f\nCHECK: x\n".repeat(30),
        "f\n".repeat(30),
    )
    .stderr;
    assert_eq!(message.matches("error: ").count(), 30);
    assert!(
        message.ends_with("error: checks:60: CHECK: no match in the input\n"),
        "{message}"
    );
}

#[test]
fn input_cannot_reach_the_terminal_or_flood_it() {
    let input = format!("{0}\x1b[2J\u{9b}bad\x07{0}", "é".repeat(50_000));
    let message = call(&[], "CHECK-NOT: bad\n", input).stderr;
    assert_holds(&message, r"é\x1b[2J\u{9b}bad\x07é");
    assert!(message.len() < 1000 && !message.contains(['\x1b', '\x07', '\u{9b}']));
}

#[test]
fn the_input_is_dumped_only_on_request() {
    let input = format!("a\n{}b\n", "filler\n".repeat(20));
    let dump = |args| call(args, "CHECK: a\nCHECK-NOT: x\nCHECK: b\n", &input).stderr;
    assert_eq!(dump(&[]) + &dump(&["--dump-input=fail", "-v"]), "");
    assert_eq!(dump(&["--dump-input=always"]).matches("filler").count(), 20);
    let expected = "\
annotated input (<stdin>):
     1 | a
       | - CHECK on line 1: matched
       |  ~ CHECK-NOT on line 2: absent, as it should be
   ...
    22 | b
       | - CHECK on line 3: matched
";
    let args = [
        "-dump-input=always",
        "-vv",
        "-dump-input-filter=annotation",
        "-dump-input-context=0",
    ];
    assert_eq!(dump(&args), expected);
    assert_holds(
        &dump(&["--dump-input=never", "-v"]),
        "remark: checks:3: CHECK: matched (<stdin>:22)",
    );
}
