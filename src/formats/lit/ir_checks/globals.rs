//! The checks for what a module defines outside its functions.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::module::{Definition, Section, without_comment};
use super::options::{CheckGlobals, Options};
use super::patterns::{Captured, Patterns};
use super::run::Run;
use super::values::digits;

/// The line above and below a block of these checks.
pub const SEPARATOR: &str = ";.";

pub const BEFORE_FUNCTIONS: [Section; 2] = [Section::NumberedGlobals, Section::NamedGlobals];
pub const AFTER_FUNCTIONS: [Section; 2] = [Section::Attributes, Section::Metadata];

/// Text that changes from one machine or compiler release to the next, and what replaces it.
static VOLATILE: LazyLock<[(Regex, &str); 2]> = LazyLock::new(|| {
    let release = r#""(?:.+ )?([[:word:]]+ version )[0-9.][^" ]*(?: \([^)]+\))?"#;
    let directory = r#"(!DIFile\(filename: ".+", directory: )".+""#;
    [(release, r#""{{.*}}${1}{{.*}}"#), (directory, "${1}{{.*}}")]
        .map(|(pattern, with)| (Regex::new(pattern).expect("the pattern is valid"), with))
});

/// Check lines, each with the offset of its definition in the module.
type Block = Vec<(usize, String)>;

/// The checks for these sections, in blocks between separators.
pub fn checks(
    sections: [Section; 2],
    runs: &[Run],
    options: &Options,
    captured: &mut Captured,
) -> String {
    let mut out = String::new();
    let mut open_blocks = HashMap::<&str, Block>::new();
    for section in sections {
        let mut done = HashSet::new();
        for run in runs {
            for (prefix, scope) in run.scopes() {
                if done.contains(prefix) {
                    break;
                }
                let patterns = Patterns {
                    captured,
                    scope,
                    options,
                };
                let block = block(
                    definitions_for(runs, prefix, section),
                    section,
                    prefix,
                    patterns,
                );
                if block.is_empty() {
                    continue;
                }
                let open = open_blocks.entry(prefix).or_default();
                // Named and numbered globals are printed intermixed, so they share a block.
                if section != Section::NamedGlobals {
                    close(open, &mut out);
                }
                open.extend(block);
                done.insert(prefix);
                break;
            }
        }
    }
    for run in runs {
        let first_open = run.scopes().find(|(p, _)| open_blocks.contains_key(p));
        if let Some(block) = first_open.and_then(|(prefix, _)| open_blocks.get_mut(prefix)) {
            close(block, &mut out);
        }
    }
    if !out.is_empty() {
        out.extend([SEPARATOR, "\n"]);
    }
    out
}

fn close(block: &mut Block, out: &mut String) {
    if !block.is_empty() {
        out.extend([SEPARATOR, "\n"]);
        out.extend(block.drain(..).sorted().map(|(_, check)| check));
    }
}

/// The section's definitions, if this prefix is the one to check them.
///
/// It is when its RUN lines printed them in the same place, or when the last of those lines has no
/// later prefix to leave them to.
fn definitions_for<'r, 'a>(
    runs: &'r [Run<'a>],
    prefix: &str,
    section: Section,
) -> &'r [Definition<'a>] {
    let mut sharing = runs.iter().filter(|run| run.uses(prefix));
    let Some(last) = sharing.next_back() else {
        return &[];
    };
    let definitions = last.module.definitions(section);
    let is_last_prefix = last.prefixes.last().is_some_and(|own| own == prefix);
    if is_last_prefix || sharing.all(|run| run.module.definitions(section) == definitions) {
        definitions
    } else {
        &[]
    }
}

fn block(all: &[Definition], section: Section, prefix: &str, mut patterns: Patterns) -> Block {
    let options = patterns.options;
    let chosen = match (options.check_globals, section) {
        (CheckGlobals::All, _) => all.to_vec(),
        (CheckGlobals::Smart, Section::Metadata) => reachable(all, patterns.captured_ids()),
        _ => Vec::new(),
    };
    let wanted = chosen.iter().filter(|it| options.wants_global(it.text));
    wanted
        .map(|definition| {
            let pattern = mask_volatile(patterns.definition(without_comment(definition.text)));
            (definition.offset, format!("; {prefix}: {pattern}\n"))
        })
        .collect()
}

/// The metadata nodes that are reachable from `roots`, in their printed order.
fn reachable<'a: 'r, 'r>(
    nodes: &[Definition<'a>],
    roots: impl Iterator<Item = &'r str>,
) -> Vec<Definition<'a>> {
    let id = |node: &Definition<'a>| node_ids(node.text).next();
    let mut unvisited: HashMap<_, _> = nodes.iter().map(|node| (id(node), node)).collect();
    let mut pending: Vec<_> = roots.collect();
    let mut found = Vec::new();
    while let Some(next) = pending.pop() {
        if let Some(node) = unvisited.remove(&Some(next)) {
            pending.extend(node_ids(node.text).map(|id| -> &'r str { id }));
            found.push(*node);
        }
    }
    found.sort();
    found
}

fn node_ids(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('!').filter_map(|(at, _)| {
        let digits = digits(&text[at + 1..]);
        (digits > 0).then(|| &text[at..=at + digits])
    })
}

fn mask_volatile(pattern: String) -> String {
    // Most definitions have neither, and most tests need not compile the expressions at all.
    if !pattern.contains(" version ") && !pattern.contains("!DIFile(") {
        return pattern;
    }
    VOLATILE.iter().fold(pattern, |text, (volatile, with)| {
        volatile.replace_all(&text, *with).into_owned()
    })
}
