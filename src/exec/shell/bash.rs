//! Running a script that only bash can read.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;
use std::{fs, io};

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::end::{Culprit, End, StartError};
use super::pipeline;
use super::state::Shell;
use crate::command::{Pipeline, Script, has_alternative, outline};
use crate::exec::process::Exit;

/// Reads the lines from a file, since an argument can hold only a short script. It then notes in
/// that file each line that it starts, each program that it cannot find, and the statuses of each
/// pipeline that fails. `eval` keeps a comment or an open quote from reaching into the next line.
/// An `||` after it would switch off `set -e`.
const DRIVER: &str = r#"regress_notes=$1; regress_watch=$2; regress_lines=(); regress_tail=; set --
while IFS= read -r -d '' regress_line; do regress_lines+=("$regress_line"); done <"$regress_notes"
: >|"$regress_notes"
command_not_found_handle() {
  printf 'missing %s\n' "$1" >>"$regress_notes"; printf '%s: command not found\n' "$1" >&2; return 127
}
eval "$regress_watch"
for regress_at in "${!regress_lines[@]}"; do
  echo "line $regress_at" >>"$regress_notes"
  eval "${regress_lines[regress_at]}$regress_tail"
  regress_status=$?; [[ $regress_status = 0 ]] || exit "$regress_status"
done"#;
const WATCH_FAILURES: &str =
    r#"trap 'printf "status %s\n" "${PIPESTATUS[@]}" >>"$regress_notes"' ERR"#;
/// Bash runs no `ERR` trap before `&&` or after `!`. This notes each command that starts, with the
/// statuses of the pipeline before it, and those of the last. The last argument restores `$_`.
const WATCH_COMMANDS: &str = r#"regress_step() {
  [[ $1 = *regress_* ]] || printf '%s\n' command "${@:2:$#-2}" >>"$regress_notes"
}
regress_end() { local regress_exit=$1; shift; printf 'last %s\n' "$@" >>"$regress_notes"; return "$regress_exit"; }
regress_tail=$'\n\n''regress_end $? "${PIPESTATUS[@]}"'
set -T
trap 'regress_step "$BASH_COMMAND ${FUNCNAME-}" "${PIPESTATUS[@]/#/status }" "$_"' DEBUG"#;
/// Bash starts its own complaints with this name, which tells them from those of any program.
const SHELL_NAME: &str = "regress-bash";

static NEGATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)(^|[;&|({])\s*!\s").expect("it is valid"));

/// How the script ended, and at which line.
pub(super) fn run(shell: &mut Shell) -> io::Result<(End, usize)> {
    let script = shell.script;
    let notes = tempfile::NamedTempFile::with_prefix("regress-")?;
    let lines = script.lines.iter().flat_map(|line| [&line.text[..], b"\0"]);
    fs::write(&notes, bstr::concat(lines))?;
    let pipefail = if script.pipefail { "-o" } else { "+o" };
    let mut words = script.bash_wrapper.clone();
    words.extend(["bash", pipefail, "pipefail", "-c", DRIVER, SHELL_NAME].map(OsString::from));
    let negates = script.preparations.is_some() && NEGATION.is_match(&script.lines[0].text);
    let watch = match negates || script.preparations > Some(0) {
        true => WATCH_COMMANDS,
        false => WATCH_FAILURES,
    };
    words.extend([notes.path().into(), watch.into()]);
    let end = pipeline::run(shell, &Pipeline::of_words(&words))?;

    let (mut line, mut missing, mut crash) = (0, None, None);
    let (mut started, mut last_pipeline) = (0, Vec::new());
    for note in fs::read(notes.path())?.lines() {
        let (kind, value) = note.split_once_str(" ").unwrap_or((note, b""));
        let number = value.to_str_lossy().parse::<i32>().unwrap_or_default();
        match kind {
            b"line" => {
                (line, missing, crash) = ((number as usize).min(script.lines.len() - 1), None, None)
            }
            b"command" => started += 1,
            b"status" | b"last" if script.pipefail => {
                let is_excused =
                    watch == WATCH_COMMANDS && has_alternative(&script.lines[line].text);
                crash = crash
                    .or((Exit::Code(number).is_crash() && !is_excused).then(|| exit_of(number)));
                last_pipeline.extend((kind == b"last").then(|| exit_of(number)));
            }
            b"missing" => {
                let error = End::NotStarted(StartError::NotFound(OsStr::from_bytes(value).into()));
                if !has_alternative(&script.lines[line].text) {
                    return Ok((error, line));
                }
                missing = Some(error);
            }
            _ => {}
        }
    }
    shell.culprit = failed_preparation(script, started, &last_pipeline);
    if let (End::Exited(_), Some(crash), true) = (&end, crash, negates) {
        return Ok((End::Exited(crash), line));
    }
    let End::Exited(exit @ Exit::Code(code @ 1..)) = end else {
        return Ok((end, line));
    };
    let complaint = complaint(shell)?.filter(|_| !has_alternative(&script.lines[line].text));
    let end = match missing {
        Some(missing) => missing,
        None if exit.is_failure_to_start() || complaint.is_some() => {
            End::NotStarted(StartError::InBash(complaint))
        }
        None => End::Exited(crash.unwrap_or(exit_of(code))),
    };
    Ok((end, line))
}

/// Commands are counted as they start. A loop or a substitution adds to the count, so that the
/// program under test is never taken for a preparation.
fn failed_preparation(
    script: &Script,
    started: usize,
    last_pipeline: &[Exit],
) -> Option<(usize, Culprit)> {
    let is_cause = |exit: &Exit| ![Exit::SUCCESS, Exit::Signal(libc::SIGPIPE)].contains(exit);
    let stage = last_pipeline.iter().position(is_cause)?;
    let position = started.checked_sub(last_pipeline.len())? + stage;
    let text = &script.lines[0].text;
    let program = outline(text).get(position)?.program.clone();
    let culprit = Culprit::Program {
        name: OsStr::from_bytes(&text[program]).into(),
        exit: last_pipeline[stage],
        inversion: None,
        failed_check: None,
    };
    (position < script.preparations? && !has_alternative(text)).then_some((position, culprit))
}

/// Bash reports death by a signal as 128 and the signal's number.
fn exit_of(status: i32) -> Exit {
    match status {
        129..=159 => Exit::Signal(status - 128),
        _ => Exit::Code(status),
    }
}

/// What bash said last of a redirection, a `cd` or a syntax error. A notice that starts with a
/// process id is about a program that did start.
fn complaint(shell: &mut Shell) -> io::Result<Option<Vec<u8>>> {
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?m-u)^{SHELL_NAME}: (?:eval: )?line \d+: (.*)"))
            .expect("it is valid")
    });
    let said = [shell.stdout.captured.ends()?, shell.stderr.captured.ends()?].join(&b'\n');
    let is_notice = |text: &[u8]| {
        let first = text.fields().next().unwrap_or_default();
        first == b"warning:" || first.iter().all(u8::is_ascii_digit)
    };
    let complaints = COMPLAINT
        .captures_iter(&said)
        .map(|groups| groups[1].to_vec());
    Ok(complaints.filter(|text| !is_notice(text)).last())
}
