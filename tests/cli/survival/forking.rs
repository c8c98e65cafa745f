//! A forked start is like a normal one, and never has the last word on a failure.

use std::fs;
use std::process::Stdio;

use super::fixture::{Background, SOURCE, WAYS, all_end, cc, noted_pids, project, starts, succeed};
use crate::support::{Project, eventually};
use crate::wording::filtered;

#[test]
fn one_server_forks_a_process_for_each_test_and_ends_with_the_pass() {
    let project = project("");
    for name in ["a.sh", "b.sh", "c.sh"] {
        project.write(name, "# EXIT: 0\necho $$ $PPID >>pids");
    }
    let ran = project.run("-j1");
    assert_eq!(ran.exits(0).result("c.sh")["runs"][0]["forked"], true);
    assert_eq!(starts(&project), "forked forked forked");
    let pids = noted_pids(&project);
    assert!(pids[1] == pids[3] && pids[0] != pids[2], "{pids:?}");
    all_end(&pids);

    let ran = project.run("--no-fork");
    assert_eq!(ran.exits(0).result("c.sh")["runs"][0]["forked"], false);
    assert_eq!(starts(&project), "normal normal normal");
}

#[test]
fn both_ways_give_a_program_the_same_process() {
    let project = project("");
    let lines = r#"RUN: mkdir 'a b' && cd 'a b'
RUN: subject --describe '' 'two words' é > %S/seen
RUN: subject --describe < %s 2>&1 | cat >> %S/seen
RUN: subject -c 'tr "\0" "\n" </proc/$$/environ | grep -v ^START=; ls /proc/self/fd' >> %S/seen"#;
    project.write("a.test", lines);
    let seen = WAYS.iter().map(|(way, start)| {
        project.run(way).exits(0);
        assert_eq!(starts(&project), [*start; 3].join(" "));
        project.read("seen")
    });
    let seen: Vec<_> = seen.collect();
    assert_eq!(seen[0], seen[1]);
    assert!(seen[1].contains("word [two words]") && seen[1].contains("group 1, session 1"));
    for trace in [
        "LD_PRELOAD",
        "LD_BIND_NOW",
        "descriptor 3",
        "changed signal",
    ] {
        assert!(!seen[1].contains(trace), "{trace}");
    }
}

#[test]
fn the_channel_has_no_name_that_another_user_could_connect_to() {
    let project = project("");
    let script = "# EXIT: 0\nreadlink /proc/$PPID/fd/3 >channel; cat /proc/net/unix >sockets";
    project.write("a.sh", script).run("").exits(0);
    let (channel, sockets) = (project.read("channel"), project.read("sockets"));
    let inode = channel.trim_matches(|c: char| !c.is_ascii_digit());
    // A socket's name would follow its number.
    let is_unnamed = |line: &str| line.split_whitespace().last() == Some(inode);
    assert!(sockets.lines().any(is_unnamed), "{channel}");
}

#[test]
fn a_suspect_fork_is_repeated_with_a_normal_start() {
    const ONLY_FORKED: &str = "[ $START = forked ]";
    const ONLY_NORMAL: &str = "[ $START = normal ]";
    const XFAIL: &str = "# XFAIL: known";
    #[rustfmt::skip]
    let cases = [
        ("", "", "false", "forked normal", "fail", 1),
        ("", "", ONLY_NORMAL, "forked normal", "flaky", 1),
        ("", XFAIL, "false", "forked normal", "xfail", 0),
        ("", XFAIL, "true", "forked normal", "xpass", 1),
        ("", XFAIL, ONLY_NORMAL, "forked normal", "flaky", 1),
        ("", XFAIL, ONLY_FORKED, "forked normal", "flaky", 1),
        ("", "# EXIT: -9", "kill -9 $$", "forked normal", "pass", 0),
        ("", "# EXIT: -9", "[ $START = normal ] || kill -9 $$", "forked normal", "flaky", 1),
        ("--retries 2", "", "false", "forked normal normal normal", "fail", 1),
        ("--retries 1", "", ONLY_NORMAL, "forked normal", "flaky", 0),
        ("--retries 1", XFAIL, ONLY_NORMAL, "forked normal", "flaky", 1),
        ("--retries 1", "# EXIT: -9", "[ $START = normal ] || kill -9 $$", "forked normal normal", "fail", 1),
        ("--repeat 2", "", "true", "normal normal", "pass", 0),
        ("--timeout 2s", "", "sleep 1000", "forked", "timeout", 1),
    ];
    let project = project("");
    for (args, directive, script, expected, status, code) in cases {
        project.write(
            "a.sh",
            format!("{directive}\n# EXPECT: ok\necho ok; {script}"),
        );
        project.run(args).gives(&[("a.sh", status)]).exits(code);
        assert_eq!(starts(&project), expected, "{args} {script}");
    }
}

#[test]
fn a_disagreement_shows_both_ways() {
    let project = project("");
    let ran = project
        .write("a.sh", "# EXPECT: normal\necho $START")
        .run("");
    insta::assert_snapshot!(filtered(&project, &ran.stdout), @r#"
    FLAKY a.sh  [sh]  [TIME]
      the result was fail with the fork server, but pass without it; use --no-fork to turn the fork server off

      --> a.sh:1
       |
     1 | # EXPECT: normal
       |           ^^^^^^ line 1 of stdout was `forked`

      stdout  - expected  + actual
        - normal
        + forked

      rerun: (export STARTS=[PROJECT]/starts && export PROJECT=[PROJECT]/ && export PATH=[PROJECT]/bin:"$PATH" && subject a.sh)

      FLAKY a.sh  [sh]

    level 0: 1 flaky
    1 of 1 test failed, [TIME]
    "#);
}

#[test]
fn a_dead_server_costs_no_verdict() {
    let project = project("");
    let kills_its_own = "[ $START = normal ] || { kill -9 $PPID; sleep 1000; }";
    let kills_the_idle_one = "kill -9 $(cat %S/server)";
    project.write(
        "busy.sh",
        format!("# EXPECT: once\necho once; {kills_its_own}"),
    );
    project.write(
        "idle/1.test",
        format!("RUN: subject -c 'echo $PPID' >%S/server\nRUN: sh -c '{kills_the_idle_one}'"),
    );
    project.write(
        "idle/2.test",
        "RUN: subject -c 'echo once' | count 1\nRUN: subject -c :",
    );
    project.run("busy.sh").exits(0);
    assert_eq!(starts(&project), "forked normal");
    project.run("idle -j1").exits(0);
    assert_eq!(starts(&project), "forked normal forked");
}

#[test]
fn a_folder_that_cannot_be_entered_is_an_error_in_both_ways() {
    let project = project("");
    project.write("a.test", "RUN: rmdir %T\nRUN: not subject -c :");
    for (way, _) in WAYS {
        project.run(way).gives(&[("a.test", "error")]);
    }
}

#[test]
fn a_watching_run_sees_a_rebuilt_program_or_library() {
    let project = project("");
    let build = |output: &str, word: &str, flags: &[&str]| {
        let name = output.replace(['/', '.'], "_");
        let code = format!(
            "#include <stdlib.h>\n__attribute__((constructor)) static void set(void) \
             {{ setenv(\"{name}\", \"{word}\", 1); }}"
        );
        project.write("word.c", code);
        let mut cc = cc(&project.path("new"));
        succeed(cc.arg("word.c").args(flags).current_dir(project.path("")));
        fs::rename(project.path("new"), project.path(output)).unwrap();
    };
    let library = project.path("lib.so");
    let program = [SOURCE, "-Wl,--no-as-needed", library.to_str().unwrap()];
    build("lib.so", "old", &["-shared", "-fPIC"]);
    build("bin/subject", "old", &program);
    let log = Project::new("");
    log.write("seen", "");
    let script = format!("echo $START $bin_subject $lib_so >>{:?}", log.path("seen"));
    project.write("a.sh", format!("# EXIT: 0\n{script}"));

    let mut watching = project.command("--watch");
    watching.stdout(Stdio::null()).stderr(Stdio::null());
    let _watching = Background(watching.spawn().unwrap());
    let sees = |line: &str| eventually(line, || log.read("seen").contains(line));
    sees("forked old old");
    build("lib.so", "new", &["-shared", "-fPIC"]);
    sees("forked old new");
    build("bin/subject", "new", &program);
    sees("forked new new");
}
