//! No edit is lost or left half done.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::Signal;

use super::{Running, contents, refuses, with_test};
use crate::support::{Project, REGRESS, Ran, SH_SUITE, eventually};

const PASSES: &str = "# EXPECT: a\necho a\n";

/// Its test hangs once it has been edited or moved, and says so in the file that is returned.
fn hanging() -> (Project, tempfile::NamedTempFile) {
    let flag = tempfile::NamedTempFile::new().unwrap();
    let suite = SH_SUITE.replace(" }", ", list: list.txt }");
    let config = format!("env: {{ FLAG: {} }}\n{suite}", flag.path().display());
    let script = "# EXPECT: x\necho a\n\
        grep -q '^# EXPECT: x' $0 && [ ${PWD##*/} = regress0 ] || { echo 1 >>$FLAG; sleep 60; }\n";
    let project = with_test(&config, "regress0/t.sh", script);
    let time = |test| {
        format!(
            r#"{{"test": "regress0/{test}", "suite": "sh", "level": 0, "status": "pass", "seconds": 7, "runs": []}}"#
        )
    };
    project
        .write("regress0/a.sh", PASSES)
        .write("list.txt", "regress0/a.sh\nregress0/t.sh\n")
        .write("times.jsonl", [time("a.sh"), time("t.sh")].join("\n"))
        .write("new.sh", script);
    (project, flag)
}

#[test]
fn an_unproven_edit_is_taken_back_however_the_command_ends() {
    let commands = [
        "bless",
        "add regress0/t.sh --force",
        "add new.sh --force",
        "levels regress0/t.sh --times times.jsonl --apply",
    ];
    for args in commands {
        for signal in [Signal::INT, Signal::HUP, Signal::KILL] {
            let (project, flag) = hanging();
            let before = contents(&project);
            let running = Running::start(&project, args);
            eventually("the edit is tried", || !fs::read(&flag).unwrap().is_empty());
            let code = running.signal(signal);
            if signal == Signal::KILL {
                project.regress("list").exits(0);
            } else {
                assert_eq!(code, Some(128 + signal.as_raw()));
            }
            fs::remove_file(project.path(".log")).unwrap();
            assert_eq!(contents(&project), before, "{args}, {signal:?}");
        }
    }
}

#[test]
fn moved_tests_and_their_list_agree_after_a_signal() {
    for (signal, place) in [(Signal::TERM, "regress2"), (Signal::KILL, "regress0")] {
        let (project, flag) = hanging();
        let running = Running::start(&project, "levels -j1 --times times.jsonl --apply");
        eventually("the second is tried", || {
            !fs::read(&flag).unwrap().is_empty()
        });
        running.signal(signal);
        let name = format!("{place}/a.sh");
        project.run("2 --filter a.sh").gives(&[(&name, "pass")]);
        assert!(project.path("regress0/t.sh").exists());
    }
}

#[test]
fn recovery_spares_a_running_edit_and_a_later_one_by_hand() {
    let (project, flag) = hanging();
    let running = Running::start(&project, "bless");
    eventually("the edit is tried", || !fs::read(&flag).unwrap().is_empty());
    project.regress("list").exits(0);
    assert!(project.read("regress0/t.sh").starts_with("# EXPECT: a\n"));
    running.signal(Signal::KILL);
    project.write("regress0/t.sh", PASSES).regress("").exits(0);
    assert_eq!(project.read("regress0/t.sh"), PASSES);
}

#[test]
fn commands_that_run_at_once_lose_no_list_entry() {
    let config = SH_SUITE.replace(" }", ", list: list.txt }");
    let project = with_test(&config, "list.txt", "");
    let names = (10..26).map(|number| format!("{number}.sh"));
    let start = |name: String| {
        project.write(&name, "echo a\n");
        Running::start(&project, &format!("add {name}"))
    };
    let all: Vec<_> = names.clone().map(start).collect();
    assert!(all.into_iter().all(|it| it.answer("") == Some(0)));
    let listed: String = names.map(|name| name + "\n").collect();
    assert_eq!(project.read("list.txt"), listed);
}

/// A limit on the size of files makes writes fail as a full disk does.
fn with_little_room(project: &Project, blocks: u32, args: &str) -> Ran {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {args}");
    let mut command = Command::new("sh");
    Ran::of(
        command
            .args(["-c", &script, REGRESS])
            .current_dir(project.path("")),
    )
}

#[test]
fn a_write_that_fails_leaves_nothing_behind() {
    let padding = "# padding\n".repeat(1000);
    let project = with_test(SH_SUITE, "t.sh", format!("# EXPECT: x\necho a\n{padding}"));
    let before = contents(&project);
    with_little_room(&project, 1, "bless")
        .exits(1)
        .says("cannot write t.sh");
    assert_eq!(contents(&project), before);

    let project = with_test("", "t.sh", PASSES);
    let before = contents(&project);
    with_little_room(&project, 0, "init --binary sh")
        .exits(2)
        .says("cannot write");
    assert_eq!(contents(&project), before);
}

#[test]
fn a_read_only_file_or_one_with_hard_links_is_left_alone() {
    let project = with_test(SH_SUITE, "t.sh", "# EXPECT: x\necho a\n");
    fs::hard_link(project.path("t.sh"), project.path("other")).unwrap();
    refuses(&project, "bless", "t.sh has hard links");
    fs::remove_file(project.path("other")).unwrap();
    fs::set_permissions(project.path("t.sh"), fs::Permissions::from_mode(0o444)).unwrap();
    for args in ["bless", "bless --force", "bless --dry-run"] {
        refuses(&project, args, "t.sh is read-only");
    }
}
