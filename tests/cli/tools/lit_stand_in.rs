//! `regress lit`, as build systems call it.

use std::os::unix::fs::symlink;
use std::process::Command;

use super::lit_suites::lit_config;
use crate::support::{Project, REGRESS, Ran};

fn project() -> Project {
    let project = Project::new("");
    project
        .write(
            "lit.cfg",
            lit_config(
                "config.substitutions.append(('%mode', lit_config.params.get('mode', 'none')))",
            ),
        )
        .write("Good.t", "RUN: echo printed-%mode\n; RUN cat %s")
        .write("mode.t", "RUN: test %mode = fast");
    project
}

pub fn parameters_filters_and_shards_choose_what_runs() {
    let project = project();
    let (good, fast) = (("Good.t", "pass"), ("mode.t", "pass"));
    project
        .run("lit -sv -j2 .")
        .exits(1)
        .gives(&[good, ("mode.t", "fail")]);
    project
        .run("lit --param mode=slow -Dmode=fast .")
        .exits(0)
        .gives(&[good, fast]);
    project.run("lit --filter 'demo :: good' .").gives(&[good]);
    project.run("lit --filter-out=mode .").gives(&[good]);
    project
        .run("lit --num-shards 2 --run-shard 1 .")
        .gives(&[good]);
    project
        .run("lit --num-shards 2 --run-shard 3 .")
        .exits(2)
        .says("--run-shard");
    let mut command = project.command("lit -s -j1 -Dmode=slow .");
    let options = "-s -vv -j 2 --param=mode=fast --order=lexical --time-tests --show-unsupported --no-progress-bar";
    Ran::with_report(command.env("LIT_OPTS", options))
        .exits(0)
        .gives(&[good, fast]);
}

pub fn verbosity_reports_and_time_limits() {
    let project = project();
    project
        .regress("lit -a Good.t")
        .exits(0)
        .says("printed-none");
    project.regress("lit -q Good.t").exits(0).never_says("PASS");
    project.write("slow.t", "RUN: sleep 600");
    project
        .run("lit --timeout 0.05 --xunit-xml-output out.xml slow.t")
        .exits(1)
        .gives(&[("slow.t", "timeout")]);
    assert!(project.read("out.xml").contains("slow.t"));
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
        command
            .arg("-sv")
            .arg(project.path("Good.t"))
            .env("PATH", path);
        Ran::with_report(&mut command)
            .exits(0)
            .gives(&[("Good.t", "pass")]);
    }
}
