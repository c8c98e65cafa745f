//! Each example passes with its real programs, and with no broken one.

use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;

use crate::needs::{Need, Need::Program, trial};
use crate::support::Project;

#[path = "../breakages.rs"]
mod breakages;

pub fn trials() -> Vec<Trial> {
    let examples: [(&str, &[Need]); 6] = [
        ("gcc", &[Program("gcc")]),
        ("rustc", &[Program("rustc")]),
        ("z3", &[Program("z3")]),
        ("c", &[Program("cc")]),
        (
            "csharp",
            &[Program("mcs"), Program("mono"), Program("monodis")],
        ),
        ("llvm", &[Program("llvm-config-19")]),
    ];
    let trial = |(name, needs)| {
        trial(&format!("examples::{name}"), needs, move || {
            notices_every_breakage(name)
        })
    };
    examples.map(trial).into()
}

fn notices_every_breakage(example: &str) {
    let project = Project::new("");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("examples")
        .join(example);
    let mut copy = Command::new("cp");
    assert!(
        copy.arg("-R")
            .arg(folder.join("."))
            .arg(project.path(""))
            .status()
            .unwrap()
            .success()
    );
    _ = std::fs::remove_dir_all(project.path(".regress"));
    // Debian gives LLVM's programs their plain names only in this folder.
    let path = format!("{}:/usr/lib/llvm-19/bin", std::env::var("PATH").unwrap());
    let behind = |script| {
        let mut command = project
            .script("front", script)
            .command("4 --fail-fast --wrapper ./front");
        crate::support::Ran::of(command.env("PATH", &path))
    };
    behind(breakages::WORKS).exits(0);
    for (how, script) in breakages::BREAKAGES {
        assert_eq!(behind(script).code, Some(1), "the program {how}");
    }
}
