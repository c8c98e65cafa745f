//! Splits the pattern of a check into text, regular expressions and variables.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashMap;
use memchr::{memchr, memchr2_iter};

use super::limits::{PATTERN_PIECES, PATTERN_SIZE};
use super::numeric::{NumericBlock, parse_block, parse_line_offset};
use super::regex::Regex;
use super::syntax::{Cursor, Parsed, SyntaxError, collapse_blanks, is_blank, span_in};
use super::variables::{VariableId, Variables};

#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    Text(&'a [u8]),
    /// `{{regex}}`: an index into `Patterns::regexes`, and whether `\1` to `\9` count it as a group.
    Regex(usize, bool),
    /// `[[NAME:regex]]`
    Define(VariableId, usize),
    /// `[[NAME]]`, with the value that it had before this check.
    Use(VariableId),
    /// `[[NAME]]`, after a definition in this same check.
    Repeat(VariableId),
    /// `[[#...]]`, as an index into `Patterns::numbers`.
    Number(usize),
}

pub struct Number {
    pub block: NumericBlock,
    /// What it matches when it has no expression.
    pub wildcard: Option<usize>,
}

/// The pieces of all the patterns of a file. A repeated regular expression is parsed once.
#[derive(Default)]
pub struct Patterns<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub regexes: Vec<Regex>,
    pub numbers: Vec<Number>,
    pub variables: Variables<'a>,
    pub ignore_case: bool,
    regex_ids: HashMap<Cow<'a, [u8]>, usize>,
}

/// How to read one pattern.
#[derive(Clone, Copy, Default)]
pub struct PatternContext {
    /// `None` on the command line.
    pub line: Option<usize>,
    pub collapse_blanks: bool,
}

impl<'a> Patterns<'a> {
    /// Adds the pieces of a pattern, and says where they are. Plain text needs none.
    pub fn parse(&mut self, text: &'a [u8], context: PatternContext) -> Parsed<'a, Range<usize>> {
        let first = self.pieces.len();
        let mut size = 0_usize;
        let mut rest = Cursor(text);
        while !rest.is_done() {
            let piece = match plain_length(rest.0) {
                0 if rest.starts_with("{{") => self.regex_block(&mut rest, context)?,
                0 => self.variable_block(&mut rest, first, context)?,
                length if length == text.len() => break,
                length => Piece::Text(rest.take(length)),
            };
            size = size.saturating_add(self.regex_of(piece).map_or(0, |regex| regex.size));
            self.pieces.push(piece);
            Cursor(text).check_limit(&PATTERN_SIZE, size)?;
            Cursor(text).check_limit(&PATTERN_PIECES, self.pieces.len() - first)?;
        }
        Ok(first..self.pieces.len())
    }

    pub fn regex_of(&self, piece: Piece) -> Option<&Regex> {
        self.regexes.get(match piece {
            Piece::Regex(id, _) | Piece::Define(_, id) => id,
            Piece::Number(id) => self.numbers[id].wildcard?,
            _ => return None,
        })
    }

    /// Whether what the piece matches depends on earlier checks or on its line.
    pub fn is_substitution(&self, piece: Piece) -> bool {
        match piece {
            Piece::Use(_) => true,
            Piece::Number(id) => self.numbers[id].block.expression.is_some(),
            _ => false,
        }
    }

    fn regex_block(
        &mut self,
        rest: &mut Cursor<'a>,
        context: PatternContext,
    ) -> Parsed<'a, Piece<'a>> {
        let Some(end) = rest.0.windows(2).position(|pair| pair == b"}}") else {
            return Err(SyntaxError::new(rest.take(2), "this `{{` has no `}}`"));
        };
        let text = &rest.0[2..end];
        let id = self.regex(text, context)?;
        // LLVM puts parentheses around it whenever a `|` follows anywhere in the check.
        let is_grouped = memchr(b'|', &rest.0[..rest.0.len().min(PATTERN_SIZE.max)]).is_some();
        rest.take(end + 2);
        Ok(Piece::Regex(id, is_grouped))
    }

    fn variable_block(
        &mut self,
        rest: &mut Cursor<'a>,
        first_piece: usize,
        context: PatternContext,
    ) -> Parsed<'a, Piece<'a>> {
        let block = take_block(rest)?;
        if let Some(numeric) = block.strip_prefix(b"#") {
            let parsed = parse_block(numeric, ":", context.line, &mut self.variables)?;
            return self.number(parsed, block);
        }
        if let Some(colon) = block.iter().position(|&byte| byte == b':') {
            let variable = self.variables.define_text(&block[..colon])?;
            let regex = match &block[colon + 1..] {
                b"" => self.regex(b"()", context)?,
                text => self.regex(text, context)?,
            };
            return Ok(Piece::Define(variable, regex));
        }
        if block.starts_with(b"@") {
            let parsed = parse_line_offset(block, context.line, &mut self.variables)?;
            return self.number(parsed, block);
        }
        let variable = self.variables.named(block)?;
        let defines_it = |piece: &Piece| matches!(piece, Piece::Define(id, _) if *id == variable);
        Ok(if self.pieces[first_piece..].iter().any(defines_it) {
            Piece::Repeat(variable)
        } else {
            Piece::Use(variable)
        })
    }

    fn number(&mut self, block: NumericBlock, source: &'a [u8]) -> Parsed<'a, Piece<'a>> {
        let mut wildcard = None;
        if block.expression.is_none() {
            let text = Cow::Owned(block.format.wildcard().into_bytes());
            wildcard = Some(self.intern_regex(text, source)?);
        }
        self.numbers.push(Number { block, wildcard });
        Ok(Piece::Number(self.numbers.len() - 1))
    }

    fn regex(&mut self, source: &'a [u8], context: PatternContext) -> Parsed<'a, usize> {
        let mut text = Cow::Borrowed(source);
        if context.collapse_blanks && source.iter().copied().any(is_blank) {
            collapse_blanks(text.to_mut(), 0);
        }
        self.intern_regex(text, source)
    }

    fn intern_regex(&mut self, text: Cow<'a, [u8]>, source: &'a [u8]) -> Parsed<'a, usize> {
        if let Some(&id) = self.regex_ids.get(&text) {
            return Ok(id);
        }
        let regex = Regex::parse(&text, self.ignore_case).map_err(|error| {
            let exact = span_in(&text, error.at).filter(|_| *text == *source);
            let at = exact.map_or(source, |span| &source[span]);
            SyntaxError::new(at, format!("bad regular expression: {}", error.message))
        })?;
        self.regexes.push(regex);
        self.regex_ids.insert(text, self.regexes.len() - 1);
        Ok(self.regexes.len() - 1)
    }
}

/// The length of the text before the next `{{` or `[[`. In `[[[`, the first is plain text.
fn plain_length(text: &[u8]) -> usize {
    let opens_block = |&at: &usize| match text[at..] {
        [b'[', b'[', b'[', ..] => false,
        [b'[', b'[', ..] | [b'{', b'{', ..] => true,
        _ => false,
    };
    if opens_block(&0) {
        return 0;
    }
    memchr2_iter(b'{', b'[', text)
        .find(opens_block)
        .unwrap_or(text.len())
}

/// Takes `[[...]]`, in which brackets nest, and returns its inside.
fn take_block<'a>(rest: &mut Cursor<'a>) -> Parsed<'a, &'a [u8]> {
    let opener = rest.take(2);
    let start = *rest;
    let mut depth = 0_usize;
    loop {
        let here = *rest;
        match rest.next_byte() {
            None => return Err(SyntaxError::new(opener, "this `[[` has no `]]`")),
            Some(b'\\') => _ = rest.next_byte(),
            Some(b'[') => depth += 1,
            Some(b']') if depth > 0 => depth -= 1,
            Some(b']') if rest.eat("]") => return Ok(here.since(start)),
            Some(b']') => {
                // The one mistake in a check for which LLVM exits with 1.
                let error = here.error("this `]` closes nothing");
                return Err(SyntaxError { status: 1, ..error });
            }
            Some(_) => {}
        }
    }
}

/// A pattern that matches this line of output literally. An empty line needs `-EMPTY` instead.
pub fn literal_pattern(line: &[u8]) -> Vec<u8> {
    if !line.is_empty() && line.iter().copied().all(is_blank) {
        return b"{{^[[:blank:]]+$}}".to_vec();
    }
    let is_special = |byte: &u8| matches!(byte, b'{' | b'[' | b'\r');
    let mut pattern = Vec::with_capacity(line.len());
    // Neighbours are escaped together: a plain `{` would run into the `{{` of the escape.
    for run in line.chunk_by(|a, b| is_special(a) == is_special(b)) {
        if !["{{", "[[", "\r"].iter().any(|text| run.contains_str(text)) {
            pattern.extend_from_slice(run);
            continue;
        }
        pattern.extend_from_slice(b"{{");
        for &byte in run {
            match byte {
                b'\r' => pattern.extend_from_slice(b"[[.CR.]]"),
                _ => pattern.extend_from_slice(&[b'\\', byte]),
            }
        }
        pattern.extend_from_slice(b"}}");
    }
    pattern
}
