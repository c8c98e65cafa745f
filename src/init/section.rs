//! One suite's part of `levels.yaml`, with comments.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::suites::{Group, commonest};
use super::survey::{Tree, parent};
use super::{Draft, Hints, programs};
use crate::config::Format;
use crate::paths::{name_of, relative};
use crate::shell::quote;
use crate::text::counted;

/// The usual names of a folder of inputs that must be rejected.
const REJECTED: [&str; 7] = [
    "bad", "errors", "fail", "invalid", "negative", "reject", "rejected",
];

pub fn add(draft: &mut Draft, tree: &Tree, group: &Group, hints: &Hints) {
    let format = group.format.name();
    let preset = group.sign.map(|sign| sign.preset.as_str());
    let wish = preset.unwrap_or(group.extensions[0]);
    let numbered = (2..).map(|number| format!("{wish}-{number}"));
    let mut names = [wish.to_owned()].into_iter().chain(numbered);
    let name = names
        .find(|name| !draft.names.contains(name))
        .unwrap_or_default();
    _ = writeln!(draft.suites, "  {}:", scalar(&name));
    match preset {
        Some(preset) => draft.key("preset", preset, ""),
        None => draft.key("format", format, ""),
    }
    let mut found = format!(
        "{} in the {format} format",
        counted(group.tests.len(), "file")
    );
    if !group.root.as_os_str().is_empty() {
        draft.key("root", &scalar(&name_of(&group.root)), "");
        found += &format!(" under {}", name_of(&group.root));
    }
    if let Some(list) = &group.list {
        draft.key("list", list, "it enables the tests, and gives their levels");
        found += &format!(", listed in {list}");
    }
    draft.found.push(found);
    draft.files(tree, group);

    // One program cannot serve several suites.
    let given = hints
        .choices
        .binary
        .as_ref()
        .filter(|_| draft.names.is_empty());
    let given = given.map(|binary| programs::word(tree, binary));
    draft.names.push(name);
    match group.format {
        Format::Directives => draft.directives(tree, group, given),
        Format::Lit => draft.lit(tree, hints),
        Format::Expects => draft.expects(group, given),
        Format::Golden => draft.golden(tree, group, given, hints.run),
    }
}

/// As YAML, on one line.
fn scalar(text: &str) -> String {
    let yaml = serde_yaml::to_string(text).unwrap_or_default();
    yaml.lines()
        .exactly_one()
        .map_or_else(|_| quoted(text), str::to_owned)
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn sequence(items: impl IntoIterator<Item = String>) -> String {
    format!(
        "[{}]",
        items.into_iter().map(|item| quoted(&item)).join(", ")
    )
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

impl Draft {
    fn key(&mut self, name: &str, value: &str, comment: &str) {
        let gap = if comment.is_empty() { "" } else { "  # " };
        _ = writeln!(self.suites, "    {name}: {value}{gap}{comment}");
    }

    /// A key that the user must fill in, unless its value is known.
    fn needed(&mut self, name: &str, known: Option<String>, placeholder: &str, comment: &str) {
        self.to_do
            .extend(known.is_none().then(|| format!("`{name}`")));
        self.key(
            name,
            &scalar(known.as_deref().unwrap_or(placeholder)),
            comment,
        );
    }

    fn files(&mut self, tree: &Tree, group: &Group) {
        if group.list.is_none() || group.sign.is_none() {
            let globs = group
                .extensions
                .iter()
                .map(|extension| format!("**/*.{extension}"));
            self.key("include", &sequence(globs), "");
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
            let globs = sequence(group.excluded.iter().map(glob));
            self.key(
                "exclude",
                &globs,
                "these show no sign of being tests of this suite",
            );
        }
    }

    fn directives(&mut self, tree: &Tree, group: &Group, given: Option<String>) {
        // A script's extension often names its interpreter.
        let interpreter = [group.extensions[0].to_owned()];
        let names = group.sign.map_or(&interpreter[..], |sign| &sign.binaries);
        let binary = given
            .or_else(|| programs::named(tree, names))
            .or_else(|| programs::only(tree));
        self.needed(
            "binary",
            binary,
            "path/to/program",
            "a name on PATH, or a path from this file",
        );
    }

    fn lit(&mut self, tree: &Tree, hints: &Hints) {
        let given = hints
            .choices
            .binary
            .as_deref()
            .filter(|binary| binary.is_absolute());
        let given = given.map(|binary| relative(tree.folder, parent(binary)));
        let folders = given
            .into_iter()
            .chain(programs::folders(tree))
            .unique()
            .collect_vec();
        let comment = "where the programs of the RUN lines are";
        match folders.is_empty() {
            true => self.key("# path", "[build/bin]", comment),
            false => self.key(
                "path",
                &sequence(folders.iter().map(|it| name_of(it))),
                comment,
            ),
        }
        self.key(
            "# features",
            "[asserts]",
            "for REQUIRES, UNSUPPORTED and XFAIL",
        );
        self.key("# substitutions", "{ \"%cc\": clang -cc1 }", "");
    }

    fn expects(&mut self, group: &Group, given: Option<String>) {
        if group.sign.is_none() {
            let command =
                |compiler: &str| format!("{} %{{name}} -o %t.exe", quote(Path::new(compiler)));
            self.needed(
                "compile",
                given.as_deref().map(command),
                &command("path/to/compiler"),
                "",
            );
            self.key("artifact", "\"%t.exe\"", "an error test must not make it");
            self.key("run", "\"%t.exe\"", "");
        } else if let Some(binary) = given {
            self.key("binary", &scalar(&binary), "");
        }
        self.key(
            "# exit",
            "100",
            "what a test's program returns when all is well, if not 0",
        );
    }

    fn golden(&mut self, tree: &Tree, group: &Group, given: Option<String>, run: Option<&str>) {
        let program = given.or_else(|| programs::only(tree));
        let guessed = program.map(|program| format!("{} %s", quote(Path::new(&program))));
        let run = run.map(str::to_owned).or(guessed);
        self.needed(
            "run",
            run,
            "path/to/program %s",
            "%s is the test; it must exit 0",
        );
        let golden = commonest(group.tests.iter().filter_map(|test| tree.golden_of(test)));
        let golden = quoted(golden.as_deref().unwrap_or("%s.expected"));
        self.key(
            "golden",
            &golden,
            "the expected output, for tests that have this file",
        );

        let (globs, comment) = (rejected(group), "inputs that must be rejected");
        let overrides = |globs| format!("[{{ match: {}, exit: nonzero }}]", sequence(globs));
        if globs.is_empty() {
            self.key(
                "# overrides",
                &overrides(vec!["bad/**".to_owned()]),
                comment,
            );
        } else {
            self.found.push(format!(
                "by their names, {} are taken for {comment}",
                globs.join(" and ")
            ));
            self.key("overrides", &overrides(globs), comment);
        }
    }
}
