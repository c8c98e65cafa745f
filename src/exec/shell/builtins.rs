//! Commands that run inside our own process. They share one signature and one table.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use bstr::ByteSlice;

use super::blame::inverted;
use crate::command::{Inversion, Script, names_own_descriptor};
use crate::exec::environment::Environment;
use crate::exec::process::Exit;
use crate::filecheck::{self, Invocation, Verdict};
use crate::limits::FILE_BYTES;
use crate::text::{counted, decoder, read_text, visible};

/// The names that are also put on `PATH`, as links to our binary, for commands that bash runs.
pub const PROGRAMS: [&str; 5] = ["FileCheck", "not", "!", "count", "regress"];

pub struct Call<'a> {
    pub args: &'a [OsString],
    pub cwd: &'a Path,
    pub environment: &'a Environment,
    /// Paths in messages start here.
    pub display_root: &'a Path,
    pub stdin: &'a mut dyn FnMut() -> io::Result<Vec<u8>>,
    /// Once it says yes, the verdict no longer matters.
    pub is_cancelled: &'a dyn Fn() -> bool,
}

pub type Builtin = fn(Call) -> Verdict;

/// `starts_pipeline` says that no command writes to this one, so it need not read its input.
pub(super) fn find(words: &[OsString], starts_pipeline: bool, script: &Script) -> Option<Builtin> {
    let (name, args) = words.split_first()?;
    // Its `/dev/stdin` is not ours, and reading a device can be ended only by a signal.
    let is_device = |arg: &OsString| {
        let path = arg.as_bytes().rsplit_str("=").next().unwrap_or_default();
        path.starts_with(b"/dev/") && path != b"/dev/null" && !path.starts_with(b"/dev/shm/")
    };
    let needs_a_process = || {
        args.iter()
            .any(|arg| names_own_descriptor(arg) || is_device(arg))
    };
    let has_options = args
        .first()
        .is_some_and(|first| first.as_bytes().starts_with(b"-"));
    let has_other_option = |known| {
        args.iter()
            .any(|arg| arg != known && arg.as_bytes().starts_with(b"-"))
    };
    Some(match name.to_str()? {
        "FileCheck" if script.builtins && !needs_a_process() => file_check,
        "count" if script.builtins => count,
        "mkdir" if script.lit_shell && !has_other_option("-p") => mkdir,
        ":" => |_| reply(0, ""),
        "true" if starts_pipeline => |_| reply(0, ""),
        "false" if starts_pipeline => |_| reply(1, ""),
        "echo" if starts_pipeline && !has_options => echo,
        _ => return None,
    })
}

fn reply(status: u8, complaint: &str) -> Verdict {
    Verdict {
        status,
        stderr: complaint.into(),
        ..Verdict::default()
    }
}

fn echo(call: Call) -> Verdict {
    Verdict {
        stdout: [call.args.join(" ".as_ref()).as_bytes(), b"\n"].concat(),
        ..reply(0, "")
    }
}

/// As in lit's shell, a folder that exists is no error.
fn mkdir(call: Call) -> Verdict {
    let (options, names): (Vec<_>, Vec<_>) = call.args.iter().partition(|arg| *arg == "-p");
    if names.is_empty() {
        return reply(1, "mkdir: give a folder to make\n");
    }
    let mut complaints = String::new();
    for name in names {
        let folder = call.cwd.join(name);
        let made = fs::DirBuilder::new()
            .recursive(!options.is_empty())
            .create(&folder);
        if let Some(error) = made.err().filter(|_| !folder.is_dir()) {
            complaints += &format!(
                "mkdir: cannot make `{}`: {error}\n",
                visible(name.as_bytes())
            );
        }
    }
    reply((!complaints.is_empty()).into(), &complaints)
}

/// The checks may come from a pipe, as in `FileCheck <(echo CHECK: done)`, or be `/dev/null`.
fn read_checks(path: &Path) -> io::Result<Vec<u8>> {
    if !names_own_descriptor(path.as_os_str()) && path != "/dev/null" {
        return read_text(path);
    }
    let mut text = Vec::new();
    decoder(File::open(path)?.take(FILE_BYTES))
        .read_to_end(&mut text)
        .map(|_| text)
}

pub fn file_check(call: Call) -> Verdict {
    filecheck::run(Invocation {
        args: call.args,
        extra_options: call.environment.get("FILECHECK_OPTS"),
        cwd: call.cwd,
        display_root: call.display_root,
        read_checks: &read_checks,
        stdin: call.stdin,
        is_cancelled: call.is_cancelled,
    })
}

/// `count N`: whether the input has N line ends.
pub fn count(call: Call) -> Verdict {
    let wanted = match call.args {
        [number] => number
            .to_str()
            .and_then(|number| number.parse::<usize>().ok()),
        _ => None,
    };
    let Some(wanted) = wanted else {
        return reply(2, "count: give one number of lines\n");
    };
    match (call.stdin)().map(|input| memchr::memchr_iter(b'\n', &input).count()) {
        Ok(found) if found == wanted => reply(0, ""),
        Ok(found) => reply(
            1,
            &format!("count: expected {}, got {found}\n", counted(wanted, "line")),
        ),
        Err(error) => reply(3, &format!("count: cannot read the input: {error}\n")),
    }
}

/// `not` as a program of its own. In a command that we run it is a prefix instead.
pub fn not(call: Call) -> Verdict {
    match call.args {
        [crash, rest @ ..] if crash == "--crash" => run_inverted(Inversion::NotCrash, rest, &call),
        all => run_inverted(Inversion::Not, all, &call),
    }
}

/// The `!` of lit's shell, in a line that bash runs.
pub fn bang(call: Call) -> Verdict {
    run_inverted(Inversion::Bang, call.args, &call)
}

fn run_inverted(inversion: Inversion, words: &[OsString], call: &Call) -> Verdict {
    let Some((program, args)) = words.split_first() else {
        return reply(1, "not: give a command to run\n");
    };
    let name = visible(program.as_bytes());
    let Some(path) = call.environment.find_program(program, call.cwd) else {
        return reply(127, &format!("not: `{name}` was not found\n"));
    };
    let mut command = Command::new(path);
    if inversion == Inversion::NotCrash {
        command.envs(Inversion::CRASH_VARIABLES.map(|name| (name, "1")));
    }
    match command.arg0(program).args(args).status().map(Exit::from) {
        Ok(exit @ Exit::Signal(_)) if inversion == Inversion::Not => {
            reply(1, &format!("not: `{name}` {exit}\n"))
        }
        Ok(exit) => reply(inverted(inversion, exit, false).number() as u8, ""),
        Err(error) => reply(126, &format!("not: cannot start `{name}`: {error}\n")),
    }
}
