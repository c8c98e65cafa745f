//! Tests in a format that only lit can run.

use std::process::Command;

use super::lit_suites::lit_config;
use crate::support::{Project, Ran, check_in};

/// The tests below `own` have a format of their own. Each reading of the configuration is counted.
fn project() -> Project {
    let project = Project::new("");
    project
        .write("lit.cfg", lit_config("open(__file__ + '.read', 'a').write('x')"))
        .write("own_format.py", "import lit.formats\nclass Own(lit.formats.ShTest):\n  def execute(self, test, lit_config):\n    test.config.substitutions.append(('%own', 'true'))\n    return super().execute(test, lit_config)")
        .write("own/lit.local.cfg", "import os, site\nsite.addsitedir(os.path.dirname(os.path.dirname(__file__)))\nimport own_format\nconfig.test_format = own_format.Own()")
        .write("a.t", "RUN: true");
    project
}

pub fn they_are_selected_and_judged_like_the_others() {
    let project = project();
    let cases = [
        ("a.t", "RUN: true", "pass"),
        ("own/pass.t", "RUN: %own", "pass"),
        ("own/fail.t", "RUN: false", "fail"),
        ("own/skip.t", "REQUIRES: gpu\nRUN: false", "skip"),
        ("own/xfail.t", "XFAIL: *\nRUN: false", "xfail"),
        ("own/xpass.t", "XFAIL: *\nRUN: true", "xpass"),
        ("own/error.t", "", "error"),
        (
            "own/flaky.t",
            "ALLOW_RETRIES: 1\nRUN: sh -c 'test -f tried || ! touch tried'",
            "flaky",
        ),
    ];
    let ran = check_in(&project, "", &cases);
    assert_eq!(project.read("lit.cfg.read"), "x");
    let rerun = ran.result("own/fail.t")["runs"][0]["failures"][0]["rerun"]
        .as_str()
        .unwrap();
    Ran::of(
        Command::new("bash")
            .args(["-c", rerun])
            .current_dir(project.path("")),
    )
    .exits(1)
    .says("false");

    project.regress("list").says("own/pass.t");
    project
        .run("own/pass.t")
        .exits(0)
        .gives(&[("own/pass.t", "pass")]);
    project
        .run("--filter /fail")
        .gives(&[("own/fail.t", "fail")]);
    for shard in ["1/2", "2/2"] {
        assert_eq!(project.run(&format!("--shard {shard}")).results.len(), 4);
    }
    project
        .regress("lit -v own/pass.t own/xpass.t")
        .exits(1)
        .says("PASS: demo :: own/pass.t")
        .says("XPASS: demo :: own/xpass.t");
    project.write("own/slow.t", "RUN: sleep 600");
    project
        .run("--timeout 1 own/slow.t")
        .gives(&[("own/slow.t", "timeout")]);
}

pub fn levels_yaml_can_hand_a_folder_to_lit() {
    let project = project();
    project
        .write("own/b.t", "RUN: %own")
        .write("own/c.t", "RUN: false");
    project.regress("init").exits(0).says("only lit runs");
    project
        .run("")
        .gives(&[("a.t", "pass"), ("own/b.t", "pass"), ("own/c.t", "fail")]);
    project
        .run("own/b.t")
        .exits(0)
        .gives(&[("own/b.t", "pass")]);
    project.run("a.t").exits(0).gives(&[("a.t", "pass")]);
}

pub fn a_googletest_program_is_one_test() {
    let project = project();
    project
        .write("Unit/lit.cfg", lit_config("config.name = 'unit'\nconfig.test_format = lit.formats.GoogleTest('.', 'Tests')"))
        .script("Unit/SumTests", r#"[ "$1" = --gtest_list_tests ] && exec printf 'Sum.\n  adds\n'
printf '[ RUN      ] Sum.adds\n5 is not 4\n[  FAILED  ] Sum.adds\n'
[ "$GTEST_OUTPUT" ] && echo '{"random_seed": 1, "testsuites": [{"name": "Sum", "testsuite": [{"name": "adds", "result": "COMPLETED", "time": "0s", "failures": [{"failure": "5 is not 4"}]}]}]}' > "${GTEST_OUTPUT#json:}"; exit 1"#);
    // Old releases of lit have a test for each case instead.
    for (args, tests) in [("", 2), ("Unit/SumTests", 1)] {
        let ran = project.run(args);
        ran.exits(1).says("SumTests").says("5 is not 4");
        assert_eq!(ran.results.len(), tests);
    }
    project
        .regress("lit -v .")
        .exits(1)
        .says("5 is not 4")
        .says("Failed Tests (1):\n  unit :: ");
    assert_eq!(
        std::fs::read_dir(project.path("Unit"))
            .unwrap()
            .flatten()
            .filter(|file| file.path().extension() == Some("json".as_ref()))
            .count(),
        0
    );
}
