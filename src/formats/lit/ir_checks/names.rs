//! Chooses the names of a function's FileCheck variables.
//!
//! A variable keeps the name that it had in the old checks wherever an old line matches a new one, so
//! that one new instruction does not renumber every `TMP` after it.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Names chosen in one round help to tell similar lines apart in the next. Few need more than two.
const ROUNDS: usize = 4;

/// Stands for a variable in a [`Template`].
pub const PLACEHOLDER: &str = "\0";

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[\[[A-Za-z_][A-Za-z0-9_]*(?::.*?)?\]\]").expect("the pattern is valid")
});

/// A check with its variables taken out.
pub struct Template<V> {
    pub text: String,
    pub variables: Vec<V>,
}

pub type NewTemplate = Template<Variable>;

/// A variable in a new check: a local one, by index, or else a global one, by name.
#[derive(Default)]
pub struct Variable {
    pub local: Option<usize>,
    pub global_name: String,
    /// `:` and a regular expression, at the first mention.
    pub definition: String,
}

/// The variable name that an IR name suggests. A number goes after `base_name`.
pub fn default_name(name: &str, base_name: &str, clash_prefix: &str) -> String {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let upper = name.to_ascii_uppercase();
    let prefix = match upper.strip_prefix(base_name) {
        Some(number) if is_number(number) => clash_prefix,
        _ if upper.starts_with(|c: char| c.is_ascii_digit()) => base_name,
        _ => "",
    };
    (prefix.to_ascii_uppercase() + &upper).replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

#[derive(Clone)]
pub struct Names {
    chosen: Vec<Option<String>>,
    taken: HashSet<String>,
}

impl Names {
    pub fn new(count: usize) -> Self {
        Self {
            chosen: vec![None; count],
            taken: HashSet::new(),
        }
    }

    /// Gives the variable this name, unless it has one or the name is in use.
    pub fn try_assign(&mut self, variable: usize, name: &str) -> bool {
        let accepted = self.chosen[variable].is_none() && self.taken.insert(name.to_owned());
        if accepted {
            self.chosen[variable] = Some(name.to_owned());
        }
        accepted
    }

    /// Reuses the names of the old checks that have a counterpart among the new.
    ///
    /// `from_ir` are the names that the IR itself has for some variables. If the checks changed
    /// and had these names already, they stay with their values rather than with their places, or
    /// swapped operands would swap names.
    pub fn reuse_old_names<'n>(
        &mut self,
        old: &[String],
        new: &[&NewTemplate],
        from_ir: impl Iterator<Item = (usize, &'n str)>,
        is_free: impl Fn(&str) -> bool,
    ) {
        let old: Vec<_> = old.iter().map(|check| parse_template(check)).collect();
        let mut trial = self.clone();
        let is_unchanged = |(old, new): (&Template<&str>, &&NewTemplate)| {
            old.text == new.text.trim()
                && trial.reuse_line_names(&old.variables, &new.variables, &is_free)
        };
        if old.len() == new.len() && std::iter::zip(&old, new).all(is_unchanged) {
            *self = trial;
            return;
        }
        let old_names: HashSet<_> = old
            .iter()
            .flat_map(|template| &template.variables)
            .collect();
        for (variable, name) in from_ir {
            if old_names.contains(&name) && is_free(name) {
                self.try_assign(variable, name);
            }
        }
        for _ in 0..ROUNDS {
            let chosen_before = self.taken.len();
            if chosen_before == self.chosen.len() {
                break;
            }
            for (old_at, new_at) in self.matching_lines(&old, new) {
                self.reuse_line_names(&old[old_at].variables, &new[new_at].variables, &is_free);
            }
            if chosen_before == self.taken.len() {
                break;
            }
        }
    }

    /// Every variable's name. One that has none yet gets its default, or a numbered variant.
    pub fn finish(
        mut self,
        default_names: &[String],
        is_free: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        for (variable, name) in default_names.iter().enumerate() {
            if is_free(name) {
                self.try_assign(variable, name);
            }
        }
        let mut next_numbers = HashMap::<&str, u64>::new();
        for (variable, name) in default_names.iter().enumerate() {
            while self.chosen[variable].is_none() {
                let base = name.trim_end_matches(|c: char| c.is_ascii_digit());
                let own_number = name[base.len()..].parse::<u32>().unwrap_or(1);
                let number = next_numbers.entry(base).or_default();
                *number = (*number + 1).max(own_number.into());
                let variant = format!("{base}{number}");
                if is_free(&variant) {
                    self.try_assign(variable, &variant);
                }
            }
        }
        self.chosen.into_iter().flatten().collect()
    }

    /// Pairs of old and new checks that are equal, apart from names not yet chosen.
    fn matching_lines(&self, old: &[Template<&str>], new: &[&NewTemplate]) -> Vec<(usize, usize)> {
        let mut ids = HashMap::new();
        let mut id_of = |key| {
            let unused = ids.len();
            *ids.entry(key).or_insert(unused)
        };
        let old_name = |name: &&str| self.taken.get(*name);
        let new_name = |variable: &Variable| self.chosen[variable.local?].as_ref();
        let old_ids = old.iter().map(|s| id_of(s.key(old_name))).collect_vec();
        let new_ids = new.iter().map(|s| id_of(s.key(new_name))).collect_vec();
        capture_diff_slices(Algorithm::Myers, &old_ids, &new_ids)
            .iter()
            .filter(|change| change.tag() == DiffTag::Equal)
            .flat_map(|change| change.old_range().zip(change.new_range()))
            .collect()
    }

    /// Reuses all of one line's names or none: a conflict means that the lines do not correspond.
    fn reuse_line_names(
        &mut self,
        old: &[&str],
        new: &[Variable],
        is_free: impl Fn(&str) -> bool,
    ) -> bool {
        let pairs: Vec<_> = std::iter::zip(new, old)
            .filter_map(|(variable, &name)| Some((variable.local?, name)))
            .unique()
            .collect();
        let fits = |&(variable, name): &(usize, &str)| match &self.chosen[variable] {
            Some(chosen) => chosen == name,
            None => !self.taken.contains(name) && is_free(name),
        };
        let is_consistent = pairs.iter().all(fits)
            && pairs.iter().map(|(variable, _)| variable).all_unique()
            && pairs.iter().map(|(_, name)| name).all_unique();
        if is_consistent {
            for (variable, name) in pairs {
                self.try_assign(variable, name);
            }
        }
        is_consistent
    }
}

impl<V> Template<V> {
    fn key<N>(&self, name: impl Fn(&V) -> N) -> (&str, Vec<N>) {
        (self.text.trim(), self.variables.iter().map(name).collect())
    }
}

fn parse_template(check: &str) -> Template<&str> {
    let text = VARIABLE.replace_all(check, PLACEHOLDER).into_owned();
    let blocks = VARIABLE.find_iter(check).map(|found| &found.as_str()[2..]);
    let variables = blocks
        .filter_map(|it| it.split([':', ']']).next())
        .collect();
    Template { text, variables }
}
