//! `FileCheck`, `not` and `count` as programs, for when our binary is started under those names.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::exec::builtins::{self, Builtin, Call};
use crate::exec::{Environment, real_file_check};

/// `None` when neither our name nor the first argument asks for one.
pub fn run(called_as: &OsStr, args: &[OsString]) -> Option<u8> {
    let environment = Environment::inherited();
    let (tool, args): (Builtin, _) = match called_as.to_str()? {
        name if name.starts_with("FileCheck") => {
            if let Some(real) = real_file_check::for_unknown_option(args, &environment) {
                _ = Command::new(real).args(args).exec();
            }
            (builtins::file_check, args)
        }
        "not" => (builtins::not, args),
        "!" => (builtins::bang, args),
        "count" => (builtins::count, args),
        _ if args.first()? == "filecheck" => (builtins::file_check, &args[1..]),
        _ => return None,
    };
    let cwd = std::env::current_dir().unwrap_or_default();
    let mut stdin = || {
        let mut input = Vec::new();
        io::stdin().read_to_end(&mut input).map(|_| input)
    };
    let verdict = tool(Call {
        args,
        cwd: &cwd,
        environment: &environment,
        display_root: &cwd,
        stdin: &mut stdin,
        is_cancelled: &|| false,
    });
    _ = io::stdout().write_all(&verdict.stdout);
    _ = io::stderr().write_all(&verdict.stderr);
    Some(verdict.status)
}
