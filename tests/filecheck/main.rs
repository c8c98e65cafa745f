//! `regress filecheck`, and the questions that the library answers about check files.

mod directives;
mod generate;
mod in_process;
mod lint;
mod messages;
mod options;
mod patterns;
mod robustness;

use std::fs;
use std::process::Command;

struct Reply {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs the binary on the files `checks` and `input`, which gives the standard input too.
fn call_with_env(
    args: &[&str],
    extra_options: &str,
    checks: impl AsRef<[u8]>,
    input: impl AsRef<[u8]>,
) -> Reply {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("checks"), checks).unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_regress"))
        .args(["filecheck", "checks"])
        .args(args)
        .env("FILECHECK_OPTS", extra_options)
        .current_dir(&folder)
        .stdin(fs::File::open(folder.path().join("input")).unwrap())
        .output()
        .unwrap();
    Reply {
        status: output.status.code().expect("no signal"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn call(args: &[&str], checks: impl AsRef<[u8]>, input: impl AsRef<[u8]>) -> Reply {
    call_with_env(args, "", checks, input)
}

#[track_caller]
fn expect(status: i32, args: &[&str], checks: &str, input: &str) {
    let reply = call(args, checks, input);
    assert_eq!(
        reply.status, status,
        "{args:?} {checks:.200} on {input:.200}\n{}",
        reply.stderr
    );
}

/// The checks accept the first input and reject the second.
#[track_caller]
fn tells_apart(args: &[&str], checks: &str, good: &str, bad: &str) {
    expect(0, args, checks, good);
    expect(1, args, checks, bad);
}
