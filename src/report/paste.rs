//! The `rerun:` line: a command that a person can paste into bash.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use itertools::Itertools;

use crate::command::{Script, join, quote};
use crate::exec::builtins;
use crate::failure::Rerun;
use crate::paths::shortened;
use crate::plan::Input;

pub fn paste_line(rerun: &Rerun) -> String {
    // What an earlier command made is still there, so it may fail now, as `mkdir` would.
    let lines = rerun
        .earlier
        .iter()
        .chain([rerun])
        .map(paste_alone)
        .collect_vec();
    // A `cd` must not move the next command, which starts from the same place.
    let enclosed = |line: &String| match lines.len() > 1 && line.starts_with("cd ") {
        true => format!("({line})"),
        false => line.clone(),
    };
    lines.iter().map(enclosed).join("; ")
}

fn paste_alone(rerun: &Rerun) -> String {
    let &Rerun {
        ref script,
        line: index,
        ref stdin,
        ref scrubber,
        ref cwd,
        ref environment,
        ..
    } = rerun;
    let mut command = pasted_command(script, index);
    if let Some(input) = stdin {
        let group = if script.lines[index].commands().count() > 1 {
            format!("{{ {command}; }}")
        } else {
            command
        };
        command = match input {
            Input::File(path) => format!("{group} < {}", quote(&shortened(cwd, path))),
            Input::Text(text) => format!("printf %s {} | {group}", quote(OsStr::from_bytes(text))),
        };
    }
    if let Some(filter) = scrubber {
        command = format!("{command} | {}", pasted_command(filter, 0));
    }

    let mut steps = Vec::new();
    let folder = shortened(&std::env::current_dir().unwrap_or_default(), cwd);
    if folder != Path::new(".") {
        let guard = if folder.as_os_str().as_bytes().starts_with(b"-") {
            "./"
        } else {
            ""
        };
        steps.push(format!("cd {guard}{}", quote(&folder)));
    }
    let mut settings: Vec<String> = Vec::new();
    for (name, value) in &environment.changes {
        settings.push(match value {
            Some(value) => format!("export {}={}", quote(name), quote(value)),
            None => format!("unset {}", quote(name)),
        });
    }
    let builtins = environment
        .builtins
        .iter()
        .filter(|_| calls_builtins(script, index));
    let folders = builtins.chain(&environment.path).map(quote).join(":");
    if !folders.is_empty() {
        settings.push(format!("export PATH={folders}:\"$PATH\""));
    }
    let changes_the_shell = !settings.is_empty();
    let whole = steps
        .into_iter()
        .chain(settings)
        .chain([command])
        .join(" && ");
    if changes_the_shell {
        format!("({whole})")
    } else {
        whole
    }
}

fn pasted_command(script: &Script, index: usize) -> String {
    let line = &script.lines[index];
    if script.needs_bash() {
        // Earlier lines may have set what this one uses.
        let text = bstr::join("\n", script.lines[..=index].iter().map(|line| &line.text));
        let options = if script.pipefail {
            "-o pipefail -c"
        } else {
            "-c"
        };
        let wrapper = join(&script.bash_wrapper);
        format!(
            "{wrapper} bash {options} {}",
            quote(OsStr::from_bytes(&text))
        )
        .trim_start()
        .into()
    } else if line.list.as_ref().is_some_and(|list| list.len() > 1) {
        format!("{{ {line}; }}")
    } else {
        line.to_string()
    }
}

fn calls_builtins(script: &Script, index: usize) -> bool {
    let mut words = script.lines[index]
        .commands()
        .flat_map(|command| &command.words);
    script.needs_bash()
        || words.any(|word| {
            let mut parts = word.text.as_bytes().split(|byte| b" |;&".contains(byte));
            parts.any(|part| {
                builtins::PROGRAMS
                    .iter()
                    .any(|name| part == name.as_bytes())
            })
        })
}
