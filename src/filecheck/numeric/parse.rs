//! Reads the inside of a numeric block.

use bstr::ByteSlice;
use num_bigint::BigInt;

use super::expression::{Expression, Operator, Term};
use crate::filecheck::limits::{NESTING, NUMBER_SIZE};
use crate::filecheck::number_format::{Digits, Format};
use crate::filecheck::syntax::{Cursor, Parsed, SyntaxError, trim_blanks};
use crate::filecheck::variables::{VariableId, Variables, parse_name};

#[derive(Debug)]
pub struct NumericBlock {
    pub format: Format,
    pub defines: Option<VariableId>,
    /// Without one, any number matches.
    pub expression: Option<Expression>,
}

/// Reads what follows the `#`. `line` is that of the check, and `assign` separates the name
/// from the expression: `:` in a check, `=` on the command line.
pub fn parse_block<'a>(
    mut text: &'a [u8],
    assign: &str,
    line: Option<usize>,
    variables: &mut Variables<'a>,
) -> Parsed<'a, NumericBlock> {
    let (mut explicit, mut precision) = (None, 0);
    if let Some(comma) = text.find_byteset(",(").filter(|&at| text[at] == b',') {
        (explicit, precision) = parse_format(trim_blanks(&text[..comma]))?;
        text = &text[comma + 1..];
    }
    let (name, text) = match text.split_once_str(assign) {
        Some((name, rest)) => (Some(trim_blanks(name)), rest),
        None => (None, text),
    };
    let mut parser = Parser {
        text: Cursor(trim_blanks(text)),
        line,
        variables,
        terms: Vec::new(),
        formats: Vec::new(),
    };
    if !parser.text.is_done() {
        parser.text.eat("==");
        parser.sum(0)?;
        if !parser.text.is_done() {
            return Err(parser
                .text
                .error("expected `+`, `-` or the end of the expression"));
        }
    }
    let Parser { terms, formats, .. } = parser;
    let format = match (explicit, &formats[..]) {
        (Some(format), _) | (None, &[format]) => format,
        (None, []) => Format {
            precision,
            ..Format::default()
        },
        (None, [first, second, ..]) => {
            let message =
                format!("this mixes `{first}` and `{second}`, so it needs its own format");
            return Err(SyntaxError::new(text, message));
        }
    };
    let define = |name| variables.define_number(name, format, line);
    Ok(NumericBlock {
        format,
        defines: name.map(define).transpose()?,
        expression: (!terms.is_empty()).then_some(Expression(terms)),
    })
}

/// Reads the older form without a `#`: `@LINE`, `@LINE+n` or `@LINE-n`.
pub fn parse_line_offset<'a>(
    text: &'a [u8],
    line: Option<usize>,
    variables: &mut Variables<'a>,
) -> Parsed<'a, NumericBlock> {
    let malformed = || SyntaxError::new(text, "expected `@LINE`, `@LINE+n` or `@LINE-n`");
    let mut rest = Cursor(text);
    let name = parse_name(&mut rest).ok_or_else(malformed)?;
    let mut terms = vec![variable_term(name, line, variables)?.0];
    if let Some(operator) = sign(&mut rest) {
        let offset = integer(&mut rest, |_| 10)?;
        terms.extend([Term::Number(offset), Term::Apply(operator)]);
    }
    if !rest.is_done() {
        return Err(malformed());
    }
    Ok(NumericBlock {
        format: Format::default(),
        defines: None,
        expression: Some(Expression(terms)),
    })
}

/// Returns the format if the text names one, and the precision, which may stand alone.
fn parse_format(text: &[u8]) -> Parsed<'_, (Option<Format>, usize)> {
    let malformed = || {
        SyntaxError::new(
            text,
            "expected a format such as `%u`, `%d`, `%.8X` or `%#x`",
        )
    };
    let mut rest = Cursor(text);
    if !rest.eat("%") {
        return Err(malformed());
    }
    let prefixed = rest.eat("#");
    let mut precision = 0;
    if rest.eat(".") {
        precision = rest.number().ok_or_else(malformed)?;
        rest.check_limit(&NUMBER_SIZE, precision)?;
    }
    let digits = match rest.0 {
        b"" => None,
        b"u" => Some(Digits::Unsigned),
        b"d" => Some(Digits::Signed),
        b"x" => Some(Digits::LowerHex),
        b"X" => Some(Digits::UpperHex),
        _ => return Err(malformed()),
    };
    let format = digits.map(|digits| Format {
        digits,
        precision,
        prefixed,
    });
    if prefixed && !format.is_some_and(Format::is_hex) {
        return Err(SyntaxError::new(text, "`#` goes only with `x` and `X`"));
    }
    Ok((format, precision))
}

struct Parser<'a, 'v> {
    text: Cursor<'a>,
    line: Option<usize>,
    variables: &'v mut Variables<'a>,
    terms: Vec<Term>,
    /// The distinct formats of the variables read so far.
    formats: Vec<Format>,
}

impl<'a> Parser<'a, '_> {
    fn sum(&mut self, depth: usize) -> Parsed<'a, ()> {
        self.text.check_limit(&NESTING, depth)?;
        self.operand(depth)?;
        while let Some(operator) = sign(&mut self.text) {
            self.operand(depth)?;
            self.terms.push(Term::Apply(operator));
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Parsed<'a, ()> {
        self.text.skip_blanks();
        if self.text.eat("(") {
            self.sum(depth + 1)?;
            return self.expect(")");
        }
        let name = parse_name(&mut self.text);
        self.text.skip_blanks();
        let term = match name {
            Some(name) if self.text.eat("(") => self.call(name, depth + 1)?,
            Some(name) => {
                let (term, format) = variable_term(name, self.line, self.variables)?;
                if !self.formats.contains(&format) {
                    self.formats.push(format);
                }
                term
            }
            None => Term::Number(integer(&mut self.text, radix_prefix)?),
        };
        self.terms.push(term);
        self.text.skip_blanks();
        Ok(())
    }

    fn call(&mut self, name: &'a [u8], depth: usize) -> Parsed<'a, Term> {
        let operator = match name {
            b"add" => Operator::Add,
            b"sub" => Operator::Subtract,
            b"mul" => Operator::Multiply,
            b"div" => Operator::Divide,
            b"max" => Operator::Max,
            b"min" => Operator::Min,
            _ => {
                let message = "unknown function; there are add, sub, mul, div, max and min";
                return Err(SyntaxError::new(name, message));
            }
        };
        for closer in [",", ")"] {
            self.sum(depth)?;
            self.expect(closer)?;
        }
        Ok(Term::Apply(operator))
    }

    fn expect(&mut self, token: &str) -> Parsed<'a, ()> {
        if !self.text.eat(token) {
            return Err(self.text.error(format!("expected `+`, `-` or `{token}`")));
        }
        self.text.skip_blanks();
        Ok(())
    }
}

fn variable_term<'a>(
    name: &'a [u8],
    line: Option<usize>,
    variables: &mut Variables<'a>,
) -> Parsed<'a, (Term, Format)> {
    if name.starts_with(b"@") && name != b"@LINE" {
        return Err(SyntaxError::new(name, "only `@LINE` may start with `@`"));
    }
    if let (b"@LINE", Some(line)) = (name, line) {
        return Ok((Term::Number(line.into()), Format::default()));
    }
    let (id, format) = variables.use_number(name, line)?;
    Ok((Term::Variable(id), format))
}

fn sign(text: &mut Cursor) -> Option<Operator> {
    if text.eat("+") {
        return Some(Operator::Add);
    }
    text.eat("-").then_some(Operator::Subtract)
}

fn radix_prefix(text: &mut Cursor) -> u32 {
    let (length, radix) = match text.0 {
        [b'0', b'x' | b'X', ..] => (2, 16),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', b'o', ..] => (2, 8),
        [b'0', b'0'..=b'9', ..] => (1, 8),
        _ => (0, 10),
    };
    text.take(length);
    radix
}

fn integer<'a>(text: &mut Cursor<'a>, radix: fn(&mut Cursor) -> u32) -> Parsed<'a, BigInt> {
    let start = *text;
    let negative = text.eat("-");
    let radix = radix(text);
    let digits = text.take_while(|byte| char::from(byte).is_digit(radix));
    start.check_limit(&NUMBER_SIZE, digits.len())?;
    let value = BigInt::parse_bytes(digits, radix)
        .ok_or_else(|| start.error("expected a number, a variable or a call"))?;
    Ok(if negative { -value } else { value })
}
