//! `bless --dry-run`, as `patch` reads it.

use std::fs;
use std::process::Command;

use bstr::ByteSlice;

use crate::encodings::project;

pub fn a_dry_run_prints_what_patch_applies() {
    let (project, expected) = project();
    project.write(
        "p.diff",
        project.command("bless --dry-run").output().unwrap().stdout,
    );
    let mut patch = Command::new("patch");
    let output = patch
        .args(["-p1", "-i", "p.diff"])
        .current_dir(project.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    for (name, after) in expected {
        assert_eq!(
            fs::read(project.path(name)).unwrap().as_bstr(),
            after.as_bstr()
        );
    }
}
