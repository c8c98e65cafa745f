//! `regress init`: a first `levels.yaml` for the tests that a folder already has.

mod survey;

use std::fmt::Write;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::config::{self, Choices, Format, LIT_FILES, Sign, lit};
use crate::lists;
use crate::paths::{name_of, relative, shortened};
use crate::text::counted;
use survey::Group;

/// The names under which a list is looked for.
const LIST_NAMES: [&str; 2] = ["CMakeLists.txt", "Makefile.tests"];

pub struct Hints<'a> {
    pub run: Option<&'a str>,
    pub choices: &'a Choices,
}

#[derive(Default)]
pub struct Draft {
    pub yaml: String,
    /// What was recognised, one line each.
    pub found: Vec<String>,
    /// What the user must fill in before the first run.
    pub to_do: Vec<String>,
}

pub fn draft(folder: &Path, hints: &Hints) -> Result<Draft> {
    if LIT_FILES.iter().any(|name| folder.join(name).exists()) {
        return from_lit(folder, hints.choices);
    }
    let groups = survey::groups(folder);
    let mut draft = Draft {
        yaml: "# `regress config` shows every setting, those of the presets too.\nsuites:\n"
            .to_owned(),
        ..Draft::default()
    };
    let signs = config::signs()?;
    for format in [Format::Directives, Format::Lit, Format::Expects] {
        let own = groups
            .iter()
            .filter(|group| group.format == Some(format))
            .collect_vec();
        if !own.is_empty() {
            draft.add_suite(folder, format, &own, &signs, hints);
        }
    }
    let plain = || {
        groups
            .iter()
            .filter(|group| group.format.is_none() && group.could_be_inputs())
    };
    // The sources of the compiler itself may outnumber its tests.
    let in_test_folder = |group: &&Group| {
        group
            .files
            .iter()
            .any(|file| name_of(file).contains("test"))
    };
    let is_wanted = draft.found.is_empty() || hints.run.is_some();
    let inputs = plain().find(|group| group.golden.is_some()).or_else(|| {
        plain()
            .find(in_test_folder)
            .or(plain().next())
            .filter(|_| is_wanted)
    });
    if let Some(group) = inputs {
        draft.add_suite(folder, Format::Golden, &[group], &signs, hints);
    }
    if draft.found.is_empty() {
        bail!(
            "this folder holds nothing that looks like a test; run `regress init` where the tests are"
        );
    }
    Ok(draft)
}

/// As a YAML scalar.
fn scalar(text: &str) -> String {
    serde_yaml::to_string(text)
        .unwrap_or_default()
        .trim_end()
        .to_owned()
}

impl Draft {
    fn key(&mut self, name: &str, value: &str, comment: &str) {
        let comment = if comment.is_empty() {
            String::new()
        } else {
            format!("  # {comment}")
        };
        _ = writeln!(self.yaml, "    {name}: {value}{comment}");
    }

    fn add_suite(
        &mut self,
        folder: &Path,
        format: Format,
        groups: &[&Group],
        signs: &[Sign],
        hints: &Hints,
    ) {
        let files = groups.iter().flat_map(|group| &group.files).collect_vec();
        let sign = signs.iter().find(|sign| {
            sign.format == format && files.iter().any(|file| sign.files.is_match(file))
        });
        let format_name = format!("{format:?}").to_lowercase();
        let name = sign.map_or(&format_name, |sign| &sign.preset);
        _ = writeln!(self.yaml, "  {name}:");
        match sign {
            Some(sign) => self.key("preset", &sign.preset, ""),
            None => self.key("format", &format_name, ""),
        }

        let names = LIST_NAMES.map(str::to_owned);
        let common = files[0]
            .ancestors()
            .skip(1)
            .find(|above| files.iter().all(|file| file.starts_with(above)))
            .unwrap_or(Path::new(""));
        let listed = common
            .ancestors()
            .find_map(|above| Some((above, lists::find(&folder.join(above), &names)?)));
        let above_levels = common
            .ancestors()
            .filter(|above| {
                above
                    .file_name()
                    .and_then(crate::discover::level_of_folder)
                    .is_some()
            })
            .last();
        let root = listed.as_ref().map_or(
            above_levels.and_then(Path::parent).unwrap_or(common),
            |(root, _)| root,
        );
        if root != Path::new("") {
            self.key("root", &scalar(&name_of(root)), "");
        }
        let mut found = format!(
            "{} in the {format_name} format",
            counted(files.len(), "file")
        );
        match &listed {
            Some((_, list)) => {
                self.key(
                    "list",
                    &list.source.name,
                    "it enables the tests, and gives their levels",
                );
                _ = write!(found, ", listed in {}", list.source.name);
            }
            None => self.key(
                "include",
                &format!(
                    "[{}]",
                    groups
                        .iter()
                        .map(|group| format!("\"**/*.{}\"", group.extension))
                        .join(", ")
                ),
                "",
            ),
        }
        self.found.push(found);
        self.add_commands(folder, format, sign, groups[0], hints);
    }

    fn add_commands(
        &mut self,
        folder: &Path,
        format: Format,
        sign: Option<&Sign>,
        group: &Group,
        hints: &Hints,
    ) {
        let given = hints
            .choices
            .binary
            .as_ref()
            .map(|binary| program_word(folder, binary));
        let mut guess = |key: &str, known: Option<String>, placeholder: &str, comment: &str| {
            if known.is_none() {
                self.to_do.push(format!("`{key}`"));
            }
            self.key(
                key,
                &scalar(&known.unwrap_or_else(|| placeholder.to_owned())),
                comment,
            );
        };
        match format {
            Format::Directives => {
                let installed = sign.and_then(|sign| {
                    sign.binaries
                        .iter()
                        .find(|name| which::which(name).is_ok())
                        .cloned()
                });
                let by_extension = (sign.is_none() && which::which(&group.extension).is_ok())
                    .then(|| group.extension.clone());
                let binary = given
                    .or(installed)
                    .or(by_extension)
                    .or_else(|| only_executable(folder));
                guess(
                    "binary",
                    binary,
                    "path/to/program",
                    "a name on PATH, or a path from this file",
                );
            }
            Format::Expects if sign.is_none() => {
                guess(
                    "compile",
                    given.map(|binary| format!("{binary} %{{name}} -o %t.exe")),
                    "path/to/compiler %{name} -o %t.exe",
                    "",
                );
                self.key("artifact", "\"%t.exe\"", "an error test must not make it");
                self.key("run", "\"%t.exe\"", "");
            }
            Format::Golden => {
                let run = hints
                    .run
                    .map(str::to_owned)
                    .or_else(|| Some(format!("{} %s", given.or_else(|| only_executable(folder))?)));
                guess(
                    "run",
                    run,
                    "path/to/program %s",
                    "%s is the test; it must exit 0",
                );
                let golden = group.golden.as_deref().unwrap_or("%s.expected");
                self.key(
                    "golden",
                    &format!("\"{golden}\""),
                    "the expected output, for tests that have this file",
                );
                let example = format!(
                    "{{ match: \"**/1???.{}\", exit: nonzero }}",
                    group.extension
                );
                _ = writeln!(
                    self.yaml,
                    "    # For inputs that must be rejected:\n    # overrides:\n    #   - {example}"
                );
            }
            Format::Lit | Format::Expects => {
                given
                    .into_iter()
                    .for_each(|binary| self.key("binary", &scalar(&binary), ""));
                if format == Format::Lit {
                    _ = writeln!(
                        self.yaml,
                        "    # path: [build/bin]  # where the programs of the RUN lines are"
                    );
                }
            }
        }
    }
}

fn program_word(folder: &Path, program: &Path) -> String {
    let short = shortened(folder, program);
    if program.is_absolute() && short.is_relative() {
        format!("./{}", name_of(&short))
    } else {
        name_of(&short)
    }
}

fn only_executable(folder: &Path) -> Option<String> {
    let is_executable = |path: &PathBuf| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o100 != 0)
    };
    let files = fs::read_dir(folder)
        .ok()?
        .flatten()
        .map(|entry| entry.path());
    let program = files
        .filter(|path| is_executable(path) && path.extension().is_none())
        .exactly_one()
        .ok()?;
    Some(program_word(folder, &program))
}

fn from_lit(folder: &Path, choices: &Choices) -> Result<Draft> {
    let mut document = lit::ask(&[folder.to_owned()], choices)?.document;
    let from_here = |path: &mut String| *path = name_of(&relative(folder, Path::new(path)));
    document
        .suites
        .values_mut()
        .filter_map(|suite| suite.root.as_mut())
        .for_each(from_here);
    document
        .hand_to_lit
        .iter_mut()
        .flatten()
        .for_each(from_here);
    let heading = "# Written by `regress init` from the lit configuration, which is no longer read.\n\
                   # The features, substitutions and paths are those of this build.\n";
    let mut found = vec![
        format!(
            "a lit configuration with {}",
            counted(document.suites.len(), "suite")
        ),
        "its features are those of this build; after a change to the build, write the file anew"
            .to_owned(),
    ];
    found.extend(
        document.hand_to_lit.iter().flatten().map(|handed| {
            format!("{handed} has a format that only lit runs, and still needs Python")
        }),
    );
    Ok(Draft {
        yaml: heading.to_owned() + &serde_yaml::to_string(&document)?,
        found,
        to_do: Vec::new(),
    })
}
