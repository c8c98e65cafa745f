//! Running a script that only bash can read.

use std::ffi::OsString;
use std::io;

use bstr::ByteSlice;

use super::execute::{End, Shell};
use super::pipeline;
use super::script::Line;
use crate::process::Exit;
use crate::text::visible;

/// Takes a file that holds the lines, since an argument can hold only a short one. It then notes
/// there each line that it starts, and each program that it cannot find. `eval` keeps a comment or
/// an open quote from reaching into the next line. An `||` after it would switch off `set -e`.
const DRIVER: &str = r#"regress_notes=$1; regress_lines=(); set --
while IFS= read -r -d '' regress_line; do regress_lines+=("$regress_line"); done <"$regress_notes"
command_not_found_handle() {
  printf 'missing %s\n' "$1" >>"$regress_notes"; printf '%s: command not found\n' "$1" >&2; return 127
}
for regress_at in "${!regress_lines[@]}"; do
  echo "$regress_at" >|"$regress_notes"
  eval "${regress_lines[regress_at]}"
  regress_status=$?; [[ $regress_status = 0 ]] || exit "$regress_status"
done"#;

/// How the script ended, and at which line.
pub fn run(shell: &mut Shell) -> io::Result<(End, usize)> {
    let script = shell.script;
    let notes = tempfile::NamedTempFile::with_prefix("regress-")?;
    let lines = script.lines.iter().flat_map(|line| [&line.text[..], b"\0"]);
    std::fs::write(&notes, bstr::concat(lines))?;
    let pipefail = if script.pipefail { "-o" } else { "+o" };
    let mut words = script.bash_wrapper.clone();
    words.extend(["bash", pipefail, "pipefail", "-c", DRIVER, "bash"].map(OsString::from));
    words.push(notes.path().into());
    let list = Line::of_words(&words, None).list.unwrap_or_default();
    let end = pipeline::run(shell, &list[0].1)?;

    let notes = std::fs::read(notes.path())?;
    let line = notes
        .lines()
        .next()
        .and_then(|number| number.to_str().ok()?.parse().ok());
    let missing = notes
        .lines()
        .find_map(|note| note.strip_prefix(b"missing "));
    let end = match (end, missing) {
        (End::Exited(exit), Some(name)) if exit != Exit::SUCCESS => {
            End::Missing(visible(name).into())
        }
        (End::Exited(Exit::Code(126 | 127)), _) => {
            End::Broken("bash could not start a program".into())
        }
        // This is how bash reports a signal.
        (End::Exited(Exit::Code(code @ 129..=159)), _) => End::Exited(Exit::Signal(code - 128)),
        (end, _) => end,
    };
    shell.culprit = None;
    Ok((end, line.unwrap_or(0).min(script.lines.len() - 1)))
}
