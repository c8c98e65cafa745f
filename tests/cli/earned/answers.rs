//! An answer that a test states stands.

use super::suite;
use crate::support::{Project, check_in};

/// The solver prints the words of the test's `; prints` comment.
fn solver_suite() -> Project {
    let project = suite("preset: smtlib, binary: ./solver");
    project.script("solver", "sed -n 's/^; prints //p' $1 | tr ' ' '\\n'");
    project
}

fn benchmark(statuses: &[&str], prints: &str) -> String {
    let question = |statuses: &&str| {
        let lines = statuses
            .split_whitespace()
            .map(|status| match status.strip_prefix(';') {
                Some(status) => format!("; (set-info :status {status})\n"),
                None => format!("(set-info :status {status})\n"),
            });
        lines.collect::<String>() + "(check-sat)\n"
    };
    format!(
        "{}; prints {prints}\n",
        statuses.iter().map(question).collect::<String>()
    )
}

#[test]
fn an_unknown_status_allows_any_answer_and_nothing_else() {
    check_in(
        &solver_suite(),
        "",
        &[
            (
                "sat.smt2",
                &benchmark(&["unknown", "unsat"], "sat unsat"),
                "pass",
            ),
            (
                "unknown.smt2",
                &benchmark(&["unsat", "unknown"], "unsat unknown"),
                "pass",
            ),
            (
                "error.smt2",
                &benchmark(&["unknown", "unsat"], "error unsat"),
                "fail",
            ),
            (
                "wrong.smt2",
                &benchmark(&["unknown", "unsat"], "sat sat"),
                "fail",
            ),
            (
                "overruled.smt2",
                &benchmark(&["unknown unsat"], "unsat"),
                "pass",
            ),
            ("no-answer.smt2", &benchmark(&["unknown"], "sat"), "error"),
        ],
    );
}

#[test]
fn a_commented_status_counts_only_when_there_is_no_other() {
    check_in(
        &solver_suite(),
        "",
        &[
            ("both.smt2", &benchmark(&[";sat unsat"], "unsat"), "pass"),
            ("only.smt2", &benchmark(&[";sat"], "unsat"), "fail"),
        ],
    );
}

#[test]
fn lint_reports_an_expectation_against_the_status() {
    let project = solver_suite();
    project
        .write(
            "a.smt2",
            benchmark(&["unsat"], "sat") + "; EXPECT: unknown\n",
        )
        .regress("lint")
        .exits(0);
    project.write("a.smt2", benchmark(&["unsat"], "sat") + "; EXPECT: sat\n");
    project
        .regress("lint")
        .exits(1)
        .says("a.smt2:1: the test states `unsat` here, and expects `sat`");
}
