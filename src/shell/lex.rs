//! Words and operators, as bash splits them. `None` always means "leave it to bash".

use std::os::unix::ffi::OsStringExt;

use bstr::ByteSlice;

use super::script::Word;

pub enum Token<'a> {
    /// With the text that it was read from.
    Word(Word, &'a [u8]),
    /// With the descriptor that stood directly before it.
    Operator(&'static str, Option<usize>),
}

/// Longest first. Those that the parser does not know send the line to bash.
const OPERATORS: [&str; 17] = [
    "&>>", "&&", "||", "|&", "&>", ">>", ">&", "<<", "<&", "<>", ">|", ";;", "|", "&", ";", "<",
    ">",
];

pub fn tokens(mut rest: &[u8]) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    loop {
        rest = rest.trim_start_with(|c| c == ' ' || c == '\t');
        if matches!(rest, [] | [b'#', ..]) {
            return (!rest.contains(&b'\n')).then_some(tokens);
        }
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let mut fd = None;
        if digits > 0 && matches!(rest.get(digits), Some(b'<' | b'>')) {
            fd = Some(rest[..digits].to_str().ok()?.parse().ok()?);
            rest = &rest[digits..];
        }
        if let Some(operator) = OPERATORS
            .into_iter()
            .find(|op| rest.starts_with(op.as_bytes()))
        {
            tokens.push(Token::Operator(operator, fd));
            rest = &rest[operator.len()..];
        } else {
            let (word, length) = word(rest)?;
            tokens.push(Token::Word(word, &rest[..length]));
            rest = &rest[length..];
        }
    }
}

fn word(input: &[u8]) -> Option<(Word, usize)> {
    let (mut text, mut wildcards, mut at) = (Vec::new(), Vec::new(), 0);
    let (mut in_braces, mut may_be_list, mut in_brackets) = (false, false, false);
    while let Some(&byte) = input.get(at) {
        let after = &input[at + 1..];
        match byte {
            b' ' | b'\t' | b'|' | b'&' | b';' | b'<' | b'>' => break,
            b'\n' | b'(' | b')' | b'`' | 0 => return None,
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
