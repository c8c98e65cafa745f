//! An edit keeps all else about a file, and its patch is exact.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use bstr::ByteSlice;

use super::encodings::{PRINTS_TWO_LINES, project};
use super::{blesses, bytes, changes_nothing, refuses, with_test};

#[test]
fn encodings_line_ends_modes_and_links_are_kept() {
    let (project, expected) = project();
    let first = project.path(&expected[0].0);
    fs::set_permissions(&first, fs::Permissions::from_mode(0o751)).unwrap();
    blesses(&project, "bless");
    for (name, after) in expected {
        assert_eq!(bytes(&project, &name), after.as_bstr());
    }
    assert_eq!(
        first.metadata().unwrap().permissions().mode() & 0o777,
        0o751
    );
    assert!(project.path("tests/link.t").is_symlink());
}

#[test]
fn a_dry_run_changes_nothing() {
    let (project, _) = project();
    changes_nothing(&project, "bless --dry-run")
        .exits(0)
        .says("would update 12 tests");
}

#[test]
fn nothing_is_written_outside_the_suite() {
    let links = [
        ("../outside/t.t", "tests/link.t"),
        ("../outside/t.t", "tests/t.t.expect"),
        ("../outside", "tests/folder"),
    ];
    for (target, link) in links {
        let project = with_test(
            &PRINTS_TWO_LINES.replace("*.t", "**/*.t"),
            "outside/t.t",
            "# EXPECT: x\n",
        );
        project.write("tests/t.t", "# EXPECT: a\n# EXPECT: b\n");
        symlink(target, project.path(link)).unwrap();
        refuses(&project, "bless", "leads outside the suite");
        refuses(&project, "bless --dry-run", "leads outside the suite");
    }
}
