//! Suites that only a lit configuration describes.

use itertools::Itertools;

use crate::support::{Case, Project, Ran, check_in, text};

pub fn lit_config(more: &str) -> String {
    format!(
        "import os, lit.formats\nconfig.name = 'demo'\nconfig.suffixes = ['.t']\nconfig.test_format = lit.formats.ShTest()\n{more}\n"
    )
}

pub fn local_configurations_apply_before_and_after_init() {
    let project = Project::new("");
    project
        .write("lit.cfg", lit_config(r"
import re
config.excludes = ['Inputs']
config.available_features.add('fast')
config.environment['WHERE'] = '100%s'
config.substitutions += [(r'%twice\((\w+)\)', r'\1\1'), (re.compile('%word'), 'top')]"))
        .write("Inputs/a.t", "")
        .write("json.py", "raise SystemExit('a test was imported')")
        .write("off/lit.local.cfg", "config.unsupported = True")
        .write("a[1]/lit.local.cfg", "config.suffixes = ['.u']\nconfig.pipefail = False\nconfig.substitutions.insert(0, ('%word', 'own'))\ndel config.environment['WHERE']")
        .write("a[1]/left-out.t", "")
        .write("bash/lit.local.cfg", "import lit.formats\nconfig.test_format = lit.formats.ShTest(True)")
        .write("nested/lit.cfg", lit_config("config.name = 'nested'"));
    let cases: &[Case] = &[
        (
            "top.t",
            "REQUIRES: fast\nRUN: test %twice(ab)%word = ababtop\nRUN: printenv WHERE | grep -x 100%%s",
            "pass",
        ),
        ("pipefail.t", "RUN: false | cat", "fail"),
        ("dollar.t", "RUN: test $WHERE = '$WHERE'", "pass"),
        ("scratch.t", "RUN: test . -ef %T", "pass"),
        ("off/in/a.t", "RUN: false", "skip"),
        (
            "a[1]/in/a.u",
            "RUN: false | test %word = own\nRUN: not printenv WHERE",
            "pass",
        ),
        ("bash/a.t", "RUN: test $WHERE = 100%%s", "pass"),
        ("nested/a.t", "REQUIRES: fast\nRUN: false", "skip"),
    ];
    check_in(&project, "", cases);
    check_in(&project, "'a[1]/in/a.u' nested", &[cases[5], cases[7]]);
    project.regress("init").exits(0);
    project.write("lit.cfg", "raise SystemExit('lit was asked')");
    check_in(&project, "", cases);
}

pub fn a_build_folder_with_llvms_helpers_runs_the_source_tests() {
    let project = Project::new("");
    for tool in ["FileCheck", "not", "count"] {
        project.script(&format!("build/bin/{tool}"), "exit 9");
    }
    project
        .script("build/bin/my-opt", "echo built \"$@\"")
        .write("build/test/lit.site.cfg.py", r"
import os, lit.llvm
here = os.path.dirname(__file__)
config.llvm_tools_dir = os.path.join(here, '..', 'bin')
config.host_triple = config.target_triple = 'x86_64-pc-linux-gnu'
config.test_exec_root = here
lit.llvm.initialize(lit_config, config)
lit_config.load_config(config, os.path.join(here, '..', '..', 'test', 'lit.cfg.py'))")
        .write("test/lit.cfg.py", lit_config(r"
from lit.llvm import llvm_config
from lit.llvm.subst import ToolSubst
config.test_source_root = os.path.dirname(__file__)
llvm_config.use_default_substitutions()
llvm_config.add_tool_substitutions([ToolSubst('my-opt', extra_args=['-x'])], [config.llvm_tools_dir])"))
        .write("test/tool.t", "REQUIRES: system-{{.*}}\nRUN: my-opt a/my-opt my-opt.o -my-opt | FileCheck %s\nCHECK: built -x a/my-opt my-opt.o -my-opt{{$}}")
        .write("test/in/tools.t", "RUN: my-opt | count 1\nRUN: my-opt | not grep absent\nRUN: %python -c pass\nRUN: ls -A | count 0")
        .write("test/in/fails.t", "RUN: my-opt | FileCheck %s\nCHECK: absent");
    project.run("build/test").gives(&[
        ("tool.t", "pass"),
        ("in/tools.t", "pass"),
        ("in/fails.t", "fail"),
    ]);
    project
        .run("lit build/test/in/tools.t")
        .exits(0)
        .gives(&[("in/tools.t", "pass")]);
    assert!(!project.path("test/.regress").exists());
}

pub fn a_folder_that_the_configuration_moves_to_the_front_of_path_stays_there() {
    let project = Project::new("");
    let front = "config.environment['PATH'] = os.path.dirname(__file__) + '/new:' + config.environment['PATH']";
    project
        .script("old/tool", "exit 1")
        .script("new/tool", "exit 0")
        .write("lit.cfg", lit_config(front))
        .write("a.t", "RUN: tool");
    let path = format!(
        "{}:{}:{}",
        project.path("old").display(),
        project.path("new").display(),
        std::env::var("PATH").unwrap()
    );
    Ran::with_report(project.command("").env("PATH", path)).gives(&[("a.t", "pass")]);
}

pub fn a_googletest_suite_is_handed_to_lit() {
    let project = Project::new("");
    project
        .write("lit.cfg", lit_config(""))
        .write("a.t", "RUN: true")
        .write("Unit/lit.cfg", lit_config("config.name = 'unit'\nconfig.test_format = lit.formats.GoogleTest('.', 'Tests')"))
        .script("Unit/SumTests", r#"[ "$1" = --gtest_list_tests ] && exec printf 'Sum.\n  adds\n'
[ "$GTEST_OUTPUT" ] || { echo 5 is not 4; exit 1; }
echo '{"random_seed": 1, "testsuites": [{"name": "Sum", "testsuite": [{"name": "adds", "result": "COMPLETED", "time": "0s", "failures": [{"failure": "5 is not 4"}]}]}]}' > "${GTEST_OUTPUT#json:}"; exit 1"#);
    let ran = project.run("");
    ran.exits(1).says("lit reports FAIL").says("5 is not 4");
    // The name of such a test differs between versions of lit.
    let statuses = ran
        .results
        .iter()
        .map(|result| (text(result, "suite"), text(result, "status")));
    assert_eq!(
        statuses.sorted().collect_vec(),
        [("demo", "pass"), ("unit", "fail")]
    );
    project.run("a.t").exits(0).gives(&[("a.t", "pass")]);
}

pub fn retries_that_the_configuration_allows_are_made() {
    let project = Project::new("");
    project.write("lit.cfg", lit_config("config.test_retry_attempts = 1"));
    check_in(
        &project,
        "",
        &[(
            "a.t",
            "RUN: sh -c 'test -f tried || ! touch tried'",
            "flaky",
        )],
    )
    .exits(0);
}

pub fn a_broken_configuration_is_shown() {
    let project = Project::new("");
    project.write("lit.cfg", "config.name = no_such_name");
    project.run("").exits(2).says("no_such_name");
}

pub fn a_lit_configuration_is_written_out_and_then_not_needed() {
    let config = "import lit.formats
config.name = 'mine'
config.test_format = lit.formats.ShTest()
config.suffixes = ['.x']
config.available_features.add('fast')
config.substitutions.append(('%greet', 'echo hello'))
";
    let test = "REQUIRES: fast\nRUN: %greet | FileCheck %s\nCHECK: hello\n";
    for folder in ["", "test/"] {
        let (config_file, test_file) = (format!("{folder}lit.cfg"), format!("{folder}a.x"));
        let project = Project::new("");
        project.write(&config_file, config).write(&test_file, test);
        project.regress("init").exits(0).says("those of this build");
        project.write(config_file, "raise Exception\n");
        project.run("4").gives(&[(&test_file, "pass")]);
    }
}
