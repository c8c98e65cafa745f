//! What a `RUN:` line means under a lit configuration.

use super::lit_suites::lit_config;
use crate::support::{Project, Ran, check_in, eventually};

fn project(more: &str) -> Project {
    let project = Project::new("");
    project.write("lit.cfg", lit_config(more));
    project
}

pub fn a_test_starts_where_lit_starts_it() {
    let project = project("");
    project
        .write("in/words.txt", "word")
        .write("in/Output/kept.t.tmp", "earlier");
    check_in(
        &project,
        "",
        &[
            ("in/not.t", "RUN: not grep word words.txt", "fail"),
            (
                "in/shape.t",
                "RUN: test %t = %S/Output/shape.t.tmp && touch %t",
                "pass",
            ),
            ("in/kept.t", "RUN: grep earlier %t", "pass"),
            (
                "in/tmp.t",
                "RUN: sh -c 'ls -A \"${TMPDIR:?}\"' | count 0\nRUN: mktemp",
                "pass",
            ),
        ],
    );
}

pub fn lines_mean_what_they_mean_to_lits_shell() {
    check_in(
        &project(""),
        "",
        &[
            ("bang.t", "RUN: ! false | false", "fail"),
            ("bang-later.t", "RUN: echo a | ! grep b", "pass"),
            ("bang-crash.t", "RUN: ! sh -c 'kill -9 $$'", "pass"),
            (
                "bang-in-bash.t",
                "RUN: umask 022\nRUN: ! false | false",
                "fail",
            ),
            (
                "class.t",
                "RUN: mkdir %t && cd %t && touch a1 ab\nRUN: test a[0-9]* = %t/a1\nRUN: test a[!0-9]* = %t/ab",
                "pass",
            ),
            ("no-glob.t", "RUN: test no-glob.[t] != no-glob.t", "pass"),
            ("127.t", "RUN: not sh -c 'exit 127'", "pass"),
            ("absent.t", "RUN: not no-such-program", "error"),
            (
                "mkdir.t",
                "RUN: mkdir %t\nRUN: mkdir %t\nRUN: not mkdir %t/a/b\nRUN: mkdir %t/a/b -p",
                "pass",
            ),
            (
                "pushd.t",
                "RUN: pushd /\nRUN: pwd | grep -x /\nRUN: popd\nRUN: ls pushd.t",
                "pass",
            ),
            ("assignment.t", "RUN: A=b true", "error"),
            ("backslash.t", r"RUN: test \a\b = '\ab'", "pass"),
            (
                "read.t",
                "RUN: printf 'a b' > %t\nRUN: env A=%{readfile:%t} printenv A | grep -x 'a b'",
                "pass",
            ),
            ("read-absent.t", "RUN: echo %{readfile:%t}", "error"),
            ("stem.t", "RUN: test %{s:stem} = stem", "pass"),
        ],
    );
}

pub fn a_helper_lives_until_its_test_ends() {
    let project = project("");
    project.script("start", "$2 sleep 600 >/dev/null 2>&1 &\nprintf $! > $1");
    let lines = |how| {
        format!(
            "RUN: %S/start %s.pid {how}\nRUN: sleep 0.3\nRUN: not grep State:.Z /proc/%{{readfile:%s.pid}}/status\nRUN: test -d /proc/%{{readfile:%s.pid}}"
        )
    };
    let is_gone =
        "RUN: not test -d /proc/%{readfile:a.t.pid}\nRUN: not test -d /proc/%{readfile:b.t.pid}";
    check_in(
        &project,
        "-j1",
        &[
            ("a.t", &lines("env"), "pass"),
            ("b.t", &lines("setsid"), "pass"),
            ("c.t", is_gone, "pass"),
        ],
    );
    let process = format!("/proc/{}", project.read("b.t.pid").trim());
    eventually("the helper ended", || !std::fs::exists(&process).unwrap());
}

pub fn only_llvms_file_check_is_replaced() {
    let named =
        "config.substitutions.append(('FileCheck', os.path.dirname(__file__) + '/bin/FileCheck'))";
    let on_path = "config.environment['PATH'] = os.path.dirname(__file__) + '/bin:' + config.environment['PATH']";
    for config in [named, on_path] {
        let project = project(config);
        project.script("bin/FileCheck", "exit 1");
        let plain = "RUN: echo a | FileCheck %s\nCHECK: a";
        check_in(&project, "", &[("a.t", plain, "fail")]);
        project.script(
            "bin/FileCheck",
            "echo LLVM version 99 \"$@\"; test \"$1\" = --novel",
        );
        check_in(
            &project,
            "",
            &[
                ("a.t", plain, "pass"),
                ("option.t", "RUN: FileCheck --novel %s", "pass"),
                (
                    "in-bash.t",
                    "RUN: umask 022\nRUN: FileCheck --novel %s",
                    "pass",
                ),
                (
                    "messages.t",
                    "RUN: not FileCheck %s 2>&1 | grep 'version 99'",
                    "pass",
                ),
            ],
        );
    }
}

pub fn variables_of_one_test_reach_its_forked_programs() {
    let project = Project::new("suites:\n  s: { lit: ., fork: [printenv] }");
    project.write("lit.cfg", lit_config(""));
    let test = "RUN: printenv TMPDIR > %s.dir";
    let ran = check_in(
        &project,
        "-j1",
        &[("a.t", test, "pass"), ("b.t", test, "pass")],
    );
    assert_ne!(project.read("a.t.dir"), project.read("b.t.dir"));
    assert_eq!(ran.result("b.t")["runs"][0]["forked"], cfg!(linux_glibc));
}

pub fn the_newest_lit_has_its_own_rules() {
    let project = project(r"config.substitutions.append(('%slash', r'a\1'))");
    project
        .write("slow/lit.local.cfg", "config.maxIndividualTestTime = 1")
        .write("slow/a.t", "RUN: sleep 600")
        .write(
            "a.t",
            r#"RUN: test '%slash' = 'a\1' && test "\$" = $ && test %T = %%T
RUN: printenv LIT_CURRENT_TESTCASE | grep -x 'demo :: a.t'"#,
        )
        .write("known.t", "XFAIL: *\nRUN: false");
    let run = |args| {
        Ran::with_report(
            project
                .command(args)
                .env("REGRESS_LIT", which::which("lit").unwrap()),
        )
    };
    run("").gives(&[
        ("a.t", "pass"),
        ("slow/a.t", "timeout"),
        ("known.t", "xfail"),
    ]);
    run("lit --exclude-xfail --unsupported slow/a.t .")
        .exits(0)
        .says("PASS: demo :: a.t")
        .says("EXCLUDED: demo :: known.t")
        .says("UNSUPPORTED: demo :: slow/a.t");
}
