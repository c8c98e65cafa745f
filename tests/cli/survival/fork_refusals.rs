//! Every reason to start a program normally, though `fork` lists it.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::fixture::{SOURCE, cc, configure, project, starts};
use crate::support::Project;

/// How a passing test with this command started the subject.
#[track_caller]
fn start_of(project: &Project, command: &str) -> String {
    project.write("a.test", format!("RUN: {command}"));
    project.run("").exits(0);
    starts(project)
}

#[test]
fn a_start_up_that_a_fork_would_not_repeat() {
    let project = project("");
    let deeds = "stdout stderr stdin descriptor redirection file folder alarm timer thread child \
        finished-child ignored-children shared-memory";
    for deed in deeds.split(' ') {
        configure(&project, &format!("env: {{ START_UP: {deed} }}"));
        assert_eq!(start_of(&project, "subject -c :"), "normal", "{deed}");
    }
    configure(&project, "env: { START_UP: nothing }");
    assert_eq!(start_of(&project, "subject -c :"), "forked");
}

#[test]
fn a_server_that_never_answers_takes_no_time_from_the_test() {
    let project = project("env: { START_UP: hang-as-server }, timeout: 5s");
    assert_eq!(start_of(&project, "subject -c 'sleep 0.1'"), "normal");
}

#[test]
fn settings_that_rule_it_out() {
    let project = project("");
    for keys in [
        "fork: [other]",
        "wrapper: [env]",
        "memory: 1GiB",
        "env: { LD_PRELOAD: libm.so.6 }",
        "env: { LD_LIBRARY_PATH: relative }",
    ] {
        configure(&project, keys);
        assert_eq!(start_of(&project, "subject -c :"), "normal", "{keys}");
    }
}

#[test]
fn commands_that_rule_it_out() {
    let project = project("");
    for command in [
        "env A=1 subject -c :",
        "A=1 subject -c :",
        "export A=1 && subject -c :",
        "cp %S/bin/subject . && ./subject -c :",
        &format!("subject -c : {}", "x".repeat(40_000)),
        &format!("subject -c : {}", "x ".repeat(2000)),
    ] {
        assert_eq!(start_of(&project, command), "normal", "{command:.40}");
    }
}

#[test]
fn scripts_and_setuid_programs() {
    let project = project("fork: [subject, script]");
    project.script("bin/script", r#"echo "script$#" >>"$STARTS""#);
    assert_eq!(start_of(&project, "script a"), "script1");
    fs::set_permissions(project.path("bin/subject"), Permissions::from_mode(0o4755)).unwrap();
    assert_eq!(start_of(&project, "subject -c :"), "normal");
}

#[test]
fn static_and_sanitizer_builds() {
    for flag in [
        "-static",
        "-static-pie",
        "-fsanitize=address",
        "-fsanitize=undefined",
    ] {
        let project = project("");
        let built = cc(&project.path("bin/subject"))
            .args([flag, SOURCE])
            .output();
        if built.unwrap().status.success() {
            assert_eq!(start_of(&project, "subject -c :"), "normal", "{flag}");
        } else {
            eprintln!("not tested: cc cannot build with {flag}");
        }
    }
}

#[test]
fn a_program_is_known_by_the_file_behind_its_links_without_a_version() {
    let cases = [
        ("subject-19", "subject-19", "forked"),
        ("subject-1.0.3", "nickname", "forked"),
        ("subject-old", "subject-old", "normal"),
        ("other", "subject", "normal"),
    ];
    for (file, called, expected) in cases {
        let project = project("");
        let bin = project.path("bin");
        fs::rename(bin.join("subject"), bin.join(file)).unwrap();
        if called != file {
            symlink(file, bin.join(called)).unwrap();
        }
        assert_eq!(
            start_of(&project, &format!("{called} -c :")),
            expected,
            "{file}"
        );
    }
}
