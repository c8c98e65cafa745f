//! Suites that only a lit configuration describes.

use std::process::Command;

use crate::support::{Case, Project, Ran, check_in};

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
config.substitutions += [(r'%twice\(\w+\)', 'abab'), (re.compile('%word'), 'top')]"))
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
        ("start.t", "RUN: test . -ef %S", "pass"),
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
        project.script(&format!("build/bin/{tool}"), "echo LLVM version 19; exit 9");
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
        .write("test/in/tools.t", "RUN: my-opt | count 1\nRUN: my-opt | not grep absent\nRUN: %python -c pass")
        .write("test/in/fails.t", "RUN: my-opt | FileCheck %s\nCHECK: absent");
    project.run("build/test").gives(&[
        ("tool.t", "pass"),
        ("in/tools.t", "pass"),
        ("in/fails.t", "fail"),
    ]);
    project
        .regress("lit build/test/in/tools.t")
        .exits(0)
        .says("PASS: demo :: in/tools.t");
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

/// A source tree in `src`, and its build in `out`, whose launcher maps the one to the other.
pub fn with_build() -> Project {
    let project = Project::new("");
    let prefix = Ran::of(Command::new("llvm-config-19").arg("--prefix")).stdout;
    let (source, site) = (
        project.path("src/lit.cfg.py"),
        project.path("out/test/lit.site.cfg.py"),
    );
    project
        .write("src/lit.site.cfg.py.in", "")
        .write(&source, lit_config("config.test_source_root = os.path.dirname(__file__)\nconfig.test_exec_root = config.built_in"))
        .write(&site, format!("import os\nconfig.built_in = os.path.dirname(__file__)\nlit_config.load_config(config, {source:?})"))
        .write("out/bin/llvm-lit", format!("#!/usr/bin/env python3\nimport sys\nsys.path.insert(0, '{}/build/utils/lit')\nbuiltin_parameters = {{'config_map': {{{source:?}: {site:?}}}}}", prefix.trim()))
        .write("src/in/a.t", "RUN: pwd | grep /out/test/in$\nRUN: echo %t | grep /out/test/in/Output/a.t.tmp$");
    project
}

pub fn source_paths_work_through_the_builds_map() {
    let project = with_build();
    Ran::with_report(
        project
            .command("../src/in/a.t")
            .current_dir(project.path("out")),
    )
    .gives(&[("in/a.t", "pass")]);
    assert!(!project.path("src/.regress").exists());
    for args in ["src/in/a.t", "lit src/in/a.t"] {
        project
            .regress(args)
            .exits(2)
            .says("REGRESS_LIT")
            .never_says("Traceback");
    }
}

pub fn a_suite_adds_keys_to_a_live_configuration() {
    let project = with_build();
    project
        .write("levels.yaml", "suites:\n  s:\n    lit: out/test\n    typos: warn\n    add-features: [ours]\n    overrides: [{ match: slow.t, level: 3, timeout: 0.1s }]")
        .write("src/slow.t", "RUN: sleep 600")
        .write("src/b.t", "REQUIRES: ours, later\nRUN: true\n; RUN cat %s");
    let passes = ("src/in/a.t", "pass");
    project.run("").gives(&[passes, ("src/b.t", "skip")]);
    project.write(
        "src/lit.local.cfg",
        "config.available_features.add('later')",
    );
    project
        .run("3")
        .gives(&[passes, ("src/b.t", "pass"), ("src/slow.t", "timeout")]);
    for path in ["src/in", "out/test/in/a.t"] {
        project.run(path).exits(0).gives(&[passes]);
    }
}

pub fn the_binary_replaces_a_path_in_a_substitution() {
    let project = Project::new("");
    project
        .script("old/tool", "exit 0")
        .script("n w/tool", "exit 1")
        .write("lit.cfg", lit_config("config.substitutions.append(('%tool', os.path.dirname(__file__) + '/old/tool -x'))"));
    check_in(&project, "", &[("a.t", "RUN: %tool", "pass")]);
    project.run("--binary 'n w/tool'").gives(&[("a.t", "fail")]);
}

pub fn feature_limits_groups_and_standalone_tests_are_ours() {
    let project = Project::new("");
    let alone = "RUN: sh -c 'mkdir %S/../lock && sleep 0.1 && rmdir %S/../lock'";
    project
        .write(
            "lit.cfg",
            lit_config(
                "lit_config.parallelism_groups['one'] = 1\nconfig.available_features.add('gpu')",
            ),
        )
        .write("x/lit.local.cfg", "config.parallelism_group = 'one'")
        .write(
            "y/lit.local.cfg",
            "config.parallelism_group = lambda test: 'one'",
        )
        .write(
            "limited/lit.local.cfg",
            "config.limit_to_features.add('gpu')",
        )
        .write(
            "own/lit.local.cfg",
            "config.standalone_tests = True\nconfig.suffixes = []",
        )
        .write("own/a.t", "RUN: true");
    check_in(
        &project,
        "-j4",
        &[
            ("x/a.t", alone, "pass"),
            ("x/b.t", alone, "pass"),
            ("y/a.t", alone, "pass"),
            ("limited/a.t", "REQUIRES: gpu\nRUN: true", "pass"),
            ("limited/b.t", "RUN: false", "skip"),
        ],
    )
    .never_says("lit ran");
    project.run("own/a.t").gives(&[("own/a.t", "pass")]);
}

pub fn an_export_says_only_what_differs() {
    let project = Project::new("");
    let local = "config.available_features.add('local')\nconfig.available_features.remove('top')\nconfig.substitutions.append(('%b', 'b'))";
    project
        .write("lit.cfg", lit_config("config.available_features.update(['top', 'everywhere'])\nconfig.substitutions.append(('%shared', '%b'))"))
        .write("x/lit.local.cfg", local)
        .write("y/lit.local.cfg", local)
        .write("x/in/lit.local.cfg", "config.substitutions.insert(0, ('%a', '%shared'))");
    project.regress("init").exits(0);
    for once in ["everywhere", "- - '%shared'", "- local"] {
        assert_eq!(
            project.read("levels.yaml").matches(once).count(),
            1,
            "{once}"
        );
    }
    check_in(
        &project,
        "",
        &[(
            "x/in/a.t",
            "REQUIRES: local, everywhere, !top\nRUN: test %a = b",
            "pass",
        )],
    );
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
