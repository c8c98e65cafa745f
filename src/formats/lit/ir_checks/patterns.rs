//! Turns lines of IR into FileCheck patterns.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::locals::Locals;
use super::names::{Names, NewTemplate, PLACEHOLDER, Variable, default_name};
use super::options::Options;
use super::values::{Context, Global, Line, Value};

/// The variables for globals that each prefix's checks have defined so far.
pub type Captured = HashMap<String, Defined>;

#[derive(Default)]
pub struct Defined {
    by_id: HashMap<String, String>,
    names: HashSet<String>,
}

/// Writes patterns for the last of `scope`'s prefixes, using the variables of all of them.
pub struct Patterns<'a> {
    pub captured: &'a mut Captured,
    pub scope: &'a [String],
    pub options: &'a Options,
}

impl Patterns<'_> {
    /// The globals that earlier checks in scope have captured.
    pub fn captured_ids(&self) -> impl Iterator<Item = &str> {
        let ids = self.in_scope().flat_map(|defined| defined.by_id.keys());
        ids.map(String::as_str)
    }

    pub fn definition(&mut self, text: &str) -> String {
        let line = self.scan(text, Context::Definition);
        render(&self.template(&line, &mut Locals::default()), &[])
    }

    /// One pattern for each of a function's lines, of which the first is its signature.
    pub fn function<'t>(
        &mut self,
        texts: impl Iterator<Item = &'t str>,
        old_checks: &[String],
    ) -> Vec<String> {
        let block_labels = self.options.version >= 5;
        let context = Context::Function { block_labels };
        let lines: Vec<_> = texts.map(|text| self.scan(text, context)).collect();
        let mut locals = Locals::of(&lines, &self.options.name_prefix);
        let templates: Vec<_> = lines
            .iter()
            .map(|it| self.template(it, &mut locals))
            .collect();

        let mut names = Names::new(locals.default_names.len());
        // Arguments are named by the test's author, not by a pass, so they follow the IR.
        for argument in templates[0].variables.iter().filter_map(|it| it.local) {
            names.try_assign(argument, &locals.default_names[argument]);
        }
        if !old_checks.is_empty() && !self.options.reset_variable_names {
            let body: Vec<_> = templates[1..]
                .iter()
                .filter(|it| !it.text.is_empty())
                .collect();
            let variables = templates.iter().flat_map(|it| &it.variables);
            let globals: HashSet<_> = variables.map(|it| it.global_name.as_str()).collect();
            names.reuse_old_names(old_checks, &body, locals.named(), |name| {
                !globals.contains(name)
            });
        }
        let is_free = |name: &str| self.in_scope().all(|defined| !defined.names.contains(name));
        let names = names.finish(&locals.default_names, is_free);
        templates.iter().map(|it| render(it, &names)).collect()
    }

    fn scan<'t>(&self, text: &'t str, context: Context) -> Line<'t> {
        match self.options.preserve_names {
            true => Line::scan(text, Context::Verbatim),
            false => Line::scan(text, context),
        }
    }

    fn in_scope(&self) -> impl Iterator<Item = &Defined> {
        let prefixes = self.scope.iter().rev();
        prefixes.filter_map(|prefix| self.captured.get(prefix))
    }

    /// Lines must come in order, since the first mention of a value defines its variable.
    fn template<'t>(&mut self, line: &Line<'t>, locals: &mut Locals<'t>) -> NewTemplate {
        let (mut text, mut variables) = (String::new(), Vec::new());
        for (before, value) in &line.values {
            // The text of the value that stays outside its variable.
            let (left, variable, right) = match value {
                Value::Local(local) => locals.variable(local),
                Value::Global(global) => {
                    (global.id[..1].trim_matches('!'), self.global(global), "")
                }
            };
            text.extend([&literal(before), left, PLACEHOLDER, right]);
            variables.push(variable);
        }
        text += &literal(line.tail);
        NewTemplate { text, variables }
    }

    fn global(&mut self, global: &Global) -> Variable {
        let mut variable = Variable::default();
        if let Some(name) = self.in_scope().find_map(|known| known.by_id.get(global.id)) {
            variable.global_name.clone_from(name);
            return variable;
        }
        let name = default_name(&global.id[1..], global.base_name, &self.options.name_prefix);
        let prefix = self.scope.last().cloned().unwrap_or_default();
        let defined = self.captured.entry(prefix).or_default();
        defined.by_id.insert(global.id.to_owned(), name.clone());
        defined.names.insert(name.clone());
        (variable.global_name, variable.definition) = (name, format!(":{}", global.pattern));
        variable
    }
}

/// A pattern that matches exactly this text.
pub fn literal(text: &str) -> Cow<'_, str> {
    if !text.contains("{{") && !text.contains("[[") {
        return text.into();
    }
    let escaped = text.replace("{{", r"{{\{\{}}").replace("[[", r"{{\[\[}}");
    escaped.into()
}

fn render(template: &NewTemplate, local_names: &[String]) -> String {
    let variables = template.variables.iter().map(|it| {
        let name = it.local.map_or(&it.global_name, |at| &local_names[at]);
        Cow::from(format!("[[{name}{}]]", it.definition))
    });
    let texts = template.text.split(PLACEHOLDER).map(Cow::from);
    texts.interleave(variables).collect()
}
