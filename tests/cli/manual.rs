//! The manual names only what exists. `tools/manual.rs` runs its examples.

use regex::Regex;

use crate::pages::{blocks, pages};
use crate::support::Project;

#[test]
fn other_examples_use_options_and_keys_that_exist() {
    let project = Project::new("");
    for block in pages().iter().flat_map(|(_, text)| blocks(text)) {
        if block.language == "yaml"
            && block.text.contains("suites:")
            && !block.text.contains(" lit: build")
        {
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
