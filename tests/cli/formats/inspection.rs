//! `explain` and `config`, which run no test.

use crate::support::{Project, SH_SUITE};

#[test]
fn explain_shows_each_command_and_expectation_with_its_line() {
    let project = Project::new(SH_SUITE);
    project.write(
        "in/a.sh",
        "# COMMAND-LINE: -e\n# SCRUBBER: sort\n# EXPECT: one\n# EXIT: 3\ntouch ran",
    );
    project
        .regress("explain in/a.sh")
        .exits(0)
        .says("$ cd in && sh -e a.sh")
        .says("must exit with 3  (in/a.sh:4)")
        .says("through `sort`")
        .says("| one  (in/a.sh:3)")
        .says("stderr must be empty");
    assert!(!project.path("in/ran").exists());
    project
        .write("b.sh", "# EXEPCT: one")
        .regress("explain b.sh")
        .exits(1)
        .says("did you mean `EXPECT:`?");
    project.regress("explain in").exits(2).says("not a folder");
}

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
