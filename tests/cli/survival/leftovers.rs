//! What a command leaves running is killed, and nothing else is.

use super::fixture::{WAYS, all_end, noted_pids, project, starts, through_bash};
use crate::support::Ran;

/// Notes its process id, says that it is ready, and stays.
const LINGER: &str = r#"echo $$ >>"$PROJECT/pids"; touch "$1"; exec sleep 1000"#;

/// A script that starts `linger` like this, and goes on once it is there.
fn leaving(start: &str) -> String {
    format!("# EXIT: 0\nREADY=\"$PROJECT/$$\"\n{start}\nuntil [ -e $READY ]; do sleep 0.01; done\n")
}

/// Ends when every noted process has gone.
const OUTLAST: &str = r#"for pid in $(cat "$PROJECT/pids"); do
  while grep -qs ') [^Z] ' /proc/$pid/stat; do sleep 0.01; done
done"#;

const LEFT_WITH_A_TRACE: [&str; 5] = [
    "linger $READY &",
    "(trap '' TERM HUP; linger $READY >/dev/null 2>&1 &)",
    "bash -c 'set -m; linger $0 >/dev/null 2>&1 &' $READY",
    "setsid linger $READY &",
    "(setsid sh -c 'setsid linger $0 & wait' $READY &)",
];
const DAEMON: &str = "(setsid linger $READY >/dev/null 2>&1 &)";

#[test]
fn leftovers_are_gone_before_the_next_test() {
    for (way, start) in WAYS {
        let project = project("");
        project
            .script("bin/linger", LINGER)
            .write("outlast", OUTLAST);
        for (number, left) in LEFT_WITH_A_TRACE.iter().chain([&DAEMON]).enumerate() {
            project.write(format!("leave{number}"), leaving(left));
            project
                .write(
                    format!("{number}a.test"),
                    format!("RUN: subject %S/leave{number}\nRUN: true"),
                )
                .write(format!("{number}b.test"), "RUN: sh %S/outlast");
        }
        project.run(&format!("-j1 {way}")).exits(0);
        assert_eq!(starts(&project), [*start; 6].join(" "));
        assert_eq!(noted_pids(&project).len(), 6);
    }
}

#[test]
fn leftovers_do_not_wait_for_an_older_test_to_end() {
    for (way, _) in WAYS {
        let project = project("");
        let older = format!(
            "# EXIT: 0\ntouch older pids\nuntil [ $(wc -l <pids) = 5 ]; do sleep 0.01; done\n{OUTLAST}"
        );
        project.script("bin/linger", LINGER).write("a.sh", older);
        for (number, left) in LEFT_WITH_A_TRACE.iter().enumerate() {
            let left = format!("until [ -e older ]; do sleep 0.01; done\n{left}");
            project.write(format!("b{number}.sh"), leaving(&left));
        }
        project.run(&format!("-j6 {way}")).exits(0).says("6 pass");
    }
}

#[test]
fn a_daemon_serves_its_own_test_while_others_end_and_is_gone_afterwards() {
    for (way, _) in WAYS {
        let project = project("");
        let owner = "touch served\nuntil [ -e last ]; do sleep 0.01; done\n\
            grep -q ') [^Z] ' /proc/$(head -n 1 pids)/stat";
        let other = format!("until [ -e served ]; do sleep 0.01; done\n{DAEMON}");
        project.script("bin/linger", LINGER);
        project.write("a.sh", leaving(DAEMON) + owner);
        project.write("b.sh", leaving(&other));
        project.write("c.sh", "# EXIT: 0\ntouch last");
        project.run(&format!("-j2 {way}")).exits(0);
        assert_eq!(noted_pids(&project).len(), 2);
        all_end(&noted_pids(&project));
    }
}

#[test]
fn a_leftover_does_not_hold_up_a_pipeline() {
    let project = project("");
    project.write("in-group.test", "RUN: subject -c 'sleep 1000 &' | cat");
    project.write("writer.test", "RUN: subject --detach | cat");
    project.write("reader.test", "RUN: sh -c 'yes || true' | subject --detach");
    project.write("built-in.test", "RUN: subject --detach | count 0");
    for (way, start) in WAYS {
        project.run(&format!("-j4 {way}")).exits(0).says("4 pass");
        assert_eq!(starts(&project), [*start; 4].join(" "));
    }
}

#[test]
fn a_timeout_ends_the_whole_tree() {
    for (way, _) in WAYS {
        let project = project("timeout: 2s");
        let all = LEFT_WITH_A_TRACE.join("\n");
        let script = leaving(&format!("{DAEMON}\n{all}")) + "sleep 1000";
        project.script("bin/linger", LINGER).write("a.sh", script);
        project.run(way).gives(&[("a.sh", "timeout")]);
        all_end(&noted_pids(&project));
    }
}

#[test]
fn a_child_that_regress_inherits_is_no_leftover() {
    let project = project("");
    project.write("a.sh", "# EXIT: 0\n");
    for script in [r#"exec "$@" > >(cat)"#, r#"exec "$@" > >(setsid cat)"#] {
        Ran::of(&mut through_bash(&project, script, "")).says("no failures in 1 test");
    }
}

#[test]
fn hundreds_of_daemons_are_all_killed() {
    let project = project("");
    let script = "# EXIT: 0\nfor _ in $(seq 500); do\n\
        setsid sleep 1000 >/dev/null 2>&1 & echo $! >>pids\ndone";
    project.write("a.sh", script).run("").exits(0);
    all_end(&noted_pids(&project));
}
