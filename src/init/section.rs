//! One suite's part of `levels.yaml`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::marks::Marks;
use super::new_config::{Hints, NewConfig};
use super::suites::Group;
use super::survey::Tree;
use super::{programs, proof};
use crate::formats::{Convention, Draft, Format, Guesses, Preset, StarterKey, Value};
use crate::paths::{name_of, parent, relative};
use crate::run::Scheduler;
use crate::text::{counted, yaml_list};

/// The usual names of a folder of inputs that must be rejected.
const REJECTED: [&str; 7] = [
    "bad", "errors", "fail", "invalid", "negative", "reject", "rejected",
];

pub fn add(
    new: &mut NewConfig,
    marks: &Marks,
    group: &Group,
    hints: &Hints,
    scheduler: &mut Scheduler,
) -> Result<()> {
    let (tree, convention) = (marks.tree, marks.convention(group));
    let guesses = guesses(tree, group, &convention, hints);
    let by_sign = group.sign.and_then(|sign| {
        marks
            .presets
            .iter()
            .find(|preset| preset.name == sign.preset)
    });
    let known = by_sign.or(convention.preset.map(|(preset, _)| preset));
    // A preset for a layout has little to offer besides its command.
    let has_layout = |preset: &&Preset| {
        known.is_none()
            && hints.commands.is_empty()
            && group.format == Format::PLAIN
            && preset.has_layout_of(&group.tests, &tree.goldens)
    };
    let presets = marks
        .presets
        .iter()
        .filter(has_layout)
        .map(Some)
        .chain([known]);
    let commands = hints
        .commands
        .iter()
        .map(|command| Some(command.as_str()))
        .pad_using(1, |_| None);
    let candidates = presets
        .cartesian_product(commands)
        .map(|(preset, given_command)| {
            // One program cannot serve several suites, unless a preset knows how.
            let is_served =
                new.names.is_empty() || preset.is_some_and(|preset| has_layout(&preset));
            let binary = hints.options.binary.as_deref().filter(|_| is_served);
            let interpreter = group
                .extensions
                .iter()
                .take(1)
                .map(|it| (*it).to_owned())
                .collect_vec();
            let of_preset = preset.map(|preset| {
                preset
                    .keys
                    .common
                    .binary
                    .iter()
                    .map(|it| name_of(it))
                    .collect_vec()
            });
            // A script's extension often names its interpreter.
            let names = group
                .sign
                .map(|sign| sign.binaries.clone())
                .or(of_preset)
                .unwrap_or(interpreter);
            let guesses = Guesses {
                preset,
                given_program: binary.map(|binary| programs::word(tree, binary)),
                given_command,
                named_program: programs::named(tree, &names),
                ..guesses.clone()
            };
            let keys = [
                files(tree, group, preset),
                group.format.starter_keys(&guesses),
            ]
            .concat();
            (guesses, Draft(keys))
        });
    let draft = proof::best(tree, group.format, &candidates.collect_vec(), scheduler)?;

    let wish = draft
        .text("preset")
        .unwrap_or_else(|| group.extensions.first().unwrap_or(&"tests").to_string());
    let numbered = (2..).map(|number| format!("{wish}-{number}"));
    let name = [wish.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| !new.names.contains(name))
        .unwrap_or_default();
    new.found.push(format!("{name}: {}", summary(group)));
    new.suites += &draft.yaml(&name);
    new.names.push(name);
    for StarterKey {
        name, value, note, ..
    } in draft.0
    {
        new.found.extend(note.map(|note| format!("  {note}")));
        match value {
            Value::Unsure(question) => bail!(question),
            Value::Placeholder(_) => new.to_do.push(format!("`{name}`")),
            _ => {}
        }
    }
    Ok(())
}

fn guesses<'a>(
    tree: &'a Tree,
    group: &'a Group,
    convention: &'a Convention,
    hints: &Hints<'a>,
) -> Guesses<'a> {
    let binary = hints
        .options
        .binary
        .as_deref()
        .filter(|binary| binary.is_absolute());
    let given_folder = binary.map(|binary| relative(tree.folder, parent(binary)));
    let folders = given_folder
        .into_iter()
        .chain(programs::folders(tree))
        .unique();
    Guesses {
        folder: tree.folder,
        root: &group.root,
        tests: &group.tests,
        preset: None,
        search: &tree.goldens,
        convention,
        given_program: None,
        given_command: None,
        given_golden: hints.golden,
        named_program: None,
        only_program: programs::only(tree),
        program_folders: folders.map(|folder| name_of(&folder)).collect(),
        rejected: rejected(group),
    }
}

fn summary(group: &Group) -> String {
    let format = group.format.traits().name;
    if group.tests.is_empty() {
        return format!(
            "nothing here looks like a test, so this is an empty suite in the {format} format"
        );
    }
    let mut text = format!(
        "{} in the {format} format",
        counted(group.tests.len(), "file")
    );
    if group.root != Path::new("") {
        text += &format!(" under {}", name_of(&group.root));
    }
    text.extend(group.list.iter().map(|list| format!(", listed in {list}")));
    text
}

/// The keys that say which files are the tests.
fn files(tree: &Tree, group: &Group, preset: Option<&Preset>) -> Vec<StarterKey> {
    let mut keys = vec![match preset {
        Some(preset) => Value::text(preset.name).named("preset", ""),
        None => Value::text(group.format.traits().name).named("format", ""),
    }];
    if group.root != Path::new("") {
        keys.push(Value::text(&name_of(&group.root)).named("root", ""));
    }
    keys.extend(group.list.iter().map(|list| {
        Value::text(list).named("list", "it enables the tests, and gives their levels")
    }));
    if group.list.is_none() || preset.is_none() {
        let globs = group
            .extensions
            .iter()
            .map(|extension| format!("**/*.{}", globset::escape(extension)));
        let globs = globs
            .pad_using(1, |_| format!("{}/**", tree.folder_for_tests()))
            .collect_vec();
        keys.push(Value::Known(yaml_list(&globs)).named("include", ""));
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
        let of_preset = preset
            .iter()
            .flat_map(|preset| &preset.keys.common.exclude)
            .flat_map(|globs| globs.iter());
        let globs = yaml_list(
            &group
                .excluded
                .iter()
                .map(glob)
                .chain(of_preset.map(ToString::to_string))
                .collect_vec(),
        );
        keys.push(
            Value::Known(globs).named("exclude", "these show no sign of being tests of this suite"),
        );
    }
    keys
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
