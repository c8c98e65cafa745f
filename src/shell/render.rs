//! Commands as text that a person can paste into bash.

use std::ffi::OsStr;
use std::fmt::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use itertools::Itertools;

use super::prefixes::assignment;
use super::script::{Command, Joint, Line, Redirect, Script, Word};
use super::{builtins, join, quote};
use crate::environment::Environment;
use crate::paths::shortened;
use crate::text::visible;

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (bytes, mut start) = (self.text.as_bytes(), 0);
        for end in self.wildcards.iter().copied().chain([bytes.len()]) {
            if end > start || bytes.is_empty() {
                f.write_str(&quote(OsStr::from_bytes(&bytes[start..end])))?;
            }
            bytes
                .get(end)
                .map_or(Ok(()), |&wildcard| f.write_char(wildcard.into()))?;
            start = end + 1;
        }
        Ok(())
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (name, value) in &self.assignments {
            write!(
                f,
                "{}={} ",
                name.display(),
                quote(value.as_deref().unwrap_or_default())
            )?;
        }
        // Without quotes, a program named `a=b` would be read as an assignment.
        if self
            .words
            .first()
            .is_some_and(|word| assignment(word.text.as_bytes()).is_some())
        {
            f.write_str("''")?;
        }
        write!(f, "{}", self.words.iter().format(" "))?;
        let number = |fd: &usize| if *fd == 2 { "2" } else { "" };
        self.redirects
            .iter()
            .try_for_each(|redirect| match redirect {
                Redirect::Read(file) => write!(f, " < {file}"),
                Redirect::Write {
                    fd,
                    file,
                    append: false,
                } => write!(f, " {}> {file}", number(fd)),
                Redirect::Write {
                    fd,
                    file,
                    append: true,
                } => write!(f, " {}>> {file}", number(fd)),
                Redirect::Copy { fd, of } => write!(f, " {}>&{of}", number(fd)),
            })
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(list) = &self.list else {
            return f.write_str(&visible(&self.text));
        };
        list.iter()
            .enumerate()
            .try_for_each(|(index, (joint, pipeline))| {
                let joint = match joint {
                    _ if index == 0 => "",
                    Joint::Always => "; ",
                    Joint::And => " && ",
                    Joint::Or => " || ",
                };
                let negation = if pipeline.negated { "! " } else { "" };
                write!(
                    f,
                    "{joint}{negation}{}",
                    pipeline.commands.iter().format(" | ")
                )
            })
    }
}

/// What to paste to run a line of `script` again, with its output through `filter`. `cwd` and
/// `environment` are those that the line started in.
pub fn paste_line(
    script: &Script,
    index: usize,
    filter: Option<&Script>,
    cwd: &Path,
    environment: &Environment,
) -> String {
    let mut command = pasted_command(script, index);
    if let Some(filter) = filter {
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
