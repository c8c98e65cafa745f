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
    check_in(&project, "--suite s", &[("regress1/over2.t", text, "pass")]);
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
