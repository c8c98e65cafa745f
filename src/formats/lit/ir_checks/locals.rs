//! Gives each local value of a function a variable, and decides how much text it captures.

use std::collections::HashMap;

use super::names::{Variable, default_name};
use super::values::{Line, Local, Value};

#[derive(Default)]
pub struct Locals<'a> {
    values: Vec<Capture<'a>>,
    by_key: HashMap<(&'a str, bool), usize>,
    /// The name that each variable gets unless it is in use or the old checks had another.
    pub default_names: Vec<String>,
}

/// How one value is captured.
struct Capture<'a> {
    first: Local<'a>,
    /// Its first and last mention, counting all the mentions in the function.
    span: (usize, usize),
    /// The text around the name that every mention has. It goes inside the variable.
    left: &'static str,
    right: &'static str,
    variable: usize,
    is_defined: bool,
}

impl<'a> Locals<'a> {
    pub fn of(lines: &[Line<'a>], clash_prefix: &str) -> Self {
        let mut locals = Self::default();
        for (position, (_, value)) in lines.iter().flat_map(|line| &line.values).enumerate() {
            if let Value::Local(local) = value {
                locals.mention(*local, position);
            }
        }
        locals.assign_variables(clash_prefix);
        locals
    }

    /// The variable for the next mention of `local`, between the text that stays outside it.
    pub fn variable(&mut self, local: &Local<'a>) -> (&'a str, Variable, &'a str) {
        let capture = &mut self.values[self.by_key[&key(local)]];
        let (left, right) = (capture.left, capture.right);
        let mut variable = Variable {
            local: Some(capture.variable),
            ..Variable::default()
        };
        if !std::mem::replace(&mut capture.is_defined, true) {
            variable.definition = format!(":{left}.*{right}");
        }
        (
            &local.left[left.len()..],
            variable,
            &local.right[right.len()..],
        )
    }

    /// The variable and default name of each value that has a name in the IR, not a number.
    pub fn named(&self) -> impl Iterator<Item = (usize, &str)> {
        let has_name = |capture: &&Capture| capture.first.name.parse::<u64>().is_err();
        let variables = self.values.iter().filter(has_name).map(|it| it.variable);
        variables.map(|variable| (variable, self.default_names[variable].as_str()))
    }

    fn mention(&mut self, local: Local<'a>, position: usize) {
        let at = *self.by_key.entry(key(&local)).or_insert(self.values.len());
        let Some(capture) = self.values.get_mut(at) else {
            return self.values.push(Capture {
                first: local,
                span: (position, position),
                left: local.left,
                right: local.right,
                variable: 0,
                is_defined: false,
            });
        };
        capture.span.1 = position;
        if capture.left != local.left {
            capture.left = "";
        }
        if capture.right != local.right {
            capture.right = "";
        }
    }

    /// `%a.b` and `%A_B` have the same default name. As in existing tests, they share one variable
    /// if the last use of the first comes before the second appears.
    fn assign_variables(&mut self, clash_prefix: &str) {
        let mut users_of_name = HashMap::<String, (usize, usize)>::new();
        for capture in &mut self.values {
            let spelled = match key(&capture.first) {
                (name, true) => &format!("dot{}", &name[1..]),
                (name, false) => name,
            };
            let name = default_name(spelled, capture.first.base_name(), clash_prefix);
            capture.variable = match users_of_name.get(&name) {
                Some(&(variable, last_mention)) if last_mention < capture.span.0 => variable,
                _ => self.default_names.len(),
            };
            if capture.variable == self.default_names.len() {
                self.default_names.push(name.clone());
            }
            users_of_name.insert(name, (capture.variable, capture.span.1));
        }
    }
}

/// The name, and whether it is written `%.x`. The format calls that `DOTX` but the label `.x:`
/// `_X`, so they have to be two values.
fn key<'a>(local: &Local<'a>) -> (&'a str, bool) {
    let is_dotted = !local.left.is_empty() && local.name.starts_with('.');
    (local.name, is_dotted)
}
