//! The report for people.

use crate::support::{Project, Ran, SH_SUITE};

#[test]
fn colour_is_off_when_piped_and_can_be_forced() {
    let project = Project::new(SH_SUITE);
    project.write("a.sh", "# EXPECT: yes\necho no\n");
    project.run("").never_says("\x1b");
    Ran::of(project.command("").env("CLICOLOR_FORCE", "1")).says("\x1b[31m- yes\x1b[0m");
}

#[test]
fn help_fits_one_screen() {
    let help = Project::new("").regress("--help").stdout;
    assert!(
        help.lines().count() <= 24 && help.lines().all(|line| line.len() <= 80),
        "{help}"
    );
    assert!(help.contains("regress [LEVEL] [PATH]..."));
}

#[test]
fn a_word_in_the_wrong_place_gets_a_hint() {
    let project = super::numbered(1);
    project
        .regress("blss")
        .exits(2)
        .says("did you mean `regress bless`?");
    project
        .regress("-j1 list")
        .exits(2)
        .says("did you mean `regress list`?");
    project
        .regress("t00.sh 0")
        .exits(2)
        .says("put it before the paths");
    project
        .regress("--run true t00.sh")
        .says("never names the test");
}

#[test]
fn a_wrong_word_is_named_whether_or_not_there_is_a_configuration() {
    for project in [Project::new(""), super::numbered(1)] {
        let reduce = "unknown command `reduec`; did you mean `regress reduce`?";
        for (args, complaint) in [
            ("reduec", reduce),
            ("reduec t00.sh --output small.sh", reduce),
            ("frobnicate", "unknown command `frobnicate`"),
            ("tset/a.sh", "tset/a.sh does not exist"),
            ("list lst", "lst does not exist"),
            ("explain absent.sh", "absent.sh does not exist"),
        ] {
            project.regress(args).exits(2).says(complaint);
        }
    }
}

#[test]
fn a_failed_check_is_recorded_beside_its_run_line() {
    let project = Project::new("suites: { lit: { preset: lit } }");
    let ran = project
        .write("in/a.test", "RUN: echo a | FileCheck %s\n\nCHECK: b\n")
        .run("");
    let failure = &ran.result("in/a.test")["runs"][0]["failures"][0];
    assert_eq!(
        (&failure["place"]["line"], &failure["check"]["line"]),
        (&1.into(), &3.into())
    );
    assert_eq!(failure["check"]["file"], "in/a.test");
}

#[test]
fn a_failed_check_of_an_artifact_is_recorded_with_its_line() {
    let project = Project::new(
        "suites: { s: { include: '*.in', run: cat %s, checks: [{ run: echo made }] } }",
    );
    let ran = project.write("a.in", "\nCHECK: lost\n").run("");
    assert_eq!(
        ran.result("a.in")["runs"][0]["failures"][0]["check"]["line"],
        2
    );
}
