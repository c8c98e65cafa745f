//! The README and the pages in docs/, with their blocks of code.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

pub struct Block {
    pub language: String,
    pub title: Option<String>,
    pub text: String,
}

pub fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    docs.chain([root.join("README.md")])
        .map(|page| (page.clone(), fs::read_to_string(page).unwrap()))
        .collect()
}

pub fn blocks(page: &str) -> Vec<Block> {
    let fence = Regex::new(r#"(?ms)^```(\w*)(?: title="(.*?)")?\n(.*?)^```$"#).unwrap();
    let block = |found: regex::Captures| Block {
        language: found[1].into(),
        title: found.get(2).map(|title| title.as_str().into()),
        text: found[3].into(),
    };
    fence.captures_iter(page).map(block).collect()
}
