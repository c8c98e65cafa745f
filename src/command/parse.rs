//! Pipelines and lists. `None` always means "leave it to bash", syntax errors included.

use std::ffi::OsStr;
use std::mem::take;
use std::os::unix::ffi::OsStrExt;

use bstr::ByteSlice;

use super::lex::{Token, tokens};
use super::prefixes::assignment;
use super::syntax::{Command, Joint, Pipeline, Redirect, Word};

/// Bash's reserved words, and its built-in commands that no program can stand in for. `mkfifo` is
/// here because a redirection to its pipe blocks, which only a separate process can afford.
const BASH_ONLY: &str = "! . [[ ]] { } alias bg bind break builtin caller case command compgen \
    complete continue coproc declare dirs disown do done elif else enable esac eval exec exit fc fg \
    fi for function getopts hash help history if in jobs kill let local logout mapfile mkfifo popd \
    pushd pwd read readarray readonly return select set shift shopt source suspend then time times \
    trap type typeset ulimit umask unalias unset until wait while";

/// Those that need bash in a line for lit's shell too. To that shell, the rest are programs.
const BASH_ONLY_UNDER_LIT: &str = "mkfifo ulimit umask";

/// Whether a name belongs to the language of commands, and so is no program under test.
pub fn is_shell_word(name: &OsStr) -> bool {
    let built_in = ["cd", "export", ":", "true", "false", "echo", "["];
    BASH_ONLY
        .split(' ')
        .chain(built_in)
        .any(|word| name == word)
}

pub fn parse(text: &[u8], lit_shell: bool) -> Option<Vec<(Joint, Pipeline)>> {
    let mut list = Vec::new();
    let (mut joint, mut pipeline, mut command) =
        (Joint::Always, Pipeline::default(), Command::default());
    let mut tokens = tokens(text);
    while let Some((token, range)) = tokens.next() {
        let written = &text[range];
        match token {
            Token::Word(_)
                if written == b"!" && is_empty(&command) && pipeline.commands.is_empty() =>
            {
                pipeline.negated ^= true;
            }
            Token::Word(_) if written == b"!" && command.words.is_empty() => return None,
            Token::Word(word) => {
                let word = word?;
                let is_assignment =
                    !lit_shell && command.words.is_empty() && assignment(written).is_some();
                match assignment(word.text.as_bytes()).filter(|_| is_assignment) {
                    Some(change) => command.assignments.push(change),
                    None => command.words.push(word),
                }
            }
            Token::Operator(operator @ ("|" | "|&"), _) => {
                if operator == "|&" {
                    command.redirects.push(Redirect::Copy { fd: 2, of: 1 });
                }
                pipeline.commands.push(take(&mut command));
            }
            Token::Operator(operator @ ("&&" | "||" | ";"), _) => {
                pipeline.commands.push(take(&mut command));
                list.push((joint, take(&mut pipeline)));
                joint = match operator {
                    "&&" => Joint::And,
                    "||" => Joint::Or,
                    _ => Joint::Always,
                };
            }
            Token::Operator(operator, fd) => {
                let (Token::Word(Some(target)), _) = tokens.next()? else {
                    return None;
                };
                redirect(operator, fd, target, &mut command.redirects)?;
            }
        }
    }
    if !is_empty(&command)
        || !pipeline.commands.is_empty()
        || pipeline.negated
        || joint != Joint::Always
    {
        pipeline.commands.push(command);
        list.push((joint, pipeline));
    }
    list.iter()
        .all(|(_, pipeline)| is_ours(pipeline, lit_shell))
        .then_some(list)
}

fn is_empty(command: &Command) -> bool {
    command.words.is_empty() && command.assignments.is_empty() && command.redirects.is_empty()
}

fn redirect(
    operator: &str,
    fd: Option<usize>,
    file: Word,
    redirects: &mut Vec<Redirect>,
) -> Option<()> {
    let name = file.text.as_bytes();
    let copied = match (operator, name) {
        (">&", b"1") | (">" | ">>", b"/dev/stdout") => Some(1),
        (">&", b"2") | (">" | ">>", b"/dev/stderr") => Some(2),
        (">&", _)
            if name
                .iter()
                .all(|byte| byte.is_ascii_digit() || *byte == b'-') =>
        {
            return None;
        }
        _ if names_own_descriptor(&file.text) || name.starts_with_str("/dev/t") => return None,
        _ if name.starts_with_str("/dev/udp/") || !file.wildcards.is_empty() && operator != "<" => {
            return None;
        }
        _ => None,
    };
    let append = operator.ends_with(">>");
    match (operator, fd, copied) {
        (_, None | Some(1 | 2), Some(of)) => redirects.push(Redirect::Copy {
            fd: fd.unwrap_or(1),
            of,
        }),
        ("<", None | Some(0), _) => redirects.push(Redirect::Read(file)),
        (">" | ">>", None | Some(1 | 2), _) => {
            redirects.push(Redirect::Write {
                fd: fd.unwrap_or(1),
                file,
                append,
            });
        }
        ("&>" | "&>>" | ">&", None, _) => {
            redirects.extend([
                Redirect::Write {
                    fd: 1,
                    file,
                    append,
                },
                Redirect::Copy { fd: 2, of: 1 },
            ]);
        }
        _ => return None,
    }
    Some(())
}

/// A path such as `/dev/stdin`. If we opened it, we would get our own stream and not the command's.
pub fn names_own_descriptor(word: &OsStr) -> bool {
    ["/dev/std", "/dev/fd/", "/proc/self/"]
        .iter()
        .any(|part| word.as_bytes().contains_str(part))
}

fn is_ours(pipeline: &Pipeline, lit_shell: bool) -> bool {
    let bash_only = if lit_shell {
        BASH_ONLY_UNDER_LIT
    } else {
        BASH_ONLY
    };
    pipeline.commands.iter().all(|command| {
        let at = command.prefixes(true).words;
        let Some((program, args)) = command.words[at..].split_first() else {
            return false;
        };
        let is_plain = || {
            (at, pipeline.commands.len()) == (0, 1)
                && command.assignments.is_empty()
                && command.redirects.is_empty()
        };
        match program.text.to_str() {
            Some("cd") => is_plain() && matches!(args, [folder] if is_folder(folder)),
            Some("pushd") if lit_shell => {
                is_plain() && matches!(args, [folder] if is_folder(folder))
            }
            Some("popd") if lit_shell => is_plain() && args.is_empty(),
            Some("export") => {
                let assigns = |word: &Word| assignment(word.text.as_bytes()).is_some();
                is_plain() && !args.is_empty() && args.iter().all(assigns)
            }
            Some(appends_to_variable) if appends_to_variable.contains("+=") => false,
            // Behind `not` or `env` a name is a program, in bash too.
            Some(name) => at > 0 || !bash_only.split(' ').any(|word| word == name),
            None => true,
        }
    })
}

fn is_folder(word: &Word) -> bool {
    word.wildcards.is_empty() && !matches!(word.text.as_bytes(), [] | [b'-', ..])
}
