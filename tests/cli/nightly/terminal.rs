//! The report for people.

use crate::support::{Project, Ran, SH_SUITE};

/// Times differ from run to run.
fn without_times(text: &str) -> String {
    regex::Regex::new(r"\d+\.\d\ds")
        .unwrap()
        .replace_all(text, "TIME")
        .into_owned()
}

#[test]
fn a_failure_shows_its_line_a_diff_and_a_command_to_paste() {
    let project = Project::new(SH_SUITE);
    project.write(
        "regress0/div.sh",
        "# COMMAND-LINE: -e\n# EXPECT: sat\n# EXPECT: unsat\necho sat; echo sat\n",
    );
    project.write("regress1/ok.sh", "# EXPECT: sat\necho sat\n");
    let ran = project.run("");
    ran.exits(1)
        .gives(&[("regress0/div.sh", "fail"), ("regress1/ok.sh", "pass")]);
    let expected = "\
FAIL regress0/div.sh  (base: -e)  TIME
  --> regress0/div.sh:3
   |
 3 | # EXPECT: unsat
   |           ^^^^^ line 2 of stdout was `sat`

  stdout  - expected  + actual
      sat
    - unsat
    + sat

  rerun: cd regress0 && sh -e div.sh

  FAIL regress0/div.sh

level 0: 1 fail
level 1: 1 pass
1 of 2 tests failed, TIME
";
    assert_eq!(without_times(&ran.stdout), expected);
}

#[test]
fn invisible_differences_are_made_visible() {
    let project = Project::new(SH_SUITE);
    project.write(
        "blank.sh",
        "# EXPECT: a\n# EXPECT: b\nprintf 'a  \\nb\\n'\n",
    );
    project.write("tab.sh", "# EXPECT: a b\nprintf 'a\\tb\\n'\n");
    project.write("nbsp.sh", "# EXPECT: a b\nprintf 'a\\302\\240b\\n'\n");
    project
        .run("")
        .exits(1)
        .says("+ a··")
        .says(r"+ a\tb")
        .says(r"+ a\u{a0}b");
}

#[test]
fn verbose_lists_every_test_and_the_reason_for_each_skip() {
    let project = Project::new(&format!("features: [no-proofs]\n{SH_SUITE}"));
    project
        .write("a.sh", "# EXIT: 0\n")
        .write("b.sh", "# REQUIRES: proofs\n# EXIT: 0\n");
    project
        .run("")
        .exits(0)
        .never_says("a.sh")
        .says("level 0: 1 pass, 1 skip");
    project
        .run("-v")
        .exits(0)
        .says("PASS a.sh")
        .says("SKIP b.sh  it requires proofs");
}

#[test]
fn colour_is_off_when_piped_and_can_be_forced() {
    let project = Project::new(SH_SUITE);
    project.write("a.sh", "# EXPECT: yes\necho no\n");
    project.run("").never_says("\x1b");
    Ran::of(project.command("").env("CLICOLOR_FORCE", "1")).says("\x1b[31m- yes\x1b[0m");
}

#[test]
fn testers_that_fail_alike_share_one_diff() {
    let project = Project::new(&format!(
        "testers: {{ strict: {{ args: [-u] }} }}\n{SH_SUITE}"
    ));
    project.write("a.sh", "# EXPECT: yes\necho no\n");
    let ran = project.run("");
    ran.says("the same with (strict: -u)");
    assert_eq!(ran.stdout.matches("- yes").count(), 1);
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
        .says("a level comes before the paths");
    project
        .regress("--run true t00.sh")
        .says("never names the test");
}

#[test]
fn a_wrong_exit_names_the_right_one_unless_that_is_0() {
    let project = Project::new(SH_SUITE);
    project
        .write("a.sh", "# EXIT: 0\nexit 3\n")
        .write("b.sh", "# EXIT: 4\nexit 3\n");
    project.run("a.sh").says("`sh` exited with 3\n");
    project
        .run("b.sh")
        .says("`sh` exited with 3, and it must exit with 4\n");
}

#[test]
fn a_scrubbed_stream_is_shown_before_its_scrubber_too() {
    let project = Project::new(SH_SUITE);
    project.write("a.sh", "# SCRUBBER: tr a b\n# EXPECT: c\necho a\n");
    project
        .run("")
        .says("stdout before the scrubber\n    | a\n")
        .says("rerun: sh a.sh | tr a b\n");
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
fn a_golden_file_and_an_artifact_check_show_where_they_differ() {
    let config = "suites: { s: { include: '*.in', run: cat %s, golden: '%s.out', checks: [{ run: echo made }] } }";
    let project = Project::new(config);
    project
        .write("a.in", "one\ntwo\n")
        .write("a.in.out", "one\n2\n");
    project
        .run("a.in")
        .says("--> a.in.out:2")
        .says("    - 2\n    + two\n");
    let ran = project.write("b.in", "\nCHECK: lost\n").run("b.in");
    ran.says("  FileCheck\n").says("--> b.in:2");
    assert_eq!(
        ran.result("b.in")["runs"][0]["failures"][0]["check"]["line"],
        2
    );
}
