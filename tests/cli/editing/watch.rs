//! `--watch`.

use std::fs;

use super::Running;
use crate::support::{Project, eventually};

const SUITE: &str = "suites:
  s: { format: directives, root: t, include: '**/*.sh', binary: build/program }
";
const PROGRAM: &str = "echo $1 >>\"${0%/*}/../order\"; exec sh $1";
const PASSES: &str = "# EXPECT: a\necho a\n";

/// Makes a change, waits until this test has run and regress is idle, and gives the order of runs.
fn pass_after(project: &Project, test: &str, change: impl FnOnce()) -> Vec<String> {
    let (seen, said) = (project.read("order").len(), project.read(".log").len());
    change();
    eventually(&format!("{test} ran again"), || {
        project.read("order")[seen..].contains(test)
            && project.read(".log")[said..].ends_with("ends it\n")
    });
    project.read("order")[seen..]
        .lines()
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_change_starts_a_pass_with_the_changed_and_the_failed_first() {
    let project = Project::new(SUITE);
    project.script("build/program", PROGRAM).write("order", "");
    project
        .write("t/a.sh", PASSES)
        .write("t/b.sh", PASSES)
        .write("t/fails.sh", "# EXIT: 1\n");
    let running = Running::start(&project, "--watch -j1");
    eventually("it waits", || project.read(".log").contains("watching"));

    let order = pass_after(&project, "a.sh", || _ = project.write("t/b.sh", PASSES));
    assert_eq!(order[..3], ["b.sh", "fails.sh", "a.sh"]);
    let order = pass_after(&project, "b.sh", || {
        _ = project.write("t/a.sh.expect", "# EXPECT: a\n")
    });
    assert_eq!(order[..3], ["a.sh", "fails.sh", "b.sh"]);
    pass_after(&project, "moved.sh", || {
        fs::rename(
            project.write("new/moved.sh", PASSES).path("new"),
            project.path("t/new"),
        )
        .unwrap();
    });
    pass_after(&project, "later.sh", || {
        _ = project.write("t/new/later.sh", PASSES)
    });
    pass_after(&project, "a.sh", || {
        fs::remove_dir_all(project.path("t/new")).unwrap();
        fs::create_dir_all(project.path("t/new/empty")).unwrap();
    });
    pass_after(&project, "again.sh", || {
        _ = project.write("t/new/empty/again.sh", PASSES)
    });

    let said = project.read(".log").len();
    fs::rename(project.path("t"), project.path("away")).unwrap();
    eventually("it misses the root", || {
        project.read(".log")[said..].ends_with("ends it\n")
    });
    pass_after(&project, "a.sh", || {
        fs::rename(project.path("away"), project.path("t")).unwrap()
    });

    fs::remove_dir_all(project.path("build")).unwrap();
    eventually("it misses the binary", || {
        project.read(".log").contains("does not exist")
    });
    pass_after(&project, "a.sh", || {
        _ = project.script("build/program", PROGRAM)
    });

    project.write("levels.yaml", "suits:\n");
    eventually("it minds the mistake", || {
        project.read(".log").contains("suits")
    });
    pass_after(&project, "a.sh", || _ = project.write("levels.yaml", SUITE));
    assert_eq!(running.interrupt(), Some(130));
}
