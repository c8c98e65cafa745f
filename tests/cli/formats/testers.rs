use super::{check, check_in, testers_of};
use crate::support::Project;

/// A solver that prints the test's `says` lines.
fn solver_project(keys: &str) -> Project {
    let project = Project::new(&format!(
        "suites:\n  s:\n    preset: cvc5\n    binary: ./solver\n{keys}"
    ));
    project.script(
        "solver",
        r#"[ "$1" = --show-config ] && exec echo 'safe-mode : no'
for file; do :; done; sed -n 's/^says //p' "$file"; ! grep -q '^skips' "$file" || exit 77"#,
    );
    project
}

#[test]
fn each_tester_of_the_preset_has_its_condition() {
    let unsat = "; EXPECT: unsat\nsays unsat\n";
    let sat = "; EXPECT: sat\nsays sat\n";
    let table = [
        ("sat.smt2", sat, "", "base model dump"),
        (
            "unknown.smt2",
            "; EXPECT: unknown\nsays unknown\n",
            "",
            "base model dump",
        ),
        ("unsat.smt2", unsat, "", "base unsat-core proof dump"),
        (
            "no-word.smt2",
            "; EXPECT: (unsat)\nsays (unsat)\n",
            "",
            "base dump",
        ),
        (
            "passed.smt2",
            unsat,
            "; COMMAND-LINE: --check-unsat-cores --check-proofs",
            "base proof dump",
        ),
        (
            "simp.smt2",
            unsat,
            "; COMMAND-LINE: --unconstrained-simp",
            "base proof dump",
        ),
        (
            "inference.smt2",
            unsat,
            "(set-option :sygus-inference true)",
            "base proof dump",
        ),
        (
            "lines.smt2",
            sat,
            "; COMMAND-LINE: --no-check-models\n; COMMAND-LINE: -q",
            "base dump base model dump",
        ),
        (
            "disabled.smt2",
            unsat,
            "; DISABLE-TESTER: proof\n; DISABLE-TESTER: lfsc",
            "base unsat-core dump",
        ),
        (
            "abduct.smt2",
            "; EXIT: 0\n",
            "(get-abduct A true)",
            "base abduct dump",
        ),
        ("synth.sy", unsat, "", "base synth dump"),
        (
            "rr.sy",
            unsat,
            "; COMMAND-LINE: --sygus-rr-synth",
            "base dump",
        ),
        ("tptp.p", unsat, "", "base unsat-core proof"),
    ];
    let project = solver_project("");
    for (name, expectation, more, _) in table {
        project.write(name, [expectation, more].concat());
    }
    let ran = project.run("");
    ran.exits(0);
    for (name, .., testers) in table {
        assert_eq!(testers_of(&ran, name), testers, "{name}");
    }
    assert_eq!(
        testers_of(&project.run("sat.smt2 --tester model"), "sat.smt2"),
        "model"
    );
    assert_eq!(
        testers_of(&project.run("sat.smt2 --skip-tester model"), "sat.smt2"),
        "base dump"
    );
    assert_eq!(
        testers_of(
            &project.run("sat.smt2 --preset cvc4 --binary ./solver"),
            "sat.smt2"
        ),
        "base"
    );
    project
        .run("--tester modle")
        .exits(2)
        .says("did you mean `model`?");
    project
        .regress("explain synth.sy")
        .says("--output-lang=sygus")
        .says("--lang=sygus");
}

#[test]
fn a_test_with_no_run_is_skipped_and_an_unknown_tester_is_an_error() {
    check_in(
        &solver_project(""),
        "--tester base",
        &[
            ("none.smt2", "; EXIT: 0\n; DISABLE-TESTER: base", "skip"),
            ("unknown.smt2", "; EXIT: 0\n; DISABLE-TESTER: prof", "error"),
            ("exit-77.smt2", "; EXPECT: sat\nskips", "skip"),
            (
                "not-a-safe-build.smt2",
                "; EXPECT: sat\nsays not in safe mode",
                "fail",
            ),
        ],
    );
    let cases = [("a.smt2", "; EXPECT: sat\nsays not in safe mode", "skip")];
    check_in(
        &solver_project("    features: [safe-mode]"),
        "--tester base",
        &cases,
    )
    .exits(2);
}

#[test]
fn a_team_can_write_a_tester_with_an_outside_checker() {
    let project = solver_project(
        r#"
    testers:
      lfsc:
        default: false
        when: { expects: [unsat] }
        commands:
          - run: "%{command} --dump-proofs %{name} | tail -n +2 > %t.plf"
          - { run: "./checker %t.plf %s", prints: ^success$ }
        skip-when: [{ output: unsupported }]
"#,
    );
    project.script("checker", r#"test -f "$1" && sed -n 's/^checker //p' "$2""#);
    let ran = check_in(
        &project,
        "--tester lfsc",
        &[
            ("in/good.smt2", "; EXPECT: unsat\nchecker success", "pass"),
            ("in/bad.smt2", "; EXPECT: unsat\nchecker no success", "fail"),
            (
                "in/beyond.smt2",
                "; EXPECT: unsat\nchecker unsupported rule",
                "skip",
            ),
            ("in/two.smt2", "; EXPECT: unsat\n; EXPECT: unsat", "skip"),
            (
                "in/no-proof.smt2",
                "; EXPECT: unsat\n; DISABLE-TESTER: proof",
                "skip",
            ),
        ],
    );
    assert_eq!(testers_of(&ran, "in/good.smt2"), "lfsc");
    assert!(!testers_of(&project.run("in/good.smt2"), "in/good.smt2").contains("lfsc"));
    assert!(testers_of(&project.run("in/good.smt2 --tester all"), "in/good.smt2").contains("lfsc"));
}

#[test]
fn a_tester_that_checks_nothing_does_not_pass() {
    let config = "suites:\n  s:\n    { format: directives, include: '*.sh', binary: sh, testers: { t: { commands: [{ run: 'false', exit: any }] } } }";
    check(config, &[("a.sh", "# EXIT: 0", "error")]).says("check nothing");
}

#[test]
fn a_matrix_runs_each_test_under_every_named_setting() {
    let project = Project::new(
        r#"
suites:
  s:
    include: "*.sh"
    run: sh %s
    golden: "%{stem}.%{tester}"
    testers:
      en: { args: -O0, env: { WORD: one } }
      de: { args: -O2, env: { WORD: eins } }
"#,
    );
    project
        .write("a.en", "one -O0\n")
        .write("a.de", "eins -O2\n")
        .write("b.en", "one\n")
        .write("b.de", "zwei\n");
    let ran = check_in(
        &project,
        "",
        &[
            ("a.sh", "echo $WORD $1", "pass"),
            ("b.sh", "echo $WORD", "fail"),
        ],
    );
    assert_eq!(testers_of(&ran, "a.sh"), "en de");
    project.run("--tester en").exits(0);
}
