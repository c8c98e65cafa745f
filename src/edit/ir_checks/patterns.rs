//! Turns lines of IR into FileCheck patterns.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::locals::Locals;
use super::names::{self, Names, NewTemplate, PLACEHOLDER};
use super::options::Options;
use super::values::{Context, Global, Line, Value};

/// The variables for globals that each prefix's checks have defined so far.
#[derive(Default)]
pub struct Captured {
    by_prefix: HashMap<String, Defined>,
}

#[derive(Default)]
struct Defined {
    by_id: HashMap<String, String>,
    names: HashSet<String>,
}

/// Writes patterns for the last of `scope`'s prefixes, using the variables of all of them.
pub struct Patterns<'a> {
    pub captured: &'a mut Captured,
    pub scope: &'a [String],
    pub options: &'a Options,
}

/// A global's variable, and whether this mention defines it.
type Mention = (String, bool);

impl Patterns<'_> {
    /// The globals that earlier checks in scope have captured.
    pub fn captured_ids(&self) -> impl Iterator<Item = &str> {
        let ids = self.in_scope().flat_map(|defined| defined.by_id.keys());
        ids.map(String::as_str)
    }

    pub fn definition(&mut self, text: &str) -> String {
        let lines = [self.scan(text, Context::Definition)];
        let globals = self.mention_globals(&lines);
        render(&lines, &Locals::default(), &[], globals).concat()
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
        let globals = self.mention_globals(&lines);
        let locals = Locals::of(&lines, &self.options.name_prefix);

        let used_here: HashSet<_> = globals.iter().map(|(name, _)| name.as_str()).collect();
        let mut names = Names::new(locals.default_names.len());
        let mut templates = lines.iter().map(|line| template(line, &locals));
        // Arguments are named by the test's author, not by a pass, so they follow the IR.
        for argument in templates.next().iter().flat_map(|s| &s.variables).flatten() {
            names.try_assign(*argument, &locals.default_names[*argument]);
        }
        if !old_checks.is_empty() && !self.options.reset_variable_names {
            let body: Vec<_> = templates
                .filter(|template| !template.text.is_empty())
                .collect();
            let is_free = |name: &str| !used_here.contains(name);
            names.reuse_old_names(old_checks, &body, locals.named(), is_free);
        }
        let is_free = |name: &str| self.in_scope().all(|defined| !defined.names.contains(name));
        let names = names.finish(&locals.default_names, is_free);
        render(&lines, &locals, &names, globals)
    }

    fn scan<'t>(&self, text: &'t str, context: Context) -> Line<'t> {
        match self.options.preserve_names {
            true => Line::scan(text, Context::Verbatim),
            false => Line::scan(text, context),
        }
    }

    fn in_scope(&self) -> impl Iterator<Item = &Defined> {
        let prefixes = self.scope.iter().rev();
        prefixes.filter_map(|prefix| self.captured.by_prefix.get(prefix))
    }

    fn mention_globals(&mut self, lines: &[Line]) -> Vec<Mention> {
        let values = lines.iter().flat_map(|line| &line.values);
        values
            .filter_map(|(_, value)| match value {
                Value::Global(global) => Some(self.mention(global)),
                Value::Local(_) => None,
            })
            .collect()
    }

    fn mention(&mut self, global: &Global) -> Mention {
        if let Some(name) = self.in_scope().find_map(|known| known.by_id.get(global.id)) {
            return (name.clone(), false);
        }
        let name =
            names::default_name(&global.id[1..], global.base_name, &self.options.name_prefix);
        let prefix = self.scope.last().cloned().unwrap_or_default();
        let defined = self.captured.by_prefix.entry(prefix).or_default();
        defined.by_id.insert(global.id.to_owned(), name.clone());
        defined.names.insert(name.clone());
        (name, true)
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

/// The text of a value that stays outside its variable, before and after it.
fn text_around_variable<'a>(value: &Value<'a>, locals: &Locals<'a>) -> (&'a str, &'a str) {
    match value {
        Value::Global(global) if global.id.starts_with('!') => ("", ""),
        Value::Global(global) => (&global.id[..1], ""),
        Value::Local(local) => {
            let inside = locals.capture(local);
            (
                &local.text_before[inside.text_before.len()..],
                &local.text_after[inside.text_after.len()..],
            )
        }
    }
}

/// The line as a pattern, with `variable` writing what goes in each value's place.
fn to_pattern<'a>(
    line: &Line<'a>,
    locals: &Locals<'a>,
    mut variable: impl FnMut(&Value<'a>, &mut String),
) -> String {
    let mut text = String::new();
    for (before, value) in &line.values {
        let (left, right) = text_around_variable(value, locals);
        text.extend([&literal(before), left]);
        variable(value, &mut text);
        text.push_str(right);
    }
    text + &literal(line.tail)
}

fn template<'a>(line: &Line<'a>, locals: &Locals<'a>) -> NewTemplate {
    let mut variables = Vec::new();
    let text = to_pattern(line, locals, |value, text| {
        text.push(PLACEHOLDER);
        variables.push(match value {
            Value::Local(local) => Some(locals.capture(local).variable),
            Value::Global(_) => None,
        });
    });
    NewTemplate { text, variables }
}

fn render<'a>(
    lines: &[Line<'a>],
    locals: &Locals<'a>,
    names: &[String],
    globals: Vec<Mention>,
) -> Vec<String> {
    let mut globals = globals.into_iter();
    let mut position = 0;
    let mut variable = |value: &Value<'a>, text: &mut String| {
        text.push_str("[[");
        match value {
            Value::Local(local) => {
                let capture = locals.capture(local);
                text.push_str(&names[capture.variable]);
                if capture.starts_at(position) {
                    text.extend([":", capture.text_before, ".*", capture.text_after]);
                }
            }
            Value::Global(global) => {
                let (name, defines) = globals.next().unwrap_or_default();
                text.push_str(&name);
                if defines {
                    text.extend([":", global.pattern]);
                }
            }
        }
        text.push_str("]]");
        position += 1;
    };
    let patterns = lines
        .iter()
        .map(|line| to_pattern(line, locals, &mut variable));
    patterns.collect()
}
