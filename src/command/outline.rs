//! Where the programs of a command stand, also when only bash can run it.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

use super::lex::{Token, tokens};
use super::prefixes::assignment;
use super::syntax::{Command, Word};

/// Words after which bash expects a command.
const OPENERS: [&str; 12] = [
    "!", "{", "if", "then", "else", "elif", "while", "until", "do", "time", "exec", "\\\n",
];

/// One program with its arguments.
pub struct Outlined {
    /// The program comes first. A word that only bash can expand is left as it was written.
    pub words: Vec<OsString>,
    /// How many of the first words bash does not need to expand.
    pub plain_words: usize,
    /// The file after its `<`.
    pub input: Option<OsString>,
    /// The bytes that name the program.
    pub program: Range<usize>,
    /// Where its last argument or redirection ends.
    pub end: usize,
}

impl Outlined {
    /// The program, unless only bash can tell what it is.
    pub fn name(&self) -> Option<&Path> {
        (self.plain_words > 0).then(|| Path::new(&self.words[0]))
    }
}

/// Each program of a command, in order, without the `not`, `env` and assignments before it.
pub fn outline(text: &[u8]) -> Vec<Outlined> {
    let (mut found, mut command, mut places) = (Vec::new(), Command::default(), Vec::new());
    let (mut end, mut redirection, mut input) = (0, None, None);
    for (token, range) in tokens(text).chain([(Token::Operator(";", None), 0..0)]) {
        let written = &text[range.clone()];
        match token {
            Token::Word(word) => {
                end = range.end;
                let is_prefix = command.words.is_empty()
                    && (assignment(written).is_some()
                        || OPENERS.iter().any(|opener| opener.as_bytes() == written));
                if let Some(operator) = redirection.take() {
                    input = word
                        .filter(|_| operator == "<")
                        .map(|file| file.text)
                        .or(input);
                } else if !is_prefix {
                    places.push((range, word.is_some()));
                    command
                        .words
                        .push(word.unwrap_or_else(|| Word::plain(OsStr::from_bytes(written))));
                }
            }
            Token::Operator(operator, _) if operator.contains(['<', '>']) => {
                redirection = Some(operator)
            }
            Token::Operator(..) => {
                let own = &places[command.prefixes(true).words..];
                found.extend(own.first().map(|(program, _)| Outlined {
                    words: command.invocation(),
                    plain_words: own.iter().take_while(|(_, is_plain)| *is_plain).count(),
                    input: input.take(),
                    program: program.clone(),
                    end,
                }));
                (command, places, redirection, input) = Default::default();
            }
        }
    }
    found
}

/// Whether the command provides for the failure of one of its parts, by `||` or by a condition.
pub fn has_alternative(text: &[u8]) -> bool {
    tokens(text).any(|(_, range)| {
        let written = &text[range];
        written.contains_str("||") || matches!(written, b"if" | b"elif" | b"while" | b"until")
    })
}
