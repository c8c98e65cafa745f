//! `regress lit`, as build systems call it.

use std::os::unix::fs::symlink;
use std::process::Command;

use itertools::Itertools;

use super::lit_suites::{lit_config, with_build};
use crate::support::{Project, REGRESS, Ran};

fn project() -> Project {
    let project = Project::new("");
    let mode = "config.substitutions.append(('%mode', lit_config.params.get('mode', 'none')))";
    project
        .write("lit.cfg", lit_config(mode))
        .write("Good.t", "RUN: echo printed-%mode\n; RUN cat %s")
        .write("mode.t", "RUN: test %mode = fast");
    project
}

/// Exactly these result lines were printed, each given without its suite and its count.
#[track_caller]
fn lists(ran: &Ran, expected: &[&str]) {
    let result = |line: &str| {
        Some(line.rsplit_once(" (")?.0.split_once(" demo ::")?)
            .map(|(code, test)| format!("{code}{test}"))
    };
    let results = ran.stdout.lines().filter_map(result).sorted().collect_vec();
    assert_eq!(results, expected, "{}{}", ran.stdout, ran.stderr);
}

pub fn parameters_filters_and_shards_choose_what_runs() {
    let project = project();
    let (good, fast) = ("PASS: Good.t", "PASS: mode.t");
    lists(
        project.regress("lit -v -j2 .").exits(1),
        &["FAIL: mode.t", good],
    );
    lists(
        project
            .regress("lit --param mode=slow -Dmode=fast .")
            .exits(0),
        &[good, fast],
    );
    for args in [
        "--filter 'demo :: good'",
        "--filter '^(?!.*mode)'",
        "--filter-out=mode",
        "--order lexical --num-shards 2 --run-shard 1",
        "--order lexical --max-tests 1",
    ] {
        lists(project.regress(&format!("lit {args} .")).exits(0), &[good]);
    }
    project
        .regress("lit --num-shards 2 --run-shard 3 .")
        .exits(2)
        .says("--run-shard");
    project.regress("lit --filter absent .").exits(2);
    project
        .regress("lit --filter absent --allow-empty-runs .")
        .exits(0);
    project
        .regress("lit --no-such-option .")
        .exits(2)
        .says("--no-such-option");
    project
        .regress("lit --show-tests .")
        .exits(0)
        .says("demo :: mode.t")
        .never_says("PASS");
    lists(
        project.regress("lit --no-execute .").exits(0),
        &[good, fast],
    );
    let mut command = project.command("lit -j1 -Dmode=slow .");
    lists(
        Ran::of(command.env("LIT_OPTS", "-j 2 --param=mode=fast")).exits(0),
        &[good, fast],
    );
}

pub fn a_failure_has_lits_banner_around_our_explanation() {
    let project = project();
    project
        .regress("lit -sv --xunit-xml-output out.xml -o out.json --json ours.jsonl .")
        .exits(1)
        .says("FAIL: demo :: mode.t (")
        .says("******************** TEST 'demo :: mode.t' FAILED ********************")
        .says("mode.t:1")
        .says("`test` exited with 1")
        .says("Failed Tests (1):\n  demo :: mode.t")
        .never_says("level");
    assert!(
        project
            .read("out.xml")
            .contains(r#"<testcase classname="demo.demo" name="mode.t""#)
    );
    assert!(project.read("out.json").contains(r#""code": "FAIL""#));
    assert!(project.read("ours.jsonl").contains(r#""status":"fail""#));
    project
        .regress("lit -a Good.t")
        .exits(0)
        .says("printed-none");
    project.regress("lit -q Good.t").exits(0).never_says("PASS");
}

pub fn every_result_has_lits_code() {
    let project = Project::new("");
    let tests = [
        ("FAIL: missing.t", "RUN: no-such-program"),
        (
            "FLAKYPASS: flaky.t",
            "ALLOW_RETRIES: 1\nRUN: sh -c 'test -f tried || ! touch tried'",
        ),
        ("PASS: idle.t", "RUN: %if absent %{ false %}"),
        ("UNRESOLVED: empty.t", ""),
        ("UNSUPPORTED: gpu.t", "REQUIRES: gpu\nRUN: false"),
        ("XFAIL: known.t", "XFAIL: *\nRUN: false"),
        ("XPASS: mended.t", "XFAIL: *\nRUN: true"),
    ];
    project.write("lit.cfg", lit_config(""));
    for (result, text) in tests {
        project.write(result.split_once(' ').unwrap().1, text);
    }
    lists(
        &project.regress("lit --xunit-xml-output out.xml ."),
        &tests.map(|(result, _)| result),
    );
    assert!(
        project
            .read("out.xml")
            .contains("Missing required feature(s): gpu")
    );
    project.regress("lit gpu.t").exits(0);
    project.regress("lit mended.t").exits(1);
    project
        .regress("lit --xfail-not mended.t mended.t")
        .exits(0);
    lists(
        Ran::of(
            project
                .command("lit missing.t")
                .env("LIT_XFAIL", "missing.t"),
        )
        .exits(0),
        &["XFAIL: missing.t"],
    );
}

pub fn limits_on_time_and_failures_stop_the_tests() {
    let project = project();
    project.write("slow.t", "RUN: sleep 600");
    lists(
        project.regress("lit --timeout 1 slow.t").exits(1),
        &["TIMEOUT: slow.t"],
    );
    project
        .regress("lit --max-time 1 slow.t")
        .says("reached timeout")
        .says("Skipped: 1");
    let ran = project.regress("lit -j1 --order lexical --max-failures 1 mode.t slow.t");
    lists(ran.exits(1).says("Skipped: 1"), &["FAIL: mode.t"]);
}

pub fn a_link_with_lits_name_stands_in_for_it() {
    let project = project();
    for name in ["lit", "llvm-lit"] {
        symlink(REGRESS, project.path(name)).unwrap();
        // On PATH, the link must not be taken for the lit that reads the configuration.
        let path = format!(
            "{}:{}",
            project.path("").display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new(project.path(name));
        command.arg(project.path("Good.t")).env("PATH", path);
        lists(Ran::of(&mut command).exits(0), &["PASS: Good.t"]);
    }
}

pub fn the_launcher_finds_the_build_and_replaces_no_other_file() {
    let project = with_build();
    project
        .regress("lit --write-launcher out/bin/llvm-lit")
        .exits(2)
        .says("choose another name");
    for _ in 0..2 {
        project
            .regress("lit --write-launcher out/bin/regress-lit")
            .exits(0);
    }
    let mut command = Command::new(project.path("out/bin/regress-lit"));
    lists(
        Ran::of(command.arg(project.path("src/in/a.t"))).exits(0),
        &["PASS: in/a.t"],
    );
}

pub fn cmake_runs_the_launcher_through_add_llvm() {
    let project = project();
    let modules = Ran::of(Command::new("llvm-config-19").arg("--cmakedir")).stdout;
    project.write(
        "CMakeLists.txt",
        format!(
            r#"cmake_minimum_required(VERSION 3.20)
project(demo NONE)
find_package(Python3 REQUIRED)
list(APPEND CMAKE_MODULE_PATH "{}")
include(AddLLVM)
set(LLVM_LIT_ARGS -sv)
add_lit_testsuite(check-fast Testing ${{CMAKE_SOURCE_DIR}} PARAMS mode=fast)
add_lit_testsuite(check-slow Testing ${{CMAKE_SOURCE_DIR}} PARAMS mode=slow)"#,
            modules.trim()
        ),
    );
    project.regress("lit --write-launcher regress-lit").exits(0);
    let cmake = |args: &[&str]| {
        Ran::of(
            Command::new("cmake")
                .args(args)
                .current_dir(project.path("")),
        )
    };
    let option = format!(
        "-DLLVM_EXTERNAL_LIT={}",
        project.path("regress-lit").display()
    );
    cmake(&["-B", "out", &option]).exits(0);
    cmake(&["--build", "out", "--target", "check-fast"])
        .exits(0)
        .says("Passed: 2");
    cmake(&["--build", "out", "--target", "check-slow"])
        .exits(2)
        .says("`test` exited with 1");
}
