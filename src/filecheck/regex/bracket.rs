//! Bracket expressions, such as `[^a-z[:digit:]]`. A backslash in one is an ordinary character.

use bstr::ByteSlice;

use super::byte_set::ByteSet;
use crate::filecheck::syntax::{Cursor, Parsed, is_blank};

/// Reads from just after the `[` to just after the `]`.
pub fn parse<'a>(text: &mut Cursor<'a>, ignore_case: bool) -> Parsed<'a, ByteSet> {
    let negated = text.eat("^");
    let mut set = ByteSet::default();
    if let Some(leading @ (b']' | b'-')) = text.peek() {
        set.insert(leading);
        text.take(1);
    }
    while !text.eat("]") {
        if text.eat("-]") {
            set.insert(b'-');
            break;
        }
        set = set.union(member(text)?);
    }
    if ignore_case {
        set = set.with_both_cases();
    }
    Ok(if negated { set.negated() } else { set })
}

fn member<'a>(text: &mut Cursor<'a>) -> Parsed<'a, ByteSet> {
    let start = *text;
    if text.eat("[:") {
        let name = text.take_while(|byte| byte.is_ascii_alphabetic());
        return named_class(name)
            .filter(|_| text.eat(":]"))
            .ok_or_else(|| start.error("unknown character class"));
    }
    if text.eat("[=") {
        return Ok(ByteSet::from_iter([named_byte(text, "=]")?]));
    }
    if text.starts_with("-") {
        return Err(text.error("a `-` that is not in a range must come first or last"));
    }
    let low = range_end(text)?;
    let is_range = !text.starts_with("-]") && text.eat("-");
    let high = if is_range { range_end(text)? } else { low };
    if low > high {
        return Err(start.error("this range runs backwards"));
    }
    Ok((low..=high).collect())
}

fn range_end<'a>(text: &mut Cursor<'a>) -> Parsed<'a, u8> {
    if text.eat("[.") {
        return named_byte(text, ".]");
    }
    text.next_byte()
        .ok_or_else(|| text.error("a `[` is never closed"))
}

fn named_class(name: &[u8]) -> Option<ByteSet> {
    let holds: fn(&u8) -> bool = match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |&byte| is_blank(byte),
        b"cntrl" => |&byte| byte != 0 && byte.is_ascii_control(),
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| matches!(byte, b' '..=b'~'),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    };
    Some((0..=127).filter(holds).collect())
}

/// POSIX's names for characters: runs of consecutive bytes, with `/` between synonyms.
const BYTE_NAMES: [(u8, &str); 5] = [
    (
        0,
        "NUL SOH STX ETX EOT ENQ ACK BEL/alert BS/backspace HT/tab LF/newline VT/vertical-tab \
         FF/form-feed CR/carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC \
         IS4/FS IS3/GS IS2/RS IS1/US",
    ),
    (
        b' ',
        "space exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand \
         apostrophe left-parenthesis right-parenthesis asterisk plus-sign comma \
         hyphen/hyphen-minus period/full-stop slash/solidus zero one two three four five six \
         seven eight nine colon semicolon less-than-sign equals-sign greater-than-sign \
         question-mark commercial-at",
    ),
    (
        b'[',
        "left-square-bracket backslash/reverse-solidus right-square-bracket \
         circumflex/circumflex-accent underscore/low-line grave-accent",
    ),
    (b'{', "left-brace/left-curly-bracket vertical-line"),
    (b'}', "right-brace/right-curly-bracket tilde DEL"),
];

/// Reads the inside of `[.x.]` or `[=x=]`: one character, or its name.
fn named_byte<'a>(text: &mut Cursor<'a>, closer: &str) -> Parsed<'a, u8> {
    let unknown = text.error("unknown character name");
    let Some(length) = text.0.find(closer) else {
        return Err(unknown);
    };
    let name = text.take(length);
    text.eat(closer);
    if let [byte] = name {
        return Ok(*byte);
    }
    BYTE_NAMES
        .iter()
        .flat_map(|&(first, names)| names.split(' ').zip(first..))
        .find(|(synonyms, _)| synonyms.split('/').any(|known| known.as_bytes() == name))
        .map(|(_, byte)| byte)
        .ok_or(unknown)
}
