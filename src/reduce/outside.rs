//! Driving a reducer that knows the language. Its test of interest is a script that hands each
//! candidate to us over a socket, so the configuration is read once and the fork server stays warm.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::{env, fs, thread};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::Reduction;
use super::copy::{Start, WorkingCopy};
use crate::command::{fill_text, join, quote};
use crate::exec::{End, Exit, run_helper};
use crate::text::{excerpt, read_bytes};

/// What the message with a candidate starts with. A check that was killed may have sent nothing.
const CANDIDATE: &[u8] = b"?";
/// Ends the thread that takes it.
const STOP: &[u8] = b"!";

pub fn drive(reduction: &Reduction, words: &[OsString], start: Start) -> Result<()> {
    let original = &reduction.original;
    // The path of a socket must be short.
    let folder = tempfile::TempDir::with_prefix("regress-")?;
    let name = original.path.file_name().unwrap_or_default();
    let socket = folder.path().join(".judge");
    let input = folder.path().join(name);
    let output = input.with_file_name([".reduced-".as_ref(), name].join("".as_ref()));
    let ask = join(&[
        env::current_exe()?.into_os_string(),
        "ask-judge".into(),
        socket.clone().into(),
    ]);
    let script = |file_name: &str, before: &str| {
        // Some reducers pass no argument, and keep the candidate under the input's name.
        let name = quote(name);
        let text = format!("#!/bin/sh\n[ $# = 1 ] || set -- ./{name}\n{before} {ask} \"$1\"\n");
        let path = folder.path().join(file_name);
        fs::write(&path, text)?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o700))?;
        io::Result::Ok(path.into_os_string())
    };
    fs::write(&input, &original.text)?;

    let values: [(&str, OsString); 6] = [
        ("%{check}", script(".check", "exec")?),
        ("%{inverted-check}", script(".inverted-check", "!")?),
        ("%{output}", output.clone().into()),
        ("%{input}", input.into()),
        ("%{name}", name.into()),
        ("%{jobs}", reduction.copies.len().to_string().into()),
    ];
    let placeholder = |rest: &[u8]| {
        let (name, value) = values
            .iter()
            .find(|(name, _)| rest.starts_with(name.as_bytes()))?;
        Some((name.len(), vec![value.clone()]))
    };
    let words = words
        .iter()
        .map(|word| fill_text(word.as_bytes(), &placeholder))
        .collect_vec();

    let listener = &UnixListener::bind(&socket)?;
    let environment = &original.planner.settings(original.test).environment;
    let execution = thread::scope(|scope| {
        let judges = reduction
            .copies
            .iter()
            .map(|copy| scope.spawn(move || judge(reduction, copy, start, listener)))
            .collect_vec();
        let execution = run_helper(&words, environment, folder.path(), None);
        for _ in &judges {
            _ = UnixStream::connect(&socket).and_then(|mut judge| judge.write_all(STOP));
        }
        judges
            .into_iter()
            .try_for_each(|judge| judge.join().expect("a judge does not panic"))?;
        execution
    })?;
    if execution.end != End::Exited(Exit::SUCCESS) {
        let said = excerpt(
            &[
                execution.stdout.into_bytes()?,
                execution.stderr.into_bytes()?,
            ]
            .concat(),
            10,
        );
        bail!(
            "the reducer `{}` failed; use --built-in to reduce without it. It printed:\n{said}",
            quote(&words[0])
        );
    }
    if let Ok(text) = read_bytes(&output) {
        try_candidate(reduction, &reduction.copies[0], &text, start)?;
    }
    Ok(())
}

/// Reducers drop comments, so the directives are put back.
fn try_candidate(
    reduction: &Reduction,
    copy: &WorkingCopy,
    text: &[u8],
    start: Start,
) -> io::Result<bool> {
    let directives = reduction
        .missing_directives(text)
        .flat_map(|line| [line, &b"\n"[..]]);
    reduction.still_fails(copy, &bstr::concat(directives.chain([text])), start)
}

/// After an error it goes on answering, since the reducer would otherwise wait forever.
fn judge(
    reduction: &Reduction,
    copy: &WorkingCopy,
    start: Start,
    listener: &UnixListener,
) -> io::Result<()> {
    let mut ended = Ok(());
    loop {
        let (mut stream, mut message) = (listener.accept()?.0, Vec::new());
        _ = stream.read_to_end(&mut message);
        if message == STOP {
            return ended;
        }
        let Some(text) = message.strip_prefix(CANDIDATE) else {
            continue;
        };
        match try_candidate(reduction, copy, text, start) {
            Ok(holds) => _ = stream.write_all(&[holds.into()]),
            Err(error) => ended = Err(error),
        }
    }
}

/// The other end: whether the reduction that listens at `socket` finds the file of interest.
pub fn ask_judge(socket: &Path, file: &Path) -> io::Result<bool> {
    let (message, mut answer) = ([CANDIDATE, &read_bytes(file)?].concat(), Vec::new());
    let mut stream = UnixStream::connect(socket)?;
    stream.write_all(&message)?;
    stream.shutdown(Shutdown::Write)?;
    stream.read_to_end(&mut answer)?;
    Ok(answer == [1])
}
