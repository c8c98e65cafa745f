#![no_main]

use std::ffi::OsString;
use std::path::Path;

use regress::filecheck::{self, Invocation};

/// Each bit of the first byte turns one on.
const OPTIONS: [&str; 8] = [
    "--match-full-lines",
    "--strict-whitespace",
    "--ignore-case",
    "--enable-var-scope",
    "--allow-empty",
    "--implicit-check-not=b",
    "--dump-input=always",
    "-D#N=3",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((bits, rest)) = bytes.split_first() else {
        return;
    };
    // The checks, a NUL, and the input.
    let (checks, input) = match rest.iter().position(|&byte| byte == 0) {
        Some(at) => (&rest[..at], &rest[at + 1..]),
        None => (rest, rest),
    };
    let options = (0..8)
        .filter(|bit| bits >> bit & 1 == 1)
        .map(|bit| OPTIONS[bit]);
    let args: Vec<OsString> = options.chain(["checks"]).map(Into::into).collect();
    let verdict = filecheck::run(Invocation {
        args: &args,
        extra_options: None,
        cwd: Path::new("/"),
        display_root: Path::new("/"),
        read_checks: &|_| Ok(checks.to_vec()),
        stdin: &mut || Ok(input.to_vec()),
        is_cancelled: &|| false,
    });
    assert!(verdict.status <= 2);
    assert!(verdict.status == 0 || !verdict.stderr.is_empty());
    filecheck::typos(checks, &["CHECK".to_owned()], &["COM".to_owned()]);
});
