//! The commands that the configuration gives, and the place of the program under test in them.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};
use itertools::Itertools;

use crate::command;
use crate::command::{Dialect, Line, Outlined, Script, fill_command, is_shell_word, outline};
use crate::formats::run_builder::RunBuilder;
use crate::formats::settings::Settings;
use crate::formats::substitutions;
use crate::keys::switched_on;
use crate::paths::anchored;
use crate::plan::Step;
use crate::text::{Problem, Span};

/// A command that is run as it stands.
pub fn script(builder: &RunBuilder, command: &str, dialect: Dialect) -> Result<Script, Problem> {
    let text = substituted(command, &builder.test.settings).map_err(Problem::new)?;
    finish(builder, text, dialect)
}

/// The test's own scrubber, or else the configured one.
pub fn scrubber(
    builder: &RunBuilder,
    own: Option<&Span>,
    configured: Option<&str>,
) -> Result<Option<Script>, Problem> {
    let Some(span) = own else {
        return configured
            .map(|command| script(builder, command, Dialect::Scrubber))
            .transpose();
    };
    let text = substitutions::apply(span.bytes(), &builder.test.settings.substitutions)
        .and_then(|text| fill_command(&text, Dialect::Scrubber, &|rest| builder.placeholder(rest)))
        .map_err(|problem| span.problem(problem))?;
    Ok(Some(
        builder.script(vec![Line::parse(text, Some(span.clone()))]),
    ))
}

/// A step for `compile` or `run`. The first of those takes the suite's `binary` and `args`. `words`
/// are further arguments for its program.
pub fn step(
    builder: &RunBuilder,
    command: &str,
    is_first: bool,
    words: &[OsString],
    cwd: PathBuf,
) -> Result<Step, Problem> {
    let settings = &builder.test.settings;
    let text = substituted(command, settings).map_err(Problem::new)?;
    let (text, preparations) = place(
        text,
        settings,
        is_first,
        is_first && !builder.args.is_empty(),
        words,
    )
    .map_err(Problem::new)?;
    // `%{command}` holds the wrapper already.
    let has_wrapper = text.contains_str("%{command}");
    let mut script = finish(builder, text, Dialect::Bash)?;
    script.preparations = Some(preparations);
    if !has_wrapper {
        script = builder.wrapped(script);
    }
    Ok(builder.step(script, cwd))
}

pub fn substituted(command: &str, settings: &Settings) -> Result<Vec<u8>, String> {
    // A YAML block ends in a line end, which alone is no reason to start bash.
    substitutions::apply(
        command.trim_end_matches('\n').as_bytes(),
        &settings.substitutions,
    )
}

/// Gives `%{binary}`, `%{args}` and `words` their places, where the command does not. Also returns
/// how many commands come before the program under test.
pub fn place(
    mut text: Vec<u8>,
    settings: &Settings,
    takes_binary: bool,
    takes_args: bool,
    words: &[OsString],
) -> Result<(Vec<u8>, usize), String> {
    let lacks = |name: &str| !text.contains_str(name) && !text.contains_str("%{command}");
    let needs_binary = takes_binary && settings.binary.is_some() && lacks("%{binary}");
    let mut additions =
        Vec::from_iter((!words.is_empty()).then(|| command::join(words).replace('%', "%%")));
    additions.extend((takes_args && lacks("%{args}")).then(|| "%{args}".to_owned()));

    let commands = outline(&text);
    let candidates = candidates(&commands, settings);
    let only = candidates
        .iter()
        .exactly_one()
        .ok()
        .map(|&at| &commands[at]);
    if !additions.is_empty() {
        let command = only.filter(|command| !runs_shell_text(command));
        let end = command.ok_or("regress cannot tell which program in the command takes the arguments; write `%{args}` where they belong")?.end;
        text.insert_str(end, format!(" {}", additions.join(" ")));
    }
    if needs_binary {
        let command = only.ok_or("regress cannot tell which program in the command `binary` should replace; write `%{binary}` in its place")?;
        text.splice(command.program.clone(), *b"%{binary}");
    }
    Ok((text, candidates.first().copied().unwrap_or(0)))
}

/// The positions of the commands that are the likeliest to be the program under test.
fn candidates(commands: &[Outlined], settings: &Settings) -> Vec<usize> {
    let is_built_by_test =
        |word: &OsStr| word.as_bytes().starts_with(b"%t") || word.as_bytes().starts_with(b"%T");
    let best_first: [&dyn Fn(&OsStr) -> bool; 5] = [
        &|word| word == "%{binary}" || word == "%{command}" || settings.is_binary(word),
        &|word| !settings.is_utility(word) && !is_built_by_test(word),
        &|word| !settings.is_utility(word),
        &|word| !is_shell_word(word),
        &|_| true,
    ];
    let mut found = best_first.iter().map(|fits| {
        commands
            .iter()
            .positions(|command| fits(&command.words[0]))
            .collect_vec()
    });
    found
        .find(|positions| !positions.is_empty())
        .unwrap_or_default()
}

/// Arguments after `sh -c TEXT` do not reach the programs in TEXT, unless that passes them on.
fn runs_shell_text(command: &Outlined) -> bool {
    let is_shell = |word: &OsString| {
        ["sh", "bash", "dash", "zsh"]
            .iter()
            .any(|name| Path::new(word).ends_with(name))
    };
    command
        .words
        .iter()
        .tuple_windows()
        .any(|(program, option, text)| {
            is_shell(program)
                && matches!(option.as_bytes(), [b'-', .., b'c'])
                && !text.as_bytes().contains_str("$@")
        })
}

fn finish(builder: &RunBuilder, mut text: Vec<u8>, dialect: Dialect) -> Result<Script, Problem> {
    // A program that is a relative path starts from the folder of levels.yaml, if it is there. One
    // that is not, such as `./a.out`, has yet to be made.
    let home = &builder.test.settings.home;
    for command in outline(&text).iter().rev() {
        if literal_name(command)
            .is_some_and(|path| is_relative_path(path) && home.join(path).is_file())
        {
            let dot = if text[command.program.clone()].starts_with(b"./") {
                2
            } else {
                0
            };
            text.splice(
                command.program.start..command.program.start + dot,
                *b"%{config}/",
            );
        }
    }
    let text =
        fill_command(&text, dialect, &|rest| builder.placeholder(rest)).map_err(Problem::new)?;
    let line = Line::parse(text, None);
    if line.is_empty() {
        return Err(Problem::new(
            "a command in the configuration is empty, so it checks nothing",
        ));
    }
    Ok(builder.script(vec![line]))
}

fn literal_name(command: &Outlined) -> Option<&Path> {
    command
        .name()
        .filter(|name| name.as_os_str().as_bytes().find_byteset("%*?").is_none())
}

fn is_relative_path(program: &Path) -> bool {
    program.is_relative() && program.as_os_str().as_bytes().contains(&b'/')
}

/// The program that the recipe starts with, when that can be known without a test.
pub fn first_program(settings: &Settings) -> Option<OsString> {
    let keys = &settings.keys.recipe;
    let text = substituted(
        switched_on(&keys.compile).or(switched_on(&keys.run))?,
        settings,
    )
    .ok()?;
    // Bash may define the name, or change PATH.
    Line::parse(text.clone(), None).commands().next()?;
    let commands = outline(&text);
    let name = literal_name(commands.first()?).filter(|name| !is_shell_word(name.as_ref()))?;
    match is_relative_path(name) {
        // It may also lie beside each test, or in the folder that `cwd` names.
        true if settings.keys.common.cwd.is_some() || settings.root.join(name).is_file() => None,
        true => Some(anchored(&settings.home, name).into()),
        false => Some(name.into()),
    }
}
