//! A machine that is short of something gives a result or a clear error, and never a false pass.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::fixture::{WAYS, all_end, noted_pids, project, succeed, through_bash};
use crate::support::{Project, REGRESS, Ran, SH_SUITE};

const PASSES: &str = "# EXPECT: yes\necho yes";
const FAILS: &str = "# EXPECT: yes\necho no";

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for (way, _) in WAYS {
        let project = project("");
        let waits = "# EXIT: 0\nuntil [ -s pids ]; do sleep 0.01; done; exit 1";
        project.write("a.sh", waits);
        project.write("b.sh", "# EXIT: 0\necho $$ >>pids; sleep 1000");
        let (_, unread) = std::io::pipe().unwrap();
        let ran = Ran::of(project.command(&format!("-j2 {way}")).stdout(unread));
        assert_eq!(ran.exits(141).stderr, "");
        all_end(&noted_pids(&project));
    }
}

#[test]
fn a_low_limit_on_open_files_slows_the_run_or_is_named() {
    let project = project("");
    for number in 0..12 {
        project.write(format!("{number}.sh"), PASSES);
    }
    project.write("wrong.sh", FAILS);
    for (way, _) in WAYS {
        for limit in [5, 8, 11, 14, 17, 20, 32, 100] {
            let script = format!(r#"ulimit -n {limit}; exec "$@""#);
            let ran = Ran::of(&mut through_bash(&project, &script, &format!("-j64 {way}")));
            if limit < 32 && !ran.stdout.contains("12 pass, 1 fail") {
                ran.says("Too many open files").never_says("FAIL 0.sh");
                assert!(matches!(ran.code, Some(1 | 2)), "{ran:?}");
            } else {
                ran.exits(1).says("12 pass, 1 fail");
            }
        }
    }
}

#[cfg(linux_glibc)]
#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let project = project("");
    project.write("a.sh", PASSES);
    for option in ["--json", "--junit", "--tap", "--html"] {
        let ran = project.regress(&format!("{option} /dev/full"));
        ran.exits(2).says("cannot write /dev/full").says("1 pass");
    }
    let mut full_output = through_bash(&project, r#"exec "$@" >/dev/full"#, "");
    Ran::of(&mut full_output).exits(2).says("No space left");
}

#[test]
fn a_read_only_tree_still_runs() {
    let (project, elsewhere) = (Project::new(SH_SUITE), Project::new(""));
    project.write("a.sh", PASSES).write("b.sh", FAILS);
    // Where the binary was built, another user may not be able to reach it.
    succeed(Command::new("cp").arg(REGRESS).arg(elsewhere.path("")));
    let chmod = |mode, project: &Project| {
        succeed(
            Command::new("chmod")
                .args(["-R", mode])
                .arg(project.path("")),
        );
    };
    chmod("a+rwx", &elsewhere);
    chmod("a=rX", &project);
    let mut command = Command::new(elsewhere.path("regress"));
    command.args(["--config", "levels.yaml"]);
    command
        .current_dir(project.path(""))
        .env("TMPDIR", elsewhere.path(""));
    if rustix::process::geteuid().is_root() {
        command.uid(65534).gid(65534);
    }
    let ran = Ran::of(&mut command);
    chmod("u+w", &project);
    ran.exits(1).says("1 pass, 1 fail");
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 3);
}

#[test]
fn what_regress_inherits_changes_no_verdict() {
    let project = project("");
    project.write("status.sh", "# EXIT: 3\nexit 3");
    project.write("signal.sh", "# EXIT: -13\nkill -PIPE $$");
    project.write("descriptor.sh", "# EXIT: 0\n! (echo >&7) 2>/dev/null");
    for (way, _) in WAYS {
        let script = r#"trap '' CHLD PIPE; exec "$@" <&- 7>/dev/null"#;
        let ran = Ran::of(&mut through_bash(&project, script, way));
        ran.exits(0).says("3 pass");
    }
}
