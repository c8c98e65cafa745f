//! The examples in the README and in docs/ do what they show.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;

use crate::support::{Project, REGRESS, Ran, installed};

struct Block {
    language: String,
    title: Option<String>,
    text: String,
}

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    docs.chain([root.join("README.md")])
        .map(|page| (page.clone(), fs::read_to_string(page).unwrap()))
        .collect()
}

fn blocks(page: &str) -> Vec<Block> {
    let fence = Regex::new(r#"(?ms)^```(\w*)(?: title="(.*?)")?\n(.*?)^```$"#).unwrap();
    let block = |found: regex::Captures| Block {
        language: found[1].into(),
        title: found.get(2).map(|title| title.as_str().into()),
        text: found[3].into(),
    };
    fence.captures_iter(page).map(block).collect()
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

#[test]
fn console_examples_print_what_the_manual_shows() {
    if !["cvc5", "mcs", "cc", "make", "cmake", "llvm-config-19"]
        .into_iter()
        .all(installed)
    {
        return;
    }
    let path = format!(
        "{}:{}",
        Path::new(REGRESS).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut commands = 0;
    for (page, text) in pages() {
        let project = Project::new("");
        for block in blocks(&text) {
            if let Some(title) = &block.title {
                project.write(title, &block.text);
            }
            for example in format!("\n{}", block.text)
                .split("\n$ ")
                .skip(1)
                .filter(|_| block.language == "console")
            {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let mut bash = Command::new("bash");
                bash.args(["-c", &format!("exec 2>&1; {command}")])
                    .current_dir(project.path(""))
                    .env("PATH", &path);
                let printed = Ran::of(&mut bash).stdout;
                assert!(
                    matcher(shown).is_match(&printed),
                    "{}: `{command}` printed:\n{printed}",
                    page.display()
                );
                commands += 1;
            }
        }
    }
    assert!(commands >= 10);
}

#[test]
fn other_examples_use_options_and_keys_that_exist() {
    let project = Project::new("");
    for block in pages().iter().flat_map(|(_, text)| blocks(text)) {
        if block.language == "yaml" && block.text.contains("suites:") {
            project
                .write("levels.yaml", &block.text)
                .regress("config")
                .exits(0);
        }
        for line in block.text.lines().filter(|_| block.language == "sh") {
            let Some(args) = line.strip_prefix("regress ") else {
                continue;
            };
            let end = [" #", " >", " |", " -- "]
                .iter()
                .filter_map(|mark| args.find(mark))
                .min();
            project
                .regress(&format!("{} --help", &args[..end.unwrap_or(args.len())]))
                .exits(0);
        }
    }
}

#[test]
fn links_lead_somewhere() {
    let link = Regex::new(r"\]\(([\w./-]+)(?:#[\w-]+)?\)").unwrap();
    for (page, text) in pages() {
        for found in link.captures_iter(&text) {
            assert!(
                page.with_file_name(&found[1]).exists(),
                "{}: {}",
                page.display(),
                &found[0]
            );
        }
    }
}

#[test]
fn every_key_of_the_schema_is_in_the_manual() {
    let schema: serde_json::Value =
        serde_json::from_str(&Project::new("").regress("schema").stdout).unwrap();
    let manual: String = pages().into_iter().map(|(_, text)| text).collect();
    let sections = schema["$defs"]
        .as_object()
        .unwrap()
        .values()
        .chain([&schema]);
    for key in sections
        .filter_map(|section| section["properties"].as_object())
        .flat_map(|keys| keys.keys())
    {
        assert!(
            manual.contains(&format!("`{key}`")) || manual.contains(&format!("{key}:")),
            "`{key}` is in no page"
        );
    }
}
