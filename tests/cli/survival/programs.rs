//! Programs that misbehave, each of which must get the right status.

use super::fixture::{WAYS, project, starts};

/// Runs each test in both ways, and wants its status.
fn check(keys: &str, cases: &[(&str, &str, &str)]) {
    let project = project(keys);
    for (name, text, _) in cases {
        project.write(name, text);
    }
    let expected: Vec<_> = cases.iter().map(|case| (case.0, case.2)).collect();
    for (way, start) in WAYS {
        project.run(&format!("-j8 {way}")).gives(&expected);
        assert!(starts(&project).contains(start));
    }
}

#[test]
fn odd_uses_of_streams_are_judged_like_any_other() {
    let both_at_once = "# SCRUBBER: wc -l\n# ERROR-SCRUBBER: wc -l\n# EXPECT: 200000\n\
        # EXPECT-ERROR: 200000\nyes | head -n 200000 >&2 & yes | head -n 200000; wait";
    let unread = "RUN: subject -c 'yes | head -n 200000' > %t\nRUN: subject -c 'exit 0' < %t";
    let deaf_scrubber = "# SCRUBBER: sh -c 'echo ok'\n# EXPECT: ok\nyes | head -n 200000";
    #[rustfmt::skip]
    check("", &[
        ("both-at-once.sh", both_at_once, "pass"),
        ("binary.sh", "# EXPECT: ok\nprintf 'ok\\000\\377\\376'", "fail"),
        ("binary.test", "RUN: subject -c \"printf '\\000\\377ok'\" | FileCheck %s\nCHECK: ok", "pass"),
        ("unread.test", unread, "pass"),
        ("deaf-scrubber.sh", deaf_scrubber, "pass"),
        ("reads-input.sh", "# EXPECT: end\ncat; echo end", "pass"),
        ("closes.sh", "# EXPECT: ok\n# EXIT: 3\necho ok; exec <&- >&- 2>&-; sleep 0.1; exit 3", "pass"),
        ("closes-then-fails.sh", "# EXPECT: ok\necho ok; exec >&- 2>&-; sleep 0.1; exit 3", "fail"),
        ("reopens.sh", "# EXPECT: a\n# EXPECT: b\necho a; echo b >/dev/stdout", "pass"),
    ]);
}

#[test]
fn a_signal_is_no_exit_status() {
    #[rustfmt::skip]
    check("", &[
        ("crash.sh", "# EXPECT: ok\necho ok; ulimit -c 0; kill -SEGV $$", "fail"),
        ("wanted.sh", "# EXIT: -9\nkill -KILL $$", "pass"),
        ("as-a-shell-counts.sh", "# EXIT: 137\nkill -KILL $$", "fail"),
        ("exit-for-signal.sh", "# EXIT: -9\nexit 137", "fail"),
        ("whole-group.sh", "# EXIT: -15\nkill -TERM 0", "pass"),
        ("ctrl-c-of-its-own.sh", "# EXIT: 0\nkill -INT $$", "fail"),
        ("not.test", "RUN: not subject -c 'kill -KILL $$'", "fail"),
        ("not-crash.test", "RUN: not --crash subject -c 'kill -KILL $$'", "pass"),
    ]);
}

#[test]
fn a_program_that_will_not_end_times_out() {
    #[rustfmt::skip]
    check("timeout: 1s", &[
        ("ignores-term.sh", "# EXIT: 0\ntrap '' TERM; sleep 1000", "timeout"),
        ("passes-on-term.sh", "# EXIT: 0\ntrap 'exit 0' TERM; sleep 1000 & wait", "timeout"),
        ("stops.sh", "# EXIT: 0\nkill -STOP $$", "timeout"),
        ("silent.sh", "# EXIT: 0\nexec >&- 2>&-; sleep 1000", "timeout"),
        ("stops-its-server.sh", "# EXIT: 0\n[ $START = forked ] && kill -STOP $PPID; sleep 1000", "timeout"),
        ("known-failure.sh", "# XFAIL: wrong answer\n# EXIT: 0\nsleep 1000", "timeout"),
        ("scrubber.sh", "# SCRUBBER: sleep 1000\n# EXPECT: a\necho a", "timeout"),
        ("pipeline.test", "RUN: subject -c 'sleep 1000' | not subject -c cat", "timeout"),
    ]);
}

#[test]
fn a_scratch_folder_is_emptied_whatever_became_of_it() {
    let project = project("");
    project.write(
        "file.test",
        "RUN: subject -c 'rmdir \"$0\" && touch \"$0\"' %T",
    );
    project.write("locked.test", "RUN: mkdir -p a/b/c && chmod 0 a/b a");
    let ran = project.run("--repeat 2");
    ran.gives(&[("file.test", "pass"), ("locked.test", "pass")]);
    let left = std::fs::read_dir(project.path(".regress/scratch/0")).unwrap();
    let left: Vec<_> = left.map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["bin"]);
}

#[test]
fn a_scratch_folder_is_new_whatever_the_test_before_did_to_its_own() {
    let project = crate::support::Project::new("suites: { lit: { preset: lit } }");
    let is_new = "RUN: ls -A | count 0\nRUN: stat -c %%a . | grep -x 700\n";
    for (number, deed) in [
        "true",
        "touch left",
        "true",
        "chmod 777 .",
        "true",
        "false",
        "true",
    ]
    .iter()
    .enumerate()
    {
        project.write(format!("{number}.test"), format!("{is_new}RUN: {deed}\n"));
    }
    project
        .run("-j1")
        .says("6 pass, 1 fail")
        .says("`false` exited with 1");
    let slot = std::fs::read_dir(project.path(".regress/scratch/0")).unwrap();
    let mut left: Vec<_> = slot.map(|entry| entry.unwrap().file_name()).collect();
    left.sort();
    assert_eq!(left, ["5", "bin"]);
}

#[test]
fn filecheck_reads_pipes_and_cannot_outlast_the_limit_on_a_device() {
    let project = crate::support::Project::new("suites: { lit: { preset: lit } }");
    project.write(
        "pipe.test",
        "RUN: echo done | FileCheck <(echo 'X: done') --check-prefix=X\n",
    );
    project.write(
        "device.test",
        "RUN: FileCheck %s --input-file=/dev/ptmx\nCHECK: never\n",
    );
    project.run("pipe.test").gives(&[("pipe.test", "pass")]);
    project
        .run("device.test --timeout 0.3s")
        .gives(&[("device.test", "timeout")]);
}
