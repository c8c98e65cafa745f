//! Splits printed IR into functions and global definitions.

use std::borrow::Cow;
use std::collections::HashMap;

use itertools::Itertools;

use super::options::Options;
use super::values::{bytes_outside_strings, name_length};

pub struct Module<'a> {
    pub functions: Vec<Function<'a>>,
    by_name: HashMap<&'a str, usize>,
    definitions: HashMap<Section, Vec<Definition<'a>>>,
}

/// As much of a function as the options ask to have checked; the other parts are empty.
#[derive(PartialEq)]
pub struct Function<'a> {
    pub header: Header<'a>,
    /// The text of the `Function Attrs:` comment.
    pub attributes: &'a str,
    /// The lines between the braces, without comments. Blocks are separated by an empty one.
    pub body: Vec<Cow<'a, str>>,
}

/// A `define` line.
#[derive(PartialEq)]
pub struct Header<'a> {
    /// Linkage, return type and so on.
    pub result: &'a str,
    /// The name as printed, with its quotes.
    pub printed_name: &'a str,
    /// Everything from the opening parenthesis on.
    pub signature: &'a str,
}

/// The kinds of definition outside functions. A prefix checks all of a kind or none of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Section {
    NumberedGlobals,
    NamedGlobals,
    Attributes,
    Metadata,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Definition<'a> {
    /// Bytes before it in the module, not counting the lines that say where the input came from.
    pub offset: usize,
    pub text: &'a str,
}

impl<'a> Module<'a> {
    pub fn parse(text: &'a str, options: &Options) -> Self {
        let mut functions = Vec::new();
        let mut definitions = HashMap::<_, Vec<_>>::new();
        let mut open: Option<Function> = None;
        let (mut offset, mut previous) = (0, "");
        for line in text.lines() {
            if let Some(header) = Header::printed(line) {
                open = Some(Function::new(header, previous, options));
            } else if line == "}" {
                functions.extend(open.take());
            } else if let Some(function) = &mut open {
                if options.wants_instruction(line) {
                    function.body.push(normalize(line, options));
                }
            } else if let Some(section) = Section::of(line) {
                let definition = Definition { offset, text: line };
                definitions.entry(section).or_default().push(definition);
            }
            if !line.starts_with("; ModuleID") && !line.starts_with("source_filename") {
                offset += line.len() + 1;
            }
            previous = line;
        }
        let names = functions.iter().map(|function| function.header.name());
        Self {
            by_name: names.zip(0..).collect(),
            functions,
            definitions,
        }
    }

    pub fn function(&self, name: &str) -> Option<&Function<'a>> {
        self.by_name.get(name).map(|&at| &self.functions[at])
    }

    /// Whether FileCheck, looking for `@name(`, would stop at a call in the function above.
    pub fn is_called_just_above(&self, name: &str) -> bool {
        let Some(&at) = self.by_name.get(name).filter(|&&at| at > 0) else {
            return false;
        };
        let call = format!("@{}(", self.functions[at].header.printed_name);
        self.functions[at - 1]
            .body
            .iter()
            .any(|line| line.contains(&call))
    }

    pub fn definitions(&self, section: Section) -> &[Definition<'a>] {
        self.definitions.get(&section).map_or(&[], Vec::as_slice)
    }
}

pub fn defines_function(text: &str) -> bool {
    let mut lines = text.lines();
    // MIR embeds a module too, but indented.
    lines.any(|line| line.starts_with("define") && Header::printed(line).is_some())
        && lines.any(|line| line == "}")
}

impl<'a> Function<'a> {
    fn new(mut header: Header<'a>, line_above: &'a str, options: &Options) -> Self {
        if !options.function_signature {
            (header.result, header.signature) = ("", "(");
        }
        // The format has no line for attributes with a quoted or assigned value.
        let is_plain = |c: char| c.is_alphanumeric() || "_ ():,".contains(c);
        let attributes = line_above
            .strip_prefix("; Function Attrs: ")
            .filter(|text| options.check_attributes && text.chars().all(is_plain));
        Self {
            header,
            attributes: attributes.unwrap_or_default(),
            body: Vec::new(),
        }
    }
}

impl<'a> Header<'a> {
    /// Reads the first line of a definition, however its author laid it out.
    pub fn parse(line: &'a str) -> Option<Self> {
        let rest = line.trim_start().strip_prefix("define")?;
        let (result, rest) = rest.strip_prefix([' ', '\t'])?.split_once('@')?;
        let (printed_name, rest) = rest.split_at(symbol_length(rest)?);
        let signature = rest.trim();
        signature.starts_with('(').then_some(Self {
            result: result.trim_start(),
            printed_name,
            signature,
        })
    }

    fn printed(line: &'a str) -> Option<Self> {
        Self::parse(line).filter(|header| header.signature.ends_with('{'))
    }

    /// The name without quotes, which LLVM adds and removes as needed.
    pub fn name(&self) -> &'a str {
        self.printed_name.trim_matches('"')
    }
}

/// The length of the name, quoted or not, that `text` starts with.
pub fn symbol_length(text: &str) -> Option<usize> {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|length| length + 2),
        None => Some(name_length(text)).filter(|&length| length > 0),
    }
}

impl Section {
    fn of(line: &str) -> Option<Self> {
        let (name, value) = line.split_once(" = ")?;
        let is_numbered = |sigil| {
            name.strip_prefix(sigil)
                .is_some_and(|number: &str| number.parse::<u64>().is_ok())
        };
        let is_named = |symbol: &str| symbol.split(['"', '\\']).all(|s| name_length(s) == s.len());
        if is_numbered("@") {
            Some(Self::NumberedGlobals)
        } else if name.strip_prefix('@').is_some_and(is_named) {
            Some(Self::NamedGlobals)
        } else if is_numbered("attributes #") && value.find('}') == value.len().checked_sub(1) {
            Some(Self::Attributes)
        } else {
            is_numbered("!").then_some(Self::Metadata)
        }
    }
}

pub fn without_comment(line: &str) -> &str {
    let semicolon = bytes_outside_strings(line).find(|&(_, byte)| byte == b';');
    semicolon.map_or(line, |(at, _)| line[..at].trim_end())
}

/// A line of a body without its comment, repeated blanks and, if asked, attribute groups.
fn normalize<'a>(line: &'a str, options: &Options) -> Cow<'a, str> {
    let mut line = line.trim_end();
    while options.scrub_attributes
        && let Some((before, group)) = line.rsplit_once('#')
        && group.parse::<u64>().is_ok()
    {
        line = before.trim_end();
    }
    let line = without_comment(line);
    let code = line.trim_start();
    if !code.contains("  ") {
        return line.into();
    }
    let indent = &line[..line.len() - code.len()];
    format!("{indent}{}", code.split_whitespace().format(" ")).into()
}
