//! The presets whose programs few machines have, with scripts in their place.

use crate::support::{Project, Ran, check_in};

const UNSAT: &str = "; EXPECT: unsat\n; COMMAND-LINE: --own\n";

/// A solver that logs its arguments, and prints a proof as cvc5 does from 1.3.
fn solver(config: &str, version: &str, features: &str) -> Project {
    let project = Project::new(config);
    project.script(
        "solver",
        &format!(
            r#"case "$*" in
--show-config) printf 'version : {version}\n{features}'; exit;;
*--dump-proofs*) printf 'unsat\n(\n(step check)\n)\n';;
*) for last; do :; done; sed -n 's/^. EXPECT: //p' "$last";;
esac
echo "$*" >> log"#
        ),
    );
    project
}

#[test]
fn the_proof_tester_follows_the_version() {
    for (version, args) in [
        (
            "1.0.3",
            "--check-proofs --proof-granularity=theory-rewrite --proof-check=lazy",
        ),
        (
            "1.2.1",
            "--sat-solver=minisat --check-proofs --proof-granularity=theory-rewrite --proof-check=lazy",
        ),
        ("1.3.0", "--check-proofs --proof-check=lazy"),
        ("1.10.2-dev.7", "--check-proofs --proof-check=lazy"),
    ] {
        let project = solver("", version, "");
        check_in(
            &project,
            "--preset cvc5 --binary ./solver --tester proof",
            &[("a.smt2", UNSAT, "pass")],
        );
        assert_eq!(project.read("log"), format!("--own {args} a.smt2\n"));
    }
}

#[test]
fn a_testers_arguments_are_replaced_and_then_added_to() {
    let config = "suites:
  s:
    preset: cvc5
    binary: ./solver
    testers: { proof: { replace-args: [--mine] } }
    overrides: [{ match: a.smt2, testers: { proof: { args: [--more] } } }]
";
    let project = solver(config, "1.0.3", "");
    check_in(&project, "--tester proof", &[("a.smt2", UNSAT, "pass")]);
    assert_eq!(project.read("log"), "--own --mine --more a.smt2\n");
}

#[test]
fn the_cpc_checker_gets_the_signatures_and_the_bare_proof() {
    let config = "suites:
  s: { preset: cvc5, binary: ./solver, path: [.], substitutions: { '%{cpc-sig-dir}': /eo } }
";
    let expert = "(include \"/eo/cpc/expert/CpcExpert.eo\")";
    for (safe, more, says, status) in [
        ("no", expert, "correct", "pass"),
        ("yes", "", "incorrect", "fail"),
    ] {
        let project = solver(config, "1.3.4", &format!("safe-mode : {safe}\\n"));
        project.script("ethos", &format!("cat \"$1\" > proof; echo {says}"));
        check_in(&project, "--tester cpc", &[("a.smt2", UNSAT, status)]);
        assert!(
            project
                .read("log")
                .starts_with("--dump-proofs --proof-print-conclusion --own a.smt2\n")
        );
        assert_eq!(
            project.read("proof"),
            format!("(include \"/eo/cpc/Cpc.eo\"){more}(step check)\n")
        );
    }
}

#[test]
fn the_variable_of_cvc5s_runner_is_refused() {
    let project = solver("", "1.3.4", "");
    project.write("a.smt2", UNSAT);
    let mut command = project.command("--preset cvc5 --binary ./solver");
    Ran::of(command.env("RUN_REGRESSION_ARGS", "--tester proof"))
        .exits(2)
        .says("RUN_REGRESSION_ARGS is set");
}

#[test]
fn the_cvc4_preset_follows_the_version_and_the_build() {
    let cases = [
        ("a.p", "% EXPECT: answer\n", "pass"),
        ("b.cvc", "% EXPECT: invalid\n", "pass"),
        ("c.smt2", "; EXPECT: unsat\n(set-logic QF_UF)\n", "pass"),
    ];
    for (version, lfsc, added) in [
        (
            "1.7",
            "yes",
            &[
                "--check-models b.cvc",
                "--check-proofs c.smt2",
                "--finite-model-find a.p",
            ][..],
        ),
        ("1.8", "no", &["--debug-check-models b.cvc"]),
    ] {
        let project = solver("", version, &format!("lfsc : {lfsc}\\nproof : no\\n"));
        check_in(
            &project,
            "--preset cvc4 --binary ./solver --tester all",
            &cases,
        );
        let log = project.read("log");
        let mut with_options: Vec<_> = log.lines().filter(|line| line.starts_with("--")).collect();
        with_options.sort();
        assert_eq!(with_options, added);
    }
}

#[test]
fn a_build_without_proofs_skips_the_tests_that_need_them() {
    for (proof, status) in [("yes", "pass"), ("no", "skip")] {
        check_in(
            &solver("", "1.8", &format!("proof : {proof}\\n")),
            "--preset cvc4 --binary ./solver",
            &[
                ("plain.smt2", UNSAT, "pass"),
                ("asks.smt2", "; EXPECT: unsat\n(get-unsat-core)\n", status),
                (
                    "checks.smt2",
                    "; EXPECT: unsat\n; COMMAND-LINE: --check-unsat-cores\n",
                    status,
                ),
            ],
        );
    }
}

#[test]
fn lox_comments_expect_output_and_errors_at_their_lines() {
    let rejects = "echo '[line 1] Error at end: No.' >&2; exit 65 #";
    let stops = "printf 'No.\\n[line 1] in f()\\n[line 9] in script\\n' >&2; exit 70 #";
    check_in(
        &Project::new(""),
        "--preset lox --binary sh",
        &[
            ("prints.lox", "echo 1 # // expect: 1\n", "pass"),
            ("misprints.lox", "echo 2 # // expect: 1\n", "fail"),
            (
                "rejects.lox",
                &format!("{rejects} // Error at end: No.\n"),
                "pass",
            ),
            (
                "numbered.lox",
                &format!("{rejects}\n// [line 1] Error at end: No.\n"),
                "pass",
            ),
            (
                "rejects-early.lox",
                &format!("{rejects}\n// Error at end: No.\n"),
                "fail",
            ),
            (
                "stops.lox",
                &format!("{stops} // expect runtime error: No.\n"),
                "pass",
            ),
            (
                "stops-early.lox",
                &format!("{stops}\n// expect runtime error: No.\n"),
                "fail",
            ),
        ],
    );
}

#[test]
fn each_yices_test_gets_its_front_end_and_its_options() {
    let project = Project::new("");
    project
        .script("bin/yices_smt2", "echo smt2 \"$@\"")
        .script("bin/yices", "echo native \"$@\" >&2")
        .write("a.smt2.options", "--incremental\n")
        .write("a.smt2.gold", "smt2   --incremental a.smt2\n")
        .write("b.ys.options", "--mode=one-shot\n")
        .write("b.ys.gold", "native --mode=one-shot b.ys\n")
        .write("c.ys.gold", "smt2 c.ys\n");
    let cases = [
        ("a.smt2", "", "pass"),
        ("b.ys", "", "pass"),
        ("c.ys", "", "fail"),
    ];
    check_in(&project, "--preset yices --binary bin/yices_smt2", &cases);
}
