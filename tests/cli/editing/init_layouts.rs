//! `init` on the suites of other runners: what it finds by counting, and by trying.

use super::changes_nothing;
use super::init::{all_pass, holding};
use crate::support::Project;

const INIT: &str = "init --run 'sh %s'";

/// The same files for the tests a, b and c, whose name stands for each `@`.
fn three(files: &[(&str, &str)]) -> Project {
    let project = Project::new("");
    for test in ["a", "b", "c"] {
        for (name, text) in files {
            project.write(name.replace('@', test), text.replace('@', test));
        }
    }
    project
}

#[test]
fn expected_output_is_found_under_many_names() {
    for (test, golden) in [
        ("t/@.x", "t/@.ok"),
        ("t/@.x", "t/@.expect"),
        ("t/@.x", "t/@.x.expect"),
        ("t/@.1.x", "t/@.1.expected.out"),
        ("t/@.x", "t/@_expected.txt"),
        ("t/@.in", "t/@.out"),
        ("t/inputs/@.txt", "t/outputs/@.txt"),
        ("t/@/main.x", "t/@/expected.txt"),
        ("t/@.x", "t/@.x.never-heard-of"),
    ] {
        let project = three(&[(test, "echo @"), (golden, "@\n")]);
        project.regress(INIT).exits(0).says("tried 3 tests: 3 pass");
        let [a, b, c] = ["a", "b", "c"].map(|name| test.replace('@', name));
        project.write(&b, "true");
        project
            .run("")
            .gives(&[(&a, "pass"), (&b, "fail"), (&c, "pass")]);
    }
}

#[test]
fn other_companions_take_effect_and_orphans_are_named() {
    let project = three(&[
        ("@.x", "cat; echo $1 >&2"),
        ("@.in", "@\n"),
        ("@.out", "@\n"),
        ("@.args", "-@"),
        ("@.err", "-@\n"),
    ]);
    project
        .write("d.x", "echo d; exit 4")
        .write("d.x.gold", "d\n")
        .write("d.exit", "4\n")
        .write("gone.out", "");
    project
        .regress(INIT)
        .exits(0)
        .says("left out 1 file (gone.out)");
    all_pass(&project, &["a.x", "b.x", "c.x", "d.x"]);
    project
        .write("a.err", "")
        .write("b.in", "")
        .write("d.x.gold", "");
    project.run("").gives(&[
        ("a.x", "fail"),
        ("b.x", "fail"),
        ("c.x", "pass"),
        ("d.x", "fail"),
    ]);
}

#[test]
fn the_run_option_finds_the_same_companions() {
    let project = three(&[("t/@.x", "cat"), ("t/@.in", "@\n"), ("t/@.ok", "@\n")]);
    let ran = project.write("t/b.in", "").run("--run 'sh %s' t");
    ran.gives(&[("t/a.x", "pass"), ("t/b.x", "fail"), ("t/c.x", "pass")]);
}

#[test]
fn comments_become_rules_and_unknown_ones_stop_their_tests() {
    let project = three(&[("@.x", "echo @ # expect: @\n")]);
    project
        .write(
            "d.x",
            "echo no room >&2; exit 3 # expect runtime error: no room\n",
        )
        .write("e.x", "# expect-warning: unused\n")
        .write("f.x", "# Output: is prose here\n")
        .regress(INIT)
        .exits(0);
    project
        .write("b.x", "echo other # expect: b\n")
        .write("c.x", "false # expect runtime error: no room\n");
    project.run("").gives(&[
        ("a.x", "pass"),
        ("b.x", "fail"),
        ("c.x", "fail"),
        ("d.x", "pass"),
        ("e.x", "error"),
        ("f.x", "pass"),
    ]);
}

#[test]
fn the_preset_whose_rules_take_the_comments_is_chosen() {
    let project = three(&[(
        "@.lox",
        "echo '[line 1] Error: @' >&2; exit 65 # // Error: @\n",
    )]);
    project
        .regress(INIT)
        .exits(0)
        .says("the preset `lox`")
        .says("3 pass");
    let late = format!("\n{}", project.read("b.lox"));
    project.write("b.lox", late).run("").gives(&[
        ("a.lox", "pass"),
        ("b.lox", "fail"),
        ("c.lox", "pass"),
    ]);
}

#[test]
fn the_sample_shows_how_to_call_the_program_and_compare_its_output() {
    let project = three(&[
        ("t/@.x", "echo $0 >&2"),
        ("t/@.ok", "t/@.x\n"),
        ("t/@-blanks.x", "echo 'x  y'"),
        ("t/@-blanks.ok", "x y\n"),
        ("t/@-error.x", "echo bad; exit 2"),
        ("t/@-error.ok", "bad\n"),
    ]);
    project.regress(INIT).exits(0).says("9 pass");
    let config = project.read("levels.yaml");
    for line in [
        "run: sh %{path} 2>&1",
        "whitespace: collapse",
        r#""c-error.x"], exit: 2"#,
    ] {
        assert!(config.contains(line), "{config}");
    }
    project.regress("").exits(0);
}

#[test]
fn one_odd_test_loosens_no_check() {
    for odd in ["echo ' d'", "echo d; exit 1"] {
        let project = three(&[("@.x", "echo @"), ("@.ok", "@\n")]);
        project.write("d.x", odd).write("d.ok", "d\n");
        project.regress(INIT).exits(0).says("3 pass, 1 fail");
        project.regress("").exits(1);
    }
}

#[test]
fn each_language_gets_the_command_that_fits_it() {
    let project = three(&[
        ("@.x", "echo @"),
        ("@.x.gold", "@\n"),
        ("@.y", "@\n"),
        ("@.y.gold", "@\n"),
    ]);
    project
        .regress("init --run 'cat %s' --run 'sh %s'")
        .exits(0);
    all_pass(&project, &["a.x", "b.x", "c.x", "a.y", "b.y", "c.y"]);
}

#[test]
fn the_sample_leaves_nothing_behind_and_starts_no_guessed_program() {
    let project = three(&[
        ("t/@.x", "echo @; echo > new; echo > ../new; echo > notes"),
        ("t/@.ok", "@\n"),
        ("t/notes", "mine"),
    ]);
    project.regress(INIT).exits(0).says("3 pass");
    assert_eq!(project.read("t/notes"), "mine");
    assert!(
        !["new", "t/new", ".regress"]
            .iter()
            .any(|name| project.path(name).exists())
    );

    let project = three(&[("@.x", ""), ("@.ok", "")]);
    project.script(
        "deploy",
        &format!("touch {}", project.path("started").display()),
    );
    project.regress("init").exits(0).says("not tried");
    assert!(!project.path("started").exists());
}

#[test]
fn the_sample_writes_through_no_link_and_into_no_build() {
    let written = "file folder/kept folder/new dangling outside ../build/kept ../build/new \
                   ../build/program ../.cache/kept ../large ../../build/kept";
    let test = format!("for file in {written}; do echo > $file || exit; done; echo @");
    let project = three(&[("p/t/@.x", &test), ("p/t/@.ok", "@\n")]);
    let kept = [
        "p/data/kept",
        "p/build/kept",
        "p/.cache/kept",
        "build/kept",
        "elsewhere",
    ];
    for name in kept {
        project.write(name, "mine");
    }
    project
        .write("p/large", vec![b'x'; 2 << 20])
        .script("p/build/program", "echo mine");
    for (link, target) in [
        ("file", "../data/kept".into()),
        ("folder", project.path("p/data")),
        ("dangling", "../../absent".into()),
        ("outside", project.path("elsewhere")),
        ("circle", "..".into()),
    ] {
        std::os::unix::fs::symlink(target, project.path("p/t").join(link)).unwrap();
    }
    project
        .regress(&format!("{INIT} p --extension x"))
        .exits(0)
        .says("3 pass");
    for name in kept {
        assert_eq!(project.read(name), "mine", "{name}");
    }
    assert!(project.read("p/build/program").contains("mine"));
    assert_eq!(project.read("p/large").len(), 2 << 20);
    for name in ["p/data/new", "absent", "p/build/new"] {
        assert!(!project.path(name).exists(), "{name}");
    }
}

#[test]
fn when_unsure_it_names_the_candidates_and_the_option() {
    let cases: [(&[_], _, _); 3] = [
        (
            &[("@.out", "@\n"), ("@.expected", "@\n")],
            "both `%{stem}.expected` and `%{stem}.out`",
            "--golden %{stem}.expected",
        ),
        (
            &[("@.y", "@\n")],
            "3 .x files or 3 .y files",
            "--extension x",
        ),
        (
            &[("@.x.y", "other\n")],
            "`%s.y` may be the expected output",
            "--golden ''",
        ),
    ];
    for (files, question, answer) in cases {
        let project = three(&[files, &[("@.x", "echo @")]].concat());
        let option = answer.split(' ').next().unwrap();
        changes_nothing(&project, INIT)
            .exits(2)
            .says(question)
            .says(option);
        project.regress(&format!("{INIT} {answer}")).exits(0);
        all_pass(&project, &["a.x", "b.x", "c.x"]);
    }
}

#[test]
fn what_a_run_would_refuse_is_not_written() {
    let project = holding(&[("a.x", ""), ("b.x", "")]);
    changes_nothing(&project, "init --run true")
        .exits(2)
        .says("never names the test");
    changes_nothing(&project, &format!("{INIT} --golden %s.out"))
        .exits(2)
        .says("no test has a file");
}
