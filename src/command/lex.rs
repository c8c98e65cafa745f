//! Words and operators, as bash splits them.

use std::ops::Range;
use std::os::unix::ffi::OsStringExt;

use bstr::ByteSlice;

use super::syntax::Word;

pub enum Token {
    /// `None` when only bash can tell what the word stands for.
    Word(Option<Word>),
    /// With the descriptor that stood directly before it.
    Operator(&'static str, Option<usize>),
}

/// Longest first.
const OPERATORS: [&str; 20] = [
    "&>>", "&&", "||", "|&", "&>", ">>", ">&", "<<", "<&", "<>", ">|", ";;", "|", "&", ";", "<",
    ">", "(", ")", "\n",
];
const WORD_ENDS: &[u8] = b" \t|&;<>()\n";

/// Each token of a command, with the bytes that it was read from.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_with(|c| c == ' ' || c == '\t');
        if rest.first()? == &b'#' {
            rest = &rest[rest.find_byte(b'\n')?..];
        }
        let (token, length) = operator(rest).unwrap_or_else(|| match word(rest) {
            Some((word, length)) => (Token::Word(Some(word)), length),
            None => (Token::Word(None), length_of_bash_word(rest)),
        });
        let start = text.len() - rest.len();
        rest = &rest[length..];
        Some((token, start..start + length))
    })
}

fn operator(input: &[u8]) -> Option<(Token, usize)> {
    let digits = input
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let rest = &input[digits..];
    if digits > 0 && !matches!(rest, [b'<' | b'>', ..]) {
        return None;
    }
    let operator = OPERATORS
        .into_iter()
        .find(|op| rest.starts_with(op.as_bytes()))?;
    let fd = (digits > 0).then(|| input[..digits].to_str_lossy().parse().unwrap_or(usize::MAX));
    Some((Token::Operator(operator, fd), digits + operator.len()))
}

/// Follows quotes and expansions only far enough to find the end of the word.
fn length_of_bash_word(input: &[u8]) -> usize {
    let (mut closers, mut at) = (Vec::new(), 0);
    while let Some(&byte) = input.get(at) {
        match (closers.last().copied(), byte, input.get(at + 1)) {
            (None, ..) if WORD_ENDS.contains(&byte) => break,
            (Some(closer), ..) if closer == byte => _ = closers.pop(),
            (Some(b'\''), ..) => {}
            (_, b'\\', _) => at += 1,
            (_, b'$', Some(&opener @ (b'(' | b'{'))) => {
                closers.push(if opener == b'(' { b')' } else { b'}' });
                at += 1;
            }
            (Some(b')'), b'(', _) => closers.push(b')'),
            (Some(b'"'), b'\'', _) => {}
            (_, b'\'' | b'"' | b'`', _) => closers.push(byte),
            _ => {}
        }
        at += 1;
    }
    at.min(input.len())
}

/// The word and its length. `None` means that only bash can read it.
fn word(input: &[u8]) -> Option<(Word, usize)> {
    let (mut text, mut wildcards, mut at) = (Vec::new(), Vec::new(), 0);
    let (mut in_braces, mut may_be_list, mut in_brackets) = (false, false, false);
    while let Some(&byte) = input.get(at) {
        let after = &input[at + 1..];
        match byte {
            _ if WORD_ENDS.contains(&byte) => break,
            b'`' | 0 => return None,
            b'\\' => {
                text.push(*after.first().filter(|&&next| next != b'\n')?);
                at += 1;
            }
            b'\'' => {
                let length = after.find_byte(b'\'')?;
                text.extend(&after[..length]);
                at += length + 1;
            }
            b'"' => at += double_quoted(after, &mut text)?,
            b'$' if after.starts_with(b"'") => at += 1 + escaped(&after[1..], &mut text)?,
            b'$' if after.starts_with(b"\"") || starts_expansion(after) => return None,
            b'~' if at == 0 || matches!(input[at - 1], b'=' | b':') => return None,
            b'}' if may_be_list => return None,
            b']' if in_brackets => return None,
            _ => {
                in_braces |= byte == b'{';
                in_brackets |= byte == b'[';
                may_be_list |= in_braces && (byte == b',' || input[at..].starts_with(b".."));
                if matches!(byte, b'*' | b'?') {
                    wildcards.push(text.len());
                }
                text.push(byte);
            }
        }
        at += 1;
    }
    Some((
        Word {
            text: OsStringExt::from_vec(text),
            wildcards,
        },
        at,
    ))
}

fn starts_expansion(after_dollar: &[u8]) -> bool {
    after_dollar
        .first()
        .is_some_and(|b| b.is_ascii_alphanumeric() || b"_{([@*#?-$!".contains(b))
}

/// Reads up to and including the closing quote, and returns how many bytes that was.
fn double_quoted(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    let mut at = 0;
    loop {
        match input.get(at..)? {
            [b'"', ..] => return Some(at + 1),
            [] | [b'`', ..] | [b'\\', b'\n', ..] => return None,
            [b'$', after @ ..] if starts_expansion(after) => return None,
            [b'\\', next @ (b'$' | b'`' | b'"' | b'\\'), ..] => {
                text.push(*next);
                at += 1;
            }
            [byte, ..] => text.push(*byte),
        }
        at += 1;
    }
}

/// The inside of `$'...'`, with only the escapes that [`super::quote`] writes.
fn escaped(input: &[u8], text: &mut Vec<u8>) -> Option<usize> {
    let mut at = 0;
    loop {
        match input.get(at..)? {
            [b'\'', ..] => return Some(at + 1),
            [b'\\', b'x', high, low, ..] => {
                let digit = |byte: &u8| char::from(*byte).to_digit(16);
                text.push(Some((digit(high)? * 16 + digit(low)?) as u8).filter(|&b| b != 0)?);
                at += 3;
            }
            [] | [b'\\', ..] => return None,
            [byte, ..] => text.push(*byte),
        }
        at += 1;
    }
}
