//! Gives each local value of a function a variable, and decides how much text it captures.

use std::collections::HashMap;

use super::names;
use super::values::{Line, Local, Value};

#[derive(Default)]
pub struct Locals<'a> {
    values: Vec<Capture<'a>>,
    by_key: HashMap<(&'a str, bool), usize>,
    /// The name that each variable would like to have.
    pub wanted: Vec<String>,
}

/// How one value is captured.
pub struct Capture<'a> {
    first: Local<'a>,
    /// Its first and last mention, counting all the mentions in the function.
    span: (usize, usize),
    /// The text around the name that every mention has. It goes inside the variable.
    pub lead: &'static str,
    pub trail: &'static str,
    pub variable: usize,
}

impl<'a> Locals<'a> {
    pub fn of(lines: &[Line<'a>], clash_prefix: &str) -> Self {
        let mut locals = Self::default();
        for (position, (_, value)) in lines.iter().flat_map(|line| &line.values).enumerate() {
            if let Value::Local(local) = value {
                locals.mention(*local, position);
            }
        }
        locals.allot_variables(clash_prefix);
        locals
    }

    /// For a value in one of the lines that this was made of.
    pub fn capture(&self, local: &Local<'a>) -> &Capture<'a> {
        &self.values[self.by_key[&key(local)]]
    }

    /// The variables of the values that have a name in the IR, not a number, and what they want.
    pub fn named(&self) -> impl Iterator<Item = (usize, &str)> {
        let has_name = |capture: &&Capture| capture.first.name.parse::<u64>().is_err();
        let variables = self.values.iter().filter(has_name).map(|it| it.variable);
        variables.map(|variable| (variable, self.wanted[variable].as_str()))
    }

    fn mention(&mut self, local: Local<'a>, position: usize) {
        let at = *self.by_key.entry(key(&local)).or_insert(self.values.len());
        let Some(capture) = self.values.get_mut(at) else {
            return self.values.push(Capture {
                first: local,
                span: (position, position),
                lead: local.lead,
                trail: local.trail,
                variable: 0,
            });
        };
        capture.span.1 = position;
        if capture.lead != local.lead {
            capture.lead = "";
        }
        if capture.trail != local.trail {
            capture.trail = "";
        }
    }

    /// `%a.b` and `%A_B` want the same name. They share one variable if the first is done with it
    /// before the second appears, which is harmless and is what existing tests do.
    fn allot_variables(&mut self, clash_prefix: &str) {
        let mut holders = HashMap::<String, (usize, usize)>::new();
        for capture in &mut self.values {
            let spelled = match key(&capture.first) {
                (name, true) => &format!("dot{}", &name[1..]),
                (name, false) => name,
            };
            let name = names::natural(spelled, capture.first.stem(), clash_prefix);
            capture.variable = match holders.get(&name) {
                Some(&(variable, last_mention)) if last_mention < capture.span.0 => variable,
                _ => self.wanted.len(),
            };
            if capture.variable == self.wanted.len() {
                self.wanted.push(name.clone());
            }
            holders.insert(name, (capture.variable, capture.span.1));
        }
    }
}

impl Capture<'_> {
    pub fn starts_at(&self, position: usize) -> bool {
        self.span.0 == position
    }
}

/// The name, and whether it is written `%.x`. The format calls that `DOTX` but the label `.x:`
/// `_X`, so they have to be two values.
fn key<'a>(local: &Local<'a>) -> (&'a str, bool) {
    let is_dotted = !local.lead.is_empty() && local.name.starts_with('.');
    (local.name, is_dotted)
}
