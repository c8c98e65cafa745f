//! The `console` examples of each page print what they show.

use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use libtest_mimic::Trial;
use regex::Regex;

use crate::needs::{LIT, Need, Need::Program, trial};
use crate::pages::{Block, blocks, pages};
use crate::support::{Project, REGRESS, Ran};

/// Programs that a page needs if its commands or its `levels.yaml` name them. When any other
/// program is missing, the page fails.
const PROGRAMS: &[&str] = &[
    "cc", "cmake", "ctest", "cvc5", "llc", "make", "mcs", "mono", "opt", "python3", "z3",
];

/// Words that call for a program without naming it.
const IMPLIED: &[(&str, &[Need])] = &[
    ("cmake", &[Program("make")]),
    ("csharp", &[Program("mcs")]),
    ("lit.cfg", LIT),
    ("lit.cfg.py", LIT),
];

pub fn trials() -> impl Iterator<Item = Trial> {
    let with_examples = pages()
        .into_iter()
        .filter(|(_, text)| text.contains("```console"));
    with_examples.map(|(page, text)| {
        let page = page.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap();
        let (name, blocks) = (format!("manual::{}", page.display()), blocks(&text));
        trial(&name, &needs_of(&blocks), move || run_examples(&blocks))
    })
}

/// Each command, with the output that is shown for it.
fn examples(block: &Block) -> Vec<(&str, &str)> {
    let text = block
        .text
        .strip_prefix("$ ")
        .filter(|_| block.language == "console");
    text.into_iter()
        .flat_map(|text| text.split("\n$ "))
        .map(|example| example.split_once('\n').unwrap_or((example, "")))
        .collect()
}

fn needs_of(blocks: &[Block]) -> Vec<Need> {
    let commands = blocks.iter().flat_map(examples).map(|(command, _)| command);
    let files = blocks
        .iter()
        .filter_map(|block| match block.title.as_deref()? {
            title if title.ends_with("levels.yaml") => Some(&*block.text),
            title => Some(title),
        });
    let words = commands
        .chain(files)
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)))
        .collect_vec();
    let named = PROGRAMS.iter().filter(|program| words.contains(program));
    let implied = IMPLIED.iter().filter(|(word, _)| words.contains(word));
    named
        .map(|program| Program(program))
        .chain(implied.flat_map(|(_, needs)| needs.iter().copied()))
        .collect()
}

fn run_examples(blocks: &[Block]) {
    let path = format!(
        "{}:{}",
        Path::new(REGRESS).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let (project, mut commands) = (Project::new(""), 0);
    for block in blocks {
        if let Some(title) = &block.title {
            project.write(title, &block.text);
        }
        assert!(
            block.language != "console" || block.text.starts_with("$ "),
            "a console block must start with `$ `:\n{}",
            block.text
        );
        for (command, shown) in examples(block) {
            let mut bash = Command::new("bash");
            bash.args(["-c", &format!("exec 2>&1; {command}")])
                .current_dir(project.path(""))
                .env("PATH", &path);
            let printed = Ran::of(&mut bash).stdout;
            assert!(
                matcher(shown).is_match(&printed),
                "`{command}` printed:\n{printed}"
            );
            commands += 1;
        }
    }
    assert!(commands > 0, "no example was recognised");
}

/// Any time stands for any other, and a line of `...` for any lines.
fn matcher(shown: &str) -> Regex {
    let time = Regex::new(r"\d+\\\.\d\ds").unwrap();
    let line = |line: &str| match line {
        "..." => r"(?s:.*)".to_owned(),
        _ => {
            time.replace_all(&regex::escape(line), r"\d+\.\d\ds")
                .into_owned()
                + "\n"
        }
    };
    Regex::new(&format!(
        "^{}$",
        shown.lines().map(line).collect::<String>()
    ))
    .unwrap()
}
