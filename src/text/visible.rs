//! Showing bytes that we did not write, so that they stay text wherever they land.

use std::borrow::Cow;
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

/// The longest stretch of one line that a report shows, in bytes.
const LINE_WIDTH: usize = 400;

/// Characters that move the cursor, reorder text, look like a blank or like nothing at all, or
/// that XML cannot hold.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(
            c,
            '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// One line of printable text: hidden characters, line breaks and invalid UTF-8 become escapes,
/// and so does the bracket of `##[`, which GitHub's runner obeys in any report on standard output.
/// Applying it twice changes nothing.
pub fn visible<T: AsRef<[u8]> + ?Sized>(bytes: &T) -> Cow<'_, str> {
    let bytes = bytes.as_ref();
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains(is_hidden)
        && !text.contains("##[")
    {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(bytes.len() + 8);
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\t' | '\r' | '\n' => shown.extend(c.escape_default()),
                '[' if shown.ends_with("##") => shown.push_str(r"\x5b"),
                _ if !is_hidden(c) => shown.push(c),
                _ if c.is_ascii() => _ = write!(shown, "\\x{:02x}", c as u8),
                _ => shown.extend(c.escape_unicode()),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(shown, "\\x{byte:02x}");
        }
    }
    Cow::Owned(shown)
}

pub fn visible_path(path: &Path) -> Cow<'_, str> {
    visible(path.as_os_str().as_bytes())
}

/// Like [`visible`], but cut to a readable width around the byte at `focus`.
pub fn clipped(line: &[u8], focus: usize) -> String {
    if line.len() <= LINE_WIDTH {
        return visible(line).into_owned();
    }
    let boundary = |at: usize| {
        let continues = |i: &usize| line.get(*i).is_some_and(|byte| byte & 0xc0 == 0x80);
        (at..at + 4)
            .find(|i| !continues(i))
            .unwrap_or(at)
            .min(line.len())
    };
    let start = boundary(
        focus
            .saturating_sub(LINE_WIDTH / 4)
            .min(line.len() - LINE_WIDTH),
    );
    let end = boundary(start + LINE_WIDTH);
    let before = if start > 0 { "…" } else { "" };
    let after = match line.len() - end {
        0 => String::new(),
        rest => format!("… ({rest} more bytes)"),
    };
    format!("{before}{}{after}", visible(&line[start..end]))
}

/// The first and last lines of an output, `most` in all, each made visible. Tabs become blanks.
pub fn excerpt(output: &[u8], most: usize) -> String {
    let count = output.lines().count();
    let head = if count > most { most / 2 } else { count };
    let show = |line: &[u8]| match line.len() <= LINE_WIDTH {
        true => clipped(&line.replace("\t", "    "), 0),
        false => clipped(line, 0),
    };
    let mut lines: Vec<String> = output.lines().take(head).map(show).collect();
    if count > most {
        lines.push(format!("… {} more lines …", count - most));
        lines.extend(output.lines().skip(count - (most - head)).map(show));
    }
    lines.join("\n")
}

/// `1 test`, `2 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A duration to a precision that suits its size.
pub fn seconds(seconds: f64) -> String {
    let whole = seconds as u64;
    match whole {
        0..60 => format!("{seconds:.2}s"),
        60..3600 => format!("{}m{:02}s", whole / 60, whole % 60),
        _ => format!("{}h{:02}m", whole / 3600, whole / 60 % 60),
    }
}

/// Makes text safe to print in a CI log. GitHub's runner obeys `::` at the start of a line, after
/// any indentation, and `##[` anywhere.
pub fn defuse(text: &str) -> String {
    let lines = text
        .split_inclusive('\n')
        .map(|line| match line.trim_start().starts_with("::") {
            true => line.replacen(':', r"\x3a", 1),
            false => line.to_owned(),
        });
    lines.collect::<String>().replace("##[", r"##\x5b")
}
