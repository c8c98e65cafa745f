//! A terminal, a full disk and a limit on watches, as the programs of util-linux provide them.

use std::io::Write;
use std::process::Stdio;

use crate::fixture::{
    Background, WAYS, all_end, noted_pids, project, stubborn_project, through_bash,
};
use crate::support::{Project, Ran, eventually, results_in};

/// `script` gives `regress` a terminal, and types what we write.
pub fn tests_cannot_reach_the_terminal_and_ctrl_c_leaves_it_as_it_was() {
    for (way, _) in WAYS {
        let project = stubborn_project();
        let reader = "# EXPECT: none\n(stty -echo; read line) 2>/dev/null </dev/tty || echo none";
        project.write("a.sh", reader);
        let session = r#"trap : INT; stty -g >before; "$@"; echo $? >status; stty -g >after"#;
        project.write("session", session);
        let typed = r#"SHELL=$BASH exec script -qc "exec bash session ${*@Q}" screen >/dev/null"#;
        let mut command = through_bash(&project, typed, &format!("-j1 --json json {way}"));
        let mut terminal = Background(command.stdin(Stdio::piped()).spawn().unwrap());
        eventually("the test began", || noted_pids(&project).len() == 4);
        let mut keyboard = terminal.0.stdin.take().unwrap();
        keyboard.write_all(b"\x03").unwrap();
        terminal.0.wait().unwrap();

        all_end(&noted_pids(&project));
        assert_eq!(project.read("status"), "130\n");
        assert_eq!(project.read("before"), project.read("after"));
        assert_eq!(results_in(&project.path("json"))[0]["status"], "pass");
        let screen = project.read("screen");
        assert!(screen.rfind("\x1b[?25l") <= screen.rfind("\x1b[?25h"));
    }
}

pub fn a_full_disk_passes_no_test_that_it_kept_from_being_judged() {
    let project = project("");
    project.write("small.sh", "# EXPECT: yes\necho yes");
    let forbidden_at_the_end = "RUN: subject -c 'yes | head -n 500000; echo bad' | FileCheck %s";
    project.write(
        "large.test",
        format!("{forbidden_at_the_end}\nCHECK-NOT: bad"),
    );
    let on_full_disk = |fill: &str, way: &str| {
        project.write(
            "fill",
            format!("mkdir -p disk .regress\n{fill}\nTMPDIR=$PWD/disk exec \"$@\""),
        );
        let script = r#"exec unshare -rm sh fill "$@""#;
        Ran::with_report(&mut through_bash(&project, script, way))
    };
    let full = |folder| {
        format!("mount -t tmpfs -o size=4k none {folder}; head -c 4096 /dev/zero >{folder}/all\n")
    };
    for (way, _) in WAYS {
        let ran = on_full_disk(&full("disk"), way);
        ran.exits(1).says("No space left");
        assert_eq!(ran.result("small.sh")["status"], "pass");
        assert_eq!(ran.result("large.test")["status"], "error");
        let ran = on_full_disk(&(full("disk") + &full(".regress")), way);
        ran.exits(2).says("No space left").says("TMPDIR");
    }
}

pub fn watching_leaves_out_the_build_tree_and_outlives_the_limit_on_watches() {
    let limits = [
        ("watches", 5, false),
        ("watches", 2, true),
        ("instances", 0, true),
    ];
    for (limit, most, polls) in limits {
        let project =
            Project::new("suites: { s: { format: directives, include: 't/**/*.sh', binary: sh } }");
        for folder in 0..20 {
            project.write(format!("build/{folder}/a.o"), "");
            project.write(format!("t/.cache/{folder}/a"), "");
        }
        project.write("t/in/a.sh", "# EXIT: 0\n").write("log", "");
        // These limits belong to the new user namespace, and not to the machine.
        let limited = format!("echo {most} >/proc/sys/user/max_inotify_{limit} && exec \"$@\"");
        let script = format!(r#"exec unshare -r sh -c '{limited}' sh "$@" >>log 2>&1"#);
        let _watching = Background(through_bash(&project, &script, "--watch").spawn().unwrap());
        let says = |text| {
            eventually(text, || {
                let log = project.read("log");
                log.contains(text) && log.ends_with("ends it\n")
            })
        };
        says("1 pass");
        project.write("t/in/a.sh", "# EXIT: 1\n");
        says("1 fail");
        project.write("t/new/b.sh", "# EXIT: 1\n");
        says("2 fail");
        assert_eq!(project.read("log").contains("once a second"), polls);
    }
}
