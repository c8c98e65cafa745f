//! `--against` for a lit test: what two builds print is compared, in place of the checks.

use std::path::Path;

use super::calls::check_call;
use crate::command::{Dialect, Line, Script, fill_command, outline};
use crate::formats::run_builder::RunBuilder;
use crate::plan::{Against, ExitRule, Step};

/// One step for each line. There are none unless every line can be compared by itself, since a
/// pass must speak for the whole test.
pub fn steps(builder: &RunBuilder, script: &Script, cwd: &Path, other: &str) -> Option<Vec<Step>> {
    let other = fill_command(other.as_bytes(), Dialect::Bash, &|rest| {
        builder.placeholder(rest)
    })
    .ok()?;
    let other_name = outline(&other).first()?.name()?.file_name()?.to_owned();
    // Debian's `opt-19` stands in for `opt`.
    let unnumbered = (other_name.to_str()?)
        .trim_end_matches(|it: char| it.is_ascii_digit())
        .trim_end_matches('-');
    let is_replaced = |program: &Path| {
        program.ends_with(&other_name)
            || program.ends_with(unnumbered)
            || builder.test.settings.is_binary(program.as_os_str())
    };
    let script_of = |text: Vec<u8>, line: &Line| Script {
        lines: vec![Line::parse_for(script.lit_shell, text, line.span.clone())],
        ..script.clone()
    };
    let step = |line: &Line| {
        let commands = outline(&line.text);
        let [printers @ .., check] = &commands[..] else {
            return None;
        };
        let end = printers.last()?.end;
        let mut ours = line.text[..end].to_vec();
        if line.text[end..].trim_ascii_start().starts_with(b"|&") {
            ours.extend(b" 2>&1");
        }
        let replaced = printers
            .iter()
            .filter(|it| it.name().is_some_and(is_replaced));
        let mut theirs = ours.clone();
        for command in replaced.rev() {
            theirs.splice(command.program.clone(), other.iter().copied());
        }
        let is_comparable = line.list.as_ref()?.len() == 1
            && !line.commands().any(|command| command.is_inverted())
            && check.input.is_none()
            && check_call(&check.words)?.input_file.is_none()
            && printers.iter().any(|it| it.name().is_some_and(is_replaced));
        is_comparable.then(|| Step {
            exit: ExitRule::Any.into(),
            against: Some(Against {
                script: script_of(theirs, line),
                scrubber: None,
                only_after: None,
            }),
            ..builder.step(builder.wrapped(script_of(ours, line)), cwd.into())
        })
    };
    let lines = script.lines.iter().filter(|line| !line.is_empty());
    lines.map(step).collect()
}
