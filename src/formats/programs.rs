//! The programs in a command from the configuration, before its placeholders are filled.

use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

use crate::config::{Format, Settings};
use crate::paths::anchored;

struct Simple {
    /// The word that names the program.
    program: Range<usize>,
    end: usize,
}

/// Each simple command of a line. This only has to follow quotes, so it also serves lines that
/// go to bash.
fn simple_commands(command: &str) -> Vec<Simple> {
    let bytes = command.as_bytes();
    let (mut commands, mut words, mut word_start, mut quote) = (Vec::new(), Vec::new(), None, None);
    let mut at = 0;
    while at <= bytes.len() {
        if word_start.is_none() && bytes.get(at) == Some(&b'#') {
            at += command[at..].find('\n').unwrap_or(command.len() - at);
        }
        let byte = bytes.get(at).copied().unwrap_or(b'\n');
        let in_redirection =
            at > 0 && b"<>".contains(&bytes[at - 1]) || bytes.get(at + 1) == Some(&b'>');
        let ends_command = b"|;\n".contains(&byte) || byte == b'&' && !in_redirection;
        if quote.is_none() && (ends_command || b" \t<>".contains(&byte)) {
            words.extend(word_start.take().map(|start| start..at));
            if ends_command {
                let end = words.last().map_or(at, |last: &Range<usize>| last.end);
                let program = words.drain(..).find(|word| may_be_program(command, word));
                commands.extend(program.map(|program| Simple { program, end }));
            }
        } else {
            word_start.get_or_insert(at);
            match (quote, byte) {
                (None | Some(b'"'), b'\\') if at + 1 < bytes.len() => at += 1,
                (None, b'\'' | b'"') => quote = Some(byte),
                (Some(mark), _) if mark == byte => quote = None,
                _ => {}
            }
        }
        at += 1;
    }
    commands
}

/// False for a prefix, an assignment, and the file of a redirection.
fn may_be_program(command: &str, word: &Range<usize>) -> bool {
    let text = &command[word.clone()];
    !(["not", "--crash", "env", "!", "(", "{"].contains(&text)
        || text.contains('=') && !text.starts_with(['.', '/'])
        || command[..word.start].trim_end().ends_with(['<', '>']))
}

/// A word with no placeholder and no expansion in it, without its quotes.
fn plain(word: &str) -> Option<String> {
    shlex::split(word)
        .filter(|_| !word.contains(['%', '$', '`', '~', '*', '(', '{']))?
        .pop()
}

/// Makes a program that is a relative path start from `home`, if it is there. One that is not,
/// such as `./a.out`, has yet to be made, and keeps its usual meaning.
pub fn anchor(command: &str, home: &Path) -> String {
    let mut anchored = command.to_owned();
    for Simple { program, .. } in simple_commands(command).into_iter().rev() {
        let word = &command[program.clone()];
        if plain(word).is_some_and(|path| {
            path.contains('/') && !path.starts_with('/') && home.join(path).is_file()
        }) {
            anchored.replace_range(
                program,
                &format!("%{{config}}/{}", word.trim_start_matches("./")),
            );
        }
    }
    anchored
}

/// Gives the suite's `binary` and `args` their places in the command under test, unless it has
/// placeholders for them: as its first program, and after that program's own arguments.
pub fn with_binary_and_args(command: &str, settings: &Settings) -> String {
    let has = |name| command.contains(name) || command.contains("%{command}");
    let mut whole = command.to_owned();
    if let Some(Simple { program, end }) = first_command(command) {
        if !has("%{args}") {
            whole.insert_str(end, " %{args}");
        }
        if !has("%{binary}") && settings.binary.is_some() {
            whole.replace_range(program, "%{binary}");
        }
    }
    whole
}

/// Adds words, which are already bash text, to the command under test.
pub fn with_words(command: &str, words: &str) -> String {
    let at = first_command(command).map_or(command.len(), |first| first.end);
    format!(
        "{} {}{}",
        &command[..at],
        words.replace('%', "%%"),
        &command[at..]
    )
}

/// Skips what only prepares for the program, or feeds it.
fn first_command(command: &str) -> Option<Simple> {
    let mut commands = simple_commands(command);
    let prepares = |each: &Simple| {
        let program = command[each.program.clone()].trim_start_matches('(');
        ["cd", "export", "set", "ulimit", "cat", "cp", "mkdir", "rm"].contains(&program)
    };
    let at = commands
        .iter()
        .position(|each| !prepares(each))
        .unwrap_or(0);
    (at < commands.len()).then(|| commands.swap_remove(at))
}

/// The program without which no test of these settings can run, when that can be known.
pub fn first_program(settings: &Settings) -> Option<OsString> {
    if settings.binary.is_some() || !matches!(settings.format, Format::Expects | Format::Golden) {
        return settings.binary.clone();
    }
    let command = settings.compile.as_ref().or(settings.run.as_ref())?;
    let line = crate::shell::Line::parse(command.clone().into(), None);
    let first = simple_commands(command)
        .into_iter()
        .next()
        .filter(|_| line.commands().next().is_some())?;
    let name =
        plain(&command[first.program]).filter(|name| !["cd", "export", ":"].contains(&&**name))?;
    match name.contains('/') {
        // It may also lie beside each test, or in the folder that `cwd` names.
        true if settings.cwd.is_some() || settings.root.join(&name).is_file() => None,
        true => Some(anchored(&settings.home, name).into()),
        false => Some(name.into()),
    }
}
