//! Finds the parts of a line of IR that become FileCheck variables.
//!
//! The rules follow `update_test_checks.py`, quirks included, so that existing tests regenerate
//! unchanged. Unlike there, text in quotes is never captured: the check would accept any string.

/// The variable for metadata after one of these has this name instead of `META`.
const ATTACHMENTS: [(&str, &str); 8] = [
    ("!dbg ", "DBG"),
    ("!DIAssignID ", "DIASSIGNID"),
    ("!prof ", "PROF"),
    ("!tbaa ", "TBAA"),
    ("!tbaa.struct ", "TBAA_STRUCT"),
    ("!range ", "RNG"),
    ("!llvm.loop ", "LOOP"),
    ("!llvm.access.group ", "ACC_GRP"),
];

const NUMBER: &str = "[0-9]+";
const NODE: &str = "![0-9]+";
const SYMBOL: &str = r#"[a-zA-Z0-9_$\"\\.-]*[a-zA-Z_$\"\\.-][a-zA-Z0-9_$\"\\.-]*"#;

/// Where a line comes from, which decides what is captured in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// With `--preserve-names`, nothing is captured.
    Verbatim,
    /// A definition outside functions: only numbered values are captured.
    Definition,
    Function {
        block_labels: bool,
    },
}

/// A line, split at its values.
pub struct Line<'a> {
    /// Each value, with the literal text before it.
    pub values: Vec<(&'a str, Value<'a>)>,
    pub tail: &'a str,
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Local(Local<'a>),
    Global(Global<'a>),
}

/// An argument, instruction, block or named type.
#[derive(Clone, Copy)]
pub struct Local<'a> {
    pub name: &'a str,
    /// `%`, `label %`, or nothing where a block starts.
    pub left: &'static str,
    /// `:` where a block starts.
    pub right: &'static str,
}

/// An attribute group, metadata node or global, whose variable outlives the function.
#[derive(Clone, Copy)]
pub struct Global<'a> {
    /// With its sigil: `#0`, `!7`, `@1`.
    pub id: &'a str,
    /// What its variable is called, before the number.
    pub base_name: &'static str,
    pub pattern: &'static str,
}

impl Local<'_> {
    pub fn base_name(&self) -> &'static str {
        if self.left == "%" { "TMP" } else { "BB" }
    }
}

impl<'a> Line<'a> {
    pub fn scan(text: &'a str, context: Context) -> Self {
        let mut values = Vec::new();
        let (mut literal_start, mut resume) = (0, 0);
        while let Some(rest) = text.get(resume..)
            && let Some((start, end, value)) = first_value(rest, context)
        {
            values.push((&text[literal_start..resume + start], value));
            literal_start = resume + end;
            // The character that ended a value is never part of the next.
            resume = literal_start + 1;
        }
        let tail = &text[literal_start..];
        Self { values, tail }
    }
}

/// The length of the unquoted name that `text` starts with.
pub fn name_length(text: &str) -> usize {
    text.bytes().take_while(|&b| is_name_byte(b)).count()
}

/// Each with its offset. IR writes a quote inside a string as `\22`, so every `"` is a delimiter.
pub fn bytes_outside_strings(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut in_string = false;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        in_string ^= byte == b'"';
        !in_string
    })
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.' | b'-')
}

/// Where a value starts and ends, and the value.
type Found<'a> = (usize, usize, Value<'a>);

fn first_value(text: &str, context: Context) -> Option<Found<'_>> {
    let is_complete = |&(_, end, _): &Found| {
        let next = text.as_bytes().get(end);
        next.is_none_or(|byte| b", \t()}".contains(byte))
    };
    let leading = match context {
        Context::Verbatim => return None,
        Context::Definition => None,
        Context::Function { block_labels } => leading_value(text, block_labels),
    };
    let others = bytes_outside_strings(text).filter_map(|(at, byte)| match (byte, context) {
        (b'%', Context::Function { block_labels }) => local_at(text, at, block_labels),
        (b'#' | b'@' | b'!', _) => numbered_at(text, at, context),
        _ => None,
    });
    leading.into_iter().chain(others).find(is_complete)
}

/// Block labels and named globals count only at the start of a line or right after a value.
fn leading_value(text: &str, block_labels: bool) -> Option<Found<'_>> {
    if let Some(symbol) = text.strip_prefix('@') {
        let is_symbol_byte = |&b: &u8| is_name_byte(b) || b == b'"' || b == b'\\';
        let length = symbol.bytes().take_while(is_symbol_byte).count();
        let global = Global {
            id: &text[..=length],
            base_name: "GLOBNAMED",
            pattern: SYMBOL,
        };
        let is_whole_name = global.id.matches('"').count().is_multiple_of(2);
        return (is_whole_name && length > digits(symbol)).then_some((
            0,
            length + 1,
            Value::Global(global),
        ));
    }
    let (name, rest) = text.split_at(name_length(text));
    let (left, right) = ("", ":");
    let is_label = block_labels && !name.is_empty() && rest.starts_with(right);
    is_label.then_some((0, name.len() + 1, Value::Local(Local { name, left, right })))
}

fn local_at(text: &str, sigil: usize, block_labels: bool) -> Option<Found<'_>> {
    let (before, rest) = text.split_at(sigil + 1);
    let name = &rest[..name_length(rest)];
    let is_target = block_labels && before.ends_with("label %");
    let (left, right) = (if is_target { "label %" } else { "%" }, "");
    let (start, end) = (before.len() - left.len(), before.len() + name.len());
    (!name.is_empty()).then_some((start, end, Value::Local(Local { name, left, right })))
}

fn numbered_at(text: &str, sigil: usize, context: Context) -> Option<Found<'_>> {
    let (before, rest) = text.split_at(sigil);
    let id = &rest[..=digits(&rest[1..])];
    let (base_name, pattern) = match id.as_bytes() {
        [_] => return None,
        [b'#', ..] => ("ATTR", NUMBER),
        [b'@', ..] => ("GLOB", NUMBER),
        _ if context == Context::Definition => ("META", NODE),
        _ if before.is_empty() || before.ends_with([',', ' ', '(']) => {
            let attachment = ATTACHMENTS.iter().find(|(tag, _)| before.ends_with(tag));
            (attachment.map_or("META", |&(_, base_name)| base_name), NODE)
        }
        _ => return None,
    };
    let global = Global {
        id,
        base_name,
        pattern,
    };
    Some((sigil, sigil + id.len(), Value::Global(global)))
}

/// The number of digits that `text` starts with.
pub fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}
