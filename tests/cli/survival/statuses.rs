//! Retries, repeats, known failures, `--fail-fast` and scheduling.

use super::fixture::{WAYS, project, starts};
use crate::support::Project;

/// Exits with the next number in the file `exits`.
const NEXT_EXIT: &str = r#"cd "$PROJECT"; set -- $(cat exits); code=$1; shift; echo "$@" >exits
echo "exit $code"; exit $code"#;

fn scripted(lines: &str, exits: &str) -> Project {
    let project = project("skip-when: [{ exit: 77 }]");
    project.write("next", NEXT_EXIT).write("exits", exits);
    project.write("a.test", format!("{lines}\nRUN: subject %S/next"));
    project
}

#[test]
fn attempts_decide_the_status_and_the_exit_status() {
    // The arguments, the test's own lines, and how each attempt exits. All attempts must be made.
    let cases = [
        ("", "", "1", "fail", 1),
        ("--retries 2", "", "0", "pass", 0),
        ("--retries 2", "", "1 1 0", "flaky", 0),
        ("--retries 2", "", "1 1 1", "fail", 1),
        ("--retries 1", "", "1 77", "fail", 1),
        ("--retries 1", "", "77", "skip", 2),
        ("", "ALLOW_RETRIES: 1", "1 0", "flaky", 0),
        ("", "ALLOW_RETRIES: 1", "1 1", "fail", 1),
        ("--retries 1", "ALLOW_RETRIES: 2", "1 1 0", "flaky", 0),
        ("--repeat 3", "", "0 0 0", "pass", 0),
        ("--repeat 3", "", "1 1 1", "fail", 1),
        ("--repeat 3", "", "0 1 0", "flaky", 1),
        ("--repeat 3", "", "1 0 0", "flaky", 1),
        ("", "XFAIL: *", "1", "xfail", 0),
        ("", "XFAIL: *", "0", "xpass", 1),
        ("--retries 2", "XFAIL: *", "1", "xfail", 0),
        ("--repeat 2", "XFAIL: *", "1 0", "flaky", 1),
        (
            "--repeat 2",
            "XFAIL: *\nALLOW_RETRIES: 1",
            "1 0",
            "flaky",
            1,
        ),
        ("", "XFAIL: *\nRUN: no-such-program", "", "error", 1),
    ];
    for (args, lines, exits, status, code) in cases {
        let project = scripted(lines, exits);
        let ran = project.run(&format!("--no-fork {args}"));
        ran.gives(&[("a.test", status)]).exits(code);
        let attempts = starts(&project).split_whitespace().count();
        assert_eq!(attempts, exits.split_whitespace().count(), "{args} {exits}");
    }
}

#[test]
fn a_flaky_test_keeps_its_failing_output_and_is_named() {
    let ran = scripted("", "5 0").run("--no-fork --retries 1");
    ran.exits(0).says("| exit 5").says("passed on retry 1");
    ran.says("\n  FLAKY a.test");
}

#[test]
fn fail_fast_ends_what_is_running_and_starts_nothing_more() {
    for (way, _) in WAYS {
        let project = project("");
        let waits = "# EXIT: 0\nuntil [ -e began ]; do sleep 0.01; done; exit 1";
        project.write("a.sh", waits);
        project.write("b.sh", "# EXIT: 0\ntouch began; sleep 1000");
        project.write("c.sh", "# EXIT: 0\ntouch too-late");
        let ran = project.run(&format!("-j2 --fail-fast {way}"));
        ran.exits(1).gives(&[("a.sh", "fail")]);
        ran.says("stopped at the first failure");
        assert!(!project.path("too-late").exists());
    }
}

#[test]
fn fail_fast_blames_no_test_for_the_feature_probe_that_it_cut_short() {
    let probe = "feature-probe: { args: [-c, 'touch began; sleep 1000'], present: '(x)' }";
    let project = Project::new(&format!(
        "suites:
  a: {{ format: directives, include: a.sh, binary: sh }}
  b: {{ format: directives, include: b.sh, binary: sh, {probe} }}"
    ));
    let waits = "# EXIT: 0\nuntil [ -e began ]; do sleep 0.01; done; exit 1";
    project.write("a.sh", waits);
    project.write("b.sh", "# REQUIRES: x\n# EXIT: 0\n");
    project.run("-j2 --fail-fast").gives(&[("a.sh", "fail")]);
}

#[test]
fn the_runs_of_one_test_do_not_overwrite_each_others_files() {
    let project = project("");
    let alone = "# EXIT: 0\necho $$ >own; sleep 0.1; [ $(cat own) = $$ ]";
    let lines = "# COMMAND-LINE: -a\n# COMMAND-LINE: -f\n# COMMAND-LINE: -u";
    let ran = project
        .write("a.sh", format!("{lines}\n{alone}"))
        .run("-j3");
    let runs = ran.exits(0).result("a.sh")["runs"].as_array().unwrap();
    let args: Vec<_> = runs.iter().map(|run| &run["args"]).collect();
    assert_eq!(args, ["-a", "-f", "-u"]);
}

#[test]
fn an_outcome_keeps_its_reason_its_times_and_its_count_of_failures() {
    let config = format!("skip-when: [{{ exit: 77 }}]\n{}", crate::support::SH_SUITE);
    let project = crate::support::Project::new(&config);
    project
        .write("skip.sh", "# EXIT: 0\nexit 77\n")
        .write("known.sh", "# XFAIL: not yet\n# EXIT: 1\n");
    project.write(
        "twice.sh",
        "# COMMAND-LINE: -e\n# COMMAND-LINE: -u\n# EXIT: 0\nsleep 0.05\n",
    );
    let ran = project.run("");
    assert_eq!(ran.result("skip.sh")["reason"], "it exited with 77");
    assert_eq!(ran.result("known.sh")["reason"], "not yet");
    let twice = ran.result("twice.sh");
    let [whole, first, second] =
        [twice, &twice["runs"][0], &twice["runs"][1]].map(|part| part["seconds"].as_f64().unwrap());
    assert!(
        first >= 0.05 && second >= 0.05 && (whole - first - second).abs() < 1e-5,
        "{twice}"
    );

    project.write(
        "odd.sh",
        "# EXIT: 0\necho >>count; [ $(wc -l <count) = 1 ]\n",
    );
    project
        .run("odd.sh --repeat 4")
        .gives(&[("odd.sh", "flaky")])
        .says("it failed 3 times in 4");
}

#[test]
fn a_pipeline_is_judged_by_the_stage_that_is_to_blame() {
    let config =
        "suites: { lit: { preset: lit, overrides: [{ match: 'last*', pipefail: false }] } }";
    let project = crate::support::Project::new(config);
    project
        .write("last-passes.test", "RUN: false | cat\n")
        .write("last-fails.test", "RUN: true | cat | false\n");
    project.write("unstartable.test", "RUN: not sh -c 'exit 127'\n");
    project.write("assigned.test", "RUN: A=b printenv A | grep -x b\n");
    project.write("reader-left.test", "RUN: yes | sh -c 'exit 3'\n");
    project.write(
        "writer-failed.test",
        "RUN: sh -c 'echo a; exit 4' | FileCheck %s\nCHECK: b\n",
    );
    let ran = project.run("");
    ran.gives(&[
        ("last-passes.test", "pass"),
        ("last-fails.test", "fail"),
        ("unstartable.test", "fail"),
        ("assigned.test", "pass"),
        ("reader-left.test", "fail"),
        ("writer-failed.test", "fail"),
    ]);
    ran.says("`sh` exited with 3")
        .says("`sh` exited with 4")
        .never_says("the check in line");
}
