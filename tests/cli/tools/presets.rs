//! The presets, with the programs that they are for.

use crate::support::{Project, check_in};

pub fn the_csharp_preset_compiles_and_runs() {
    check_in(
        &Project::new(""),
        "--preset csharp",
        &[
            (
                "runs.cs",
                "class P { static int Main() { return 0; } }",
                "pass",
            ),
            (
                "exits.cs",
                "class P { static int Main() { return 3; } }",
                "fail",
            ),
            (
                "refused.cs",
                "// <Expects Status=Error>CS0029.*string.*int</Expects>\nclass P { static int Main() { return \"\"; } }",
                "pass",
            ),
        ],
    );
}

pub fn cvc5_runs_with_no_configuration() {
    solves("--preset cvc5");
}

pub fn a_missing_proof_checker_is_named() {
    let problem = "; EXPECT: unsat\n(set-logic QF_UF)\n(declare-const p Bool)\n(assert (and p (not p)))\n(check-sat)\n";
    let project = Project::new("");
    let ran = check_in(
        &project,
        "--preset cvc5 --tester lfsc",
        &[("a.smt2", problem, "error")],
    );
    ran.says("the program `lfscc` was not found");
}

pub fn z3_runs_with_no_configuration() {
    solves("--preset smtlib --binary z3");
}

fn solves(args: &str) {
    let problem = "(set-logic QF_LIA)\n(declare-const x Int)\n(assert (< x x))\n(check-sat)\n";
    let right = format!("(set-info :status unsat)\n{problem}");
    let wrong = format!("; EXPECT: sat\n{problem}");
    let cases = [
        ("right.smt2", &*right, "pass"),
        ("wrong.smt2", &*wrong, "fail"),
    ];
    check_in(&Project::new(""), args, &cases);
}
