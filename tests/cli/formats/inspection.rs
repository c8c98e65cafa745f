//! `explain` and `config`, which run no test.

use crate::support::Project;

#[test]
fn a_program_is_never_printed_as_an_assignment() {
    let project = Project::new(super::LIT_SUITE);
    project.write("a.test", "RUN: 'a=b' c");
    project.regress("explain a.test").exits(0).says("''a=b c");
}

#[test]
fn what_config_prints_is_a_configuration_that_means_the_same() {
    let project = Project::new(
        "args: top\nlevels: { 1: { args: level } }\nsuites:\n  s: { preset: cvc5, args: own, overrides: [{ match: '**/*.sy', timeout: 5s }] }",
    );
    project.write("regress1/a.sy", "; EXIT: 0");
    let printed = project.regress("config --binary sh");
    printed.exits(0).never_says("preset:");
    project.write("printed.yaml", &printed.stdout);
    let explained = project.regress("explain regress1/a.sy --binary sh");
    explained
        .exits(0)
        .says("sh top own level --check-synth-sol a.sy");
    assert_eq!(
        project
            .regress("explain regress1/a.sy --config printed.yaml")
            .stdout,
        explained.stdout
    );
}
