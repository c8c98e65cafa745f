//! Variables: their names and kinds while checks are read, and their values while they are matched.

use foldhash::HashMap;
use num_bigint::BigInt;

use super::number_format::Format;
use super::syntax::{Cursor, Parsed, SyntaxError, is_identifier};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VariableId(usize);

#[derive(Default)]
struct Variable<'a> {
    name: &'a [u8],
    holds_text: bool,
    /// Fixed by the first numeric use or definition.
    format: Option<Format>,
    /// The line of that first mention, if it was a definition.
    introduced_on: Option<usize>,
}

#[derive(Default)]
pub struct Variables<'a> {
    ids: HashMap<&'a [u8], VariableId>,
    all: Vec<Variable<'a>>,
}

/// Reads a name, with its `$` or `@` if it has one.
pub fn parse_name<'a>(text: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let mut rest = *text;
    let _ = rest.eat("$") || rest.eat("@");
    if rest.take_while(is_identifier).first()?.is_ascii_digit() {
        return None;
    }
    Some(text.take(rest.since(*text).len()))
}

impl<'a> Variables<'a> {
    pub fn name(&self, id: VariableId) -> &'a [u8] {
        self.all[id.0].name
    }

    pub fn format(&self, id: VariableId) -> Format {
        self.all[id.0].format.unwrap_or_default()
    }

    fn intern(&mut self, name: &'a [u8]) -> VariableId {
        *self.ids.entry(name).or_insert_with(|| {
            self.all.push(Variable {
                name,
                ..Variable::default()
            });
            VariableId(self.all.len() - 1)
        })
    }

    /// Looks up text that must be a name and nothing more.
    pub fn named(&mut self, text: &'a [u8]) -> Parsed<'a, VariableId> {
        let mut rest = Cursor(text);
        if rest.starts_with("@") || parse_name(&mut rest).is_none() || !rest.is_done() {
            let message = "a variable's name is letters, digits and `_`, and starts with no digit";
            return Err(SyntaxError::new(text, message));
        }
        Ok(self.intern(text))
    }

    pub fn define_text(&mut self, name: &'a [u8]) -> Parsed<'a, VariableId> {
        let id = self.named(name)?;
        let variable = &mut self.all[id.0];
        if variable.format.is_some() {
            return Err(SyntaxError::new(name, "this is already a numeric variable"));
        }
        variable.holds_text = true;
        Ok(id)
    }

    pub fn define_number(
        &mut self,
        name: &'a [u8],
        format: Format,
        line: Option<usize>,
    ) -> Parsed<'a, VariableId> {
        let id = self.named(name)?;
        let variable = &mut self.all[id.0];
        if variable.holds_text {
            return Err(SyntaxError::new(name, "this is already a string variable"));
        }
        match variable.format {
            None => (variable.format, variable.introduced_on) = (Some(format), line),
            Some(earlier) if earlier == format => {}
            Some(earlier) => {
                let message = format!("this variable has the format `{earlier}`, not `{format}`");
                return Err(SyntaxError::new(name, message));
            }
        }
        Ok(id)
    }

    pub fn use_number(
        &mut self,
        name: &'a [u8],
        line: Option<usize>,
    ) -> Parsed<'a, (VariableId, Format)> {
        let id = self.intern(name);
        let variable = &mut self.all[id.0];
        if line.is_some() && variable.introduced_on == line {
            let message = "a numeric variable cannot be used by the check that defines it";
            return Err(SyntaxError::new(name, message));
        }
        Ok((id, *variable.format.get_or_insert_default()))
    }

    fn is_global(&self, index: usize) -> bool {
        self.all[index].name.starts_with(b"$")
    }
}

#[derive(Clone, Default)]
pub struct Values<'a> {
    texts: Vec<Option<&'a [u8]>>,
    numbers: Vec<Option<BigInt>>,
    /// The entries of `texts` that the end of a scope will clear.
    local_texts: Vec<usize>,
    a_scope_has_ended: bool,
}

impl<'a> Values<'a> {
    pub fn text(&self, id: VariableId) -> Option<&'a [u8]> {
        *self.texts.get(id.0)?
    }

    pub fn number(&self, id: VariableId) -> Option<&BigInt> {
        self.numbers.get(id.0)?.as_ref()
    }

    pub fn set_text(&mut self, id: VariableId, text: &'a [u8], variables: &Variables) {
        if entry(&mut self.texts, id).replace(text).is_none() && !variables.is_global(id.0) {
            self.local_texts.push(id.0);
        }
    }

    pub fn set_number(&mut self, id: VariableId, number: Option<BigInt>) {
        *entry(&mut self.numbers, id) = number;
    }

    /// Forgets the variables whose names have no `$`.
    pub fn end_scope(&mut self, variables: &Variables) {
        for index in self.local_texts.drain(..) {
            self.texts[index] = None;
        }
        // LLVM 19 forgets numbers only the first time, and existing suites may depend on that.
        if !std::mem::replace(&mut self.a_scope_has_ended, true) {
            for (index, number) in self.numbers.iter_mut().enumerate() {
                number.take_if(|_| !variables.is_global(index));
            }
        }
    }
}

fn entry<T>(values: &mut Vec<Option<T>>, id: VariableId) -> &mut Option<T> {
    if values.len() <= id.0 {
        values.resize_with(id.0 + 1, || None);
    }
    &mut values[id.0]
}
