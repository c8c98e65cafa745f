use super::solver;
use crate::support::Project;

#[test]
fn each_failure_has_its_kind() {
    let table = [
        ("echo sat", "wrong-answer"),
        ("echo sat; exit 3", "wrong-answer"),
        ("kill -SEGV $$", "crash"),
        (
            "echo '==7==ERROR: AddressSanitizer: SEGV' >&2; exit 1",
            "crash",
        ),
        ("echo unknown", "gave-up"),
        ("echo unsat; exit 3", "exit"),
        ("echo '(error \"not sat\")'", "output"),
        ("sleep 20", "limit"),
    ];
    for (body, kind) in table {
        let timeout = if kind == "limit" {
            "--timeout 0.1s"
        } else {
            ""
        };
        let ran = solver(body).write("a.smt2", "; EXPECT: unsat").run(timeout);
        assert_eq!(ran.exits(1).result("a.smt2")["kind"], kind, "{body}");
    }
}

#[test]
fn many_failures_are_grouped_by_cause_with_the_worst_first() {
    let project = solver(
        r#"case $1 in z*) echo sat;; *) echo "/b/$$/s: x.c:9: f: Assertion \`p' failed." >&2; kill -ABRT $$;; esac"#,
    );
    for name in ('a'..='o').chain(['z']) {
        project.write(format!("{name}.smt2"), "; EXPECT: unsat");
    }
    let ran = project.regress("-j1 --json all.jsonl");
    ran.says("15 tests, crash: died by signal 6 (SIGABRT); s: x.c:9: f: Assertion `p' failed.")
        .says("by kind: 1 wrong-answer, 15 crash")
        .says("  FAIL z.smt2\n  FAIL a.smt2");
    assert_eq!(ran.stdout.matches("rerun:").count(), 11);
    project
        .regress("report all.jsonl --kind wrong-answer")
        .exits(1)
        .says("z.smt2")
        .never_says("a.smt2");
}

#[test]
fn the_cause_of_an_abort_is_its_fatal_message() {
    let project = solver("echo 'Fatal failure within f() at ./src/a.cpp:7' >&2; kill -ABRT $$");
    let ran = project.write("a.smt2", "; EXPECT: sat").run("");
    let cause = "died by signal 6 (SIGABRT); Fatal failure within f() at a.cpp:7";
    assert_eq!(ran.result("a.smt2")["cause"], cause);
}

#[test]
fn checks_that_fail_at_the_same_word_have_one_cause() {
    let project = crate::support::Project::new("suites: { s: { preset: lit } }");
    let reordered = "a line has other names or numbers, or has them in another order";
    for (output, check, cause) in [
        ("%x = add nuw i8", "= add i8", "`nuw` is new in a line"),
        ("%y = mul nuw i32", "= mul i32", "`nuw` is new in a line"),
        (
            "or %x, splat (i8 1)",
            "or %x, <i8 1, i8 1>",
            "`splat` is new in a line",
        ),
        (
            "and %a, splat (i1 true)",
            "and [[A:%.*]], <i1 true>",
            "`splat` is new in a line",
        ),
        (
            "%x = fadd float",
            "= fadd nnan float",
            "`nnan` is missing in a line",
        ),
        ("select %right, %left", "select %left, %right", reordered),
    ] {
        let text = format!(
            "RUN: echo '{}' | FileCheck %s\nCHECK: {check}",
            output.replace('%', "%%")
        );
        let ran = project.write("a.test", text).run("");
        assert_eq!(ran.result("a.test")["cause"], cause, "{output}");
    }
}

#[test]
fn the_summary_counts_what_it_does_not_list() {
    let project = solver("echo ${1%-*}");
    for number in 0..44 {
        project.write(format!("{}-{number}.smt2", number / 2), "; EXPECT: x");
    }
    let ran = project.regress("");
    ran.says("4 more tests failed for other reasons");
    assert_eq!(ran.stdout.matches("such as").count(), 20);
}

#[test]
fn compare_gives_reasons_and_leaves_out_what_was_not_selected() {
    let project = solver("echo sat");
    project
        .write("a.smt2", "; EXPECT: sat")
        .write("b.smt2", "; EXPECT: sat")
        .regress("")
        .exits(0);
    project
        .script("solver", "echo unsat")
        .regress("a.smt2")
        .exits(1);
    project
        .regress("compare")
        .exits(1)
        .says("wrong-answer: line 1 of stdout was `unsat`")
        .says("left out 1 test that the second run did not select")
        .never_says("removed");
    project.regress("compare --kind crash").exits(0);
    let history = project.regress("history a.smt2").stdout;
    let statuses = history
        .lines()
        .skip(1)
        .map(|line| line.split_whitespace().nth(2));
    assert_eq!(Vec::from_iter(statuses), [Some("fail"), Some("pass")]);
}

#[test]
fn compare_sees_a_change_that_all_short_tests_share() {
    let project = solver("");
    let write = |name: &str, seconds: &dyn Fn(usize) -> f64, mebibytes: u64| {
        let line = |number| {
            let run = serde_json::json!({ "tester": "base", "status": "pass", "cpu_seconds": seconds(number), "peak_bytes": mebibytes << 20 });
            let outcome = serde_json::json!({ "test": format!("{number}"), "suite": "s", "level": 0, "status": "pass", "seconds": 0, "runs": [run], "version": 1 });
            format!("{outcome}\n")
        };
        project.write(name, (0..40).map(line).collect::<String>());
    };
    write("old", &|_| 0.01, 4);
    write("slow", &|_| 0.03, 4);
    write("large", &|_| 0.01, 40);
    write("noisy", &|number| if number < 5 { 0.15 } else { 0.01 }, 5);
    project
        .regress("compare old slow")
        .exits(1)
        .says("(3.0x)  all 40 passing tests together");
    project
        .regress("compare old large")
        .exits(1)
        .says("(10.0x)  all 40 passing tests on average");
    project
        .regress("compare old slow --html slow")
        .exits(2)
        .says("would overwrite");
    project
        .regress("compare old noisy")
        .exits(0)
        .says("no changes");
}

#[test]
fn the_preset_of_lit_configurations_still_guards_answers() {
    let project = Project::new("suites: { s: { preset: llvm } }");
    project
        .write("a.test", "RUN: echo unsat | diff - %s.expected\n")
        .write("a.test.expected", "sat\n");
    project.regress("bless").exits(1).says("--force");
    assert_eq!(project.read("a.test.expected"), "sat\n");
}
