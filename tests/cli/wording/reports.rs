//! The reports for programs, of one run that has every status.

use insta::assert_snapshot;

use super::{filtered, transcript};
use crate::support::{Project, Ran, SH_SUITE};

const OPTIONS: &str = "1 -j1 --retries 1";

fn project() -> Project {
    let project = Project::new(&format!("features: [no-proofs]\n{SH_SUITE}"));
    project.write("error.sh", "# EXEPCT: a");
    project.write("fail.sh", "# EXPECT: a < b\necho 100%");
    project.write(
        "flaky.sh",
        "# EXPECT: yes\nif [ -f tried ]; then echo yes; else touch tried; echo no; fi",
    );
    project.write("regress1/pass.sh", "# EXIT: 0");
    project.write("skip.sh", "# REQUIRES: proofs\n# EXIT: 0");
    project.write("timeout.sh", "# EXIT: 0\n# TIMEOUT: 0.05s\nexec sleep 600");
    project.write("xfail.sh", "# XFAIL: rounding\n# EXIT: 1");
    project.write("xpass.sh", "# XFAIL: rounding\n# EXIT: 0");
    project
}

#[test]
fn junit_and_tap() {
    let project = project();
    project
        .regress(&format!("{OPTIONS} --junit xml --tap tap"))
        .exits(1);
    assert_snapshot!("junit", filtered(&project, &project.read("xml")));
    assert_snapshot!("tap", filtered(&project, &project.read("tap")));
}

#[test]
fn the_terminal_with_github_annotations() {
    let project = project();
    let mut command = project.command(&format!("{OPTIONS} --github"));
    command
        .env("GITHUB_STEP_SUMMARY", "summary.md")
        .env_remove("GITHUB_WORKSPACE");
    let ran = Ran::of(&mut command);
    assert_snapshot!("github_log", filtered(&project, &ran.exits(1).stdout));
    assert_snapshot!(
        "github_summary",
        filtered(&project, &project.read("summary.md"))
    );
}

#[test]
fn compare_reads_the_reports_of_real_runs() {
    let project = Project::new(SH_SUITE);
    project.write("a.sh", "# EXIT: 0");
    project.write("b.sh", "# EXIT: 1");
    project.regress("--json before").exits(1);
    project.write("a.sh", "# EXIT: 1");
    project.write("b.sh", "# EXIT: 0");
    project.regress("--json after").exits(1);
    assert_snapshot!(transcript(&project, "compare before after"), @"
    before: before (sh, [DATE]: regress --json before)
    after:  after (sh, [DATE]: regress --json after)

    newly broken (1)
      pass -> fail  sh: a.sh
                      exit: `sh` exited with 0, but it must exit with 1

    fixed (1)
      fail -> pass  sh: b.sh

    no test has a CPU time to compare
    1 newly broken, 1 fixed
    [exit 1]
    ");
}
