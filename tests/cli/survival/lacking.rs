//! Systems that lack something: file locks, or the system calls of a recent Linux.

use std::fs;
use std::process::{Command, Stdio};

use super::fixture::{Background, WAYS, cc, project, starts, succeed, through_bash};
use crate::support::{Project, Ran, eventually};

fn without(what: &str, project: &Project, args: &str) -> Command {
    if !project.path("without").exists() {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/survival/without.c");
        succeed(cc(&project.path("without")).arg(source));
    }
    through_bash(project, &format!(r#"exec ./without {what} "$@""#), args)
}

#[test]
fn linux_4_18_is_enough() {
    let project = project("");
    project.write("a.sh", "# EXIT: 3\nexit 3");
    for (way, start) in WAYS {
        Ran::of(&mut without("new-calls", &project, way)).exits(0);
        assert_eq!(starts(&project), *start);
    }
}

#[test]
fn without_locks_the_history_and_scratch_folders_stay_in_the_project() {
    let project = project("");
    let holds = "# EXIT: 0\ntouch started; sleep 600";
    project.write("holds.sh", holds).write("a.sh", "# EXIT: 1");
    let mut first = without("locks", &project, "holds.sh");
    let first = Background(first.stdout(Stdio::null()).spawn().unwrap());
    eventually("it runs", || project.path("started").exists());
    project.write(".regress/scratch/0/in-use", "");

    Ran::of(&mut without("locks", &project, "a.sh")).exits(1);
    assert!(project.path(".regress/scratch/0/in-use").exists());

    drop(first);
    let ran = Ran::of(&mut without("locks", &project, "a.sh"));
    ran.exits(1).says("0 new, 1 old");
    assert!(!project.path(".regress/scratch/0/in-use").exists());
}

#[test]
fn without_locks_a_killed_writer_does_not_lock_the_history_for_good() {
    let project = project("");
    project.write("a.sh", "# EXIT: 1");
    Ran::of(&mut without("locks", &project, "a.sh")).exits(1);
    let lock = project.path(".regress/history.sqlite.lock");
    fs::create_dir(&lock).unwrap();
    let lock = fs::File::open(lock).unwrap();
    lock.set_modified(std::time::UNIX_EPOCH).unwrap();
    let ran = Ran::of(&mut without("locks", &project, "--failed"));
    ran.exits(1).says("0 new, 1 old");
}

#[test]
fn without_locks_an_edit_waits_for_one_on_another_machine() {
    let (project, claim) = (project(""), ".regress-lock@other-machine@1");
    let stale = "# EXPECT: old\necho new\n";
    project.write("a.sh", stale).write(claim, "");
    let log = fs::File::create(project.path("log")).unwrap();
    let mut bless = without("locks", &project, "bless");
    let mut bless = Background(bless.stdout(Stdio::null()).stderr(log).spawn().unwrap());
    eventually("it names the claim", || project.read("log").contains(claim));
    assert_eq!(project.read("a.sh"), stale);

    fs::remove_file(project.path(claim)).unwrap();
    assert!(bless.0.wait().unwrap().success());
    assert_eq!(project.read("a.sh"), "# EXPECT: new\necho new\n");
    let mut entries = fs::read_dir(project.path("")).unwrap().flatten();
    assert!(!entries.any(|it| it.file_name().to_string_lossy().contains("-lock")));
}
