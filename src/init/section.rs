//! One suite's part of `levels.yaml`, with comments.

use std::fmt::Write;
use std::path::PathBuf;

use itertools::Itertools;

use super::new_config::NewConfig;
use super::suites::{Group, commonest};
use super::survey::Tree;
use super::{Hints, programs};
use crate::formats::{Guesses, StarterKey, Value};
use crate::paths::{name_of, parent, relative};
use crate::text::{counted, yaml_list, yaml_text};

/// The usual names of a folder of inputs that must be rejected.
const REJECTED: [&str; 7] = [
    "bad", "errors", "fail", "invalid", "negative", "reject", "rejected",
];

pub fn add(new: &mut NewConfig, tree: &Tree, group: &Group, hints: &Hints) {
    let format = group.format.traits().name;
    let preset = group.sign.map(|sign| sign.preset.as_str());
    let wish = preset.unwrap_or(group.extensions[0]);
    let numbered = (2..).map(|number| format!("{wish}-{number}"));
    let mut names = [wish.to_owned()].into_iter().chain(numbered);
    let name = names
        .find(|name| !new.names.contains(name))
        .unwrap_or_default();
    _ = writeln!(new.suites, "  {}:", yaml_text(&name));
    match preset {
        Some(preset) => new.key("preset", preset, ""),
        None => new.key("format", format, ""),
    }
    let mut found = format!(
        "{} in the {format} format",
        counted(group.tests.len(), "file")
    );
    if !group.root.as_os_str().is_empty() {
        new.key("root", &yaml_text(&name_of(&group.root)), "");
        found += &format!(" under {}", name_of(&group.root));
    }
    if let Some(list) = &group.list {
        new.key("list", list, "it enables the tests, and gives their levels");
        found += &format!(", listed in {list}");
    }
    new.found.push(found);
    new.files(tree, group);

    // One program cannot serve several suites.
    let given = hints
        .options
        .binary
        .as_ref()
        .filter(|_| new.names.is_empty());
    let given = given.map(|binary| programs::word(tree, binary));
    new.names.push(name);
    // A script's extension often names its interpreter.
    let interpreter = [group.extensions[0].to_owned()];
    let given_folder = hints
        .options
        .binary
        .as_deref()
        .filter(|binary| binary.is_absolute())
        .map(|binary| relative(tree.folder, parent(binary)));
    let folders = given_folder
        .into_iter()
        .chain(programs::folders(tree))
        .unique();
    let guesses = Guesses {
        has_preset: preset.is_some(),
        given_program: given,
        given_command: hints.run,
        named_program: programs::named(
            tree,
            group.sign.map_or(&interpreter[..], |sign| &sign.binaries),
        ),
        only_program: programs::only(tree),
        program_folders: folders.map(|folder| name_of(&folder)).collect(),
        golden: commonest(
            group
                .tests
                .iter()
                .filter_map(|test| tree.goldens.template_for(test)),
        ),
        rejected: rejected(group),
    };
    for StarterKey {
        name,
        value,
        comment,
        note,
    } in group.format.starter_keys(&guesses)
    {
        new.found.extend(note);
        match value {
            Value::Known(value) => new.key(name, &value, comment),
            Value::Example(value) => new.key(&format!("# {name}"), value, comment),
            Value::Placeholder(value) => {
                new.to_do.push(format!("`{name}`"));
                new.key(name, &value, comment);
            }
        }
    }
}

/// Globs for the inputs that their names mark as ones to reject.
fn rejected(group: &Group) -> Vec<String> {
    let paths = || group.tests.iter().map(|test| relative(&group.root, test));
    let has_folder = |name: &&&str| paths().any(|it| parent(&it).iter().any(|part| part == **name));
    let mut globs = REJECTED
        .iter()
        .filter(has_folder)
        .map(|name| format!("**/{name}/**"))
        .collect_vec();
    let stems = group
        .tests
        .iter()
        .map(|test| test.file_stem()?.to_str().filter(|it| it.len() == 4));
    let numbers: Option<Vec<u32>> = stems.map(|stem| stem?.parse().ok()).collect();
    let numbers = numbers.unwrap_or_default();
    // After a gap, 1000 opens a range of its own.
    if numbers.contains(&1000) && !numbers.contains(&999) && numbers.iter().any(|&it| it < 1000) {
        globs.push("**/1???.*".to_owned());
    }
    globs
}

impl NewConfig {
    fn key(&mut self, name: &str, value: &str, comment: &str) {
        let gap = if comment.is_empty() { "" } else { "  # " };
        _ = writeln!(self.suites, "    {name}: {value}{gap}{comment}");
    }

    fn files(&mut self, tree: &Tree, group: &Group) {
        if group.list.is_none() || group.sign.is_none() {
            let globs = group
                .extensions
                .iter()
                .map(|extension| format!("**/*.{extension}"));
            self.key("include", &yaml_list(&globs.collect_vec()), "");
        }
        let glob = |path: &PathBuf| {
            let below = if tree.folder.join(path).is_dir() {
                "/**"
            } else {
                ""
            };
            globset::escape(&name_of(&relative(&group.root, path))) + below
        };
        if !group.excluded.is_empty() {
            let globs = yaml_list(&group.excluded.iter().map(glob).collect_vec());
            self.key(
                "exclude",
                &globs,
                "these show no sign of being tests of this suite",
            );
        }
    }
}
