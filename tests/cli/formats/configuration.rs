use super::check_in;
use crate::support::{Project, Ran, SH_SUITE};

const LAYERS: &str = "
timeout: 2m
args: [top]
env: { A: top, B: top, C: top }
levels:
  1: { timeout: 4m, args: [level] }
suites:
  plain: { format: directives, binary: sh, include: top.sh }
  s:
    format: directives
    binary: ./show
    include: '**/*.t'
    timeout: 3m
    args: suite
    env: { B: suite, C: null }
    overrides:
      - { match: '*/over*', timeout: 5m, args: first }
      - { match: '*/over2*', timeout: 6m, args: second }
";

#[test]
fn the_strongest_layer_gives_the_time_limit() {
    let project = Project::new(LAYERS);
    let limit = |file: &str, more: &str, variable: &str| {
        project.write(
            file,
            if file.ends_with("own.t") {
                "# EXIT: 0\n# TIMEOUT: 7m"
            } else {
                "# EXIT: 0"
            },
        );
        let ran = Ran::of(
            project
                .command(&format!("explain {file} {more}"))
                .env("TEST_TIMEOUT", variable),
        );
        ran.exits(0).stdout.split("time limit ").nth(1).unwrap()[..2].to_owned()
    };
    let files = [
        "top.sh",
        "a.t",
        "regress1/a.t",
        "regress1/over1.t",
        "regress1/over2.t",
        "regress1/over2-own.t",
    ];
    assert_eq!(
        files.map(|file| limit(file, "", "")),
        ["2m", "3m", "4m", "5m", "6m", "7m"]
    );
    assert_eq!(limit(files[5], "", "480"), "8m");
    assert_eq!(limit(files[5], "--timeout 9m", "480"), "9m");
    Ran::of(project.command("").env("TEST_TIMEOUT", "soon"))
        .exits(2)
        .says("TEST_TIMEOUT");
}

#[test]
fn maps_merge_and_args_append() {
    let project = Project::new(LAYERS);
    project.script("show", "echo $A $B ${C-unset} \"$@\"");
    let text = "# EXPECT: top suite unset top suite level first second over2.t";
    check_in(&project, "", &[("regress1/over2.t", text, "pass")]);
}

#[test]
fn a_mistake_is_shown_with_its_line_and_column() {
    let table = [
        (
            "suites:\n  s:\n    inclde: a",
            "levels.yaml:3:5",
            "did you mean `include`?",
        ),
        (
            "suites:\n  s:\n    run: a\n    run: b",
            "levels.yaml:4:5",
            "repeated",
        ),
        (
            "suites:\n  s: { run: a }\n  s: { run: b }",
            "levels.yaml:3:3",
            "repeated",
        ),
        (
            "timeout:\u{a0}1s\nlevel: 1",
            "levels.yaml:2:6",
            "no-break space",
        ),
        ("timeout: soon", "levels.yaml:1:10", "no duration"),
        (
            "suites:\n  s:\n    format: lti",
            "levels.yaml:3:13",
            "did you mean `lit`?",
        ),
        ("suites:\n  s:\n    include: '[a'", "levels.yaml:3:14", "[a"),
        (
            "suites:\n  s:\n    golden: %s.out",
            "levels.yaml:3:13",
            "put quotes",
        ),
        ("suites:\n\ts: {}", "levels.yaml:2:1", "tabs"),
        (
            "suites: { s: { preset: cvc6 } }",
            "suite `s`",
            "did you mean",
        ),
        (
            "suites: { s: { include: a } }",
            "suite `s`",
            "needs a `preset`",
        ),
        ("suites: { s: { run: a } }", "suite `s`", "add `include`"),
        (
            "suites: { s: { preset: lit, root: absent } }",
            "suite `s`",
            "is no folder",
        ),
        (
            "suites: { s: { preset: lit, golden: a } }",
            "suite `s`",
            "does not read `golden`",
        ),
        (
            "suites: { s: { preset: lit, overrides: [{ level: 1 }] } }",
            "suite `s`",
            "needs a `match`",
        ),
        ("# nothing yet", "levels.yaml", "names no suite"),
    ];
    for (text, place, reason) in table {
        Project::new(text).run("").exits(2).says(place).says(reason);
    }
}

#[test]
fn the_nearest_file_is_used_unless_one_is_named() {
    let project = Project::new(SH_SUITE);
    project
        .write("in/levels.yaml", format!("skip: inner\n{SH_SUITE}"))
        .write("in/deep/a.sh", "# EXIT: 0");
    project.run("in/deep").gives(&[("deep/a.sh", "skip")]);
    project
        .run("in/deep --config levels.yaml")
        .gives(&[("in/deep/a.sh", "pass")]);
}
