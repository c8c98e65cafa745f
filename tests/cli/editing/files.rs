//! An edit keeps all else about a file, and its patch is exact.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use bstr::ByteSlice;

use super::{blesses, bytes, changes_nothing, refuses, with_test};
use crate::support::{Project, installed};

const PRINTS_TWO_LINES: &str = "suites:
  s: { format: directives, root: tests, include: '*.t', binary: sh, args: [-c, 'echo a; echo b'] }
";

/// Each file before and after.
fn savings() -> Vec<[Vec<u8>; 2]> {
    let plain: [[&[u8]; 2]; 9] = [
        [
            b"# EXPECT: x\r\nend\r\n",
            b"# EXPECT: a\r\n# EXPECT: b\r\nend\r\n",
        ],
        [
            b"1\n# EXPECT: x\r\n2\n3\r\n4\n",
            b"1\n# EXPECT: a\r\n# EXPECT: b\n2\n3\r\n4\n",
        ],
        [
            b"\xef\xbb\xbf# EXPECT: b\n",
            b"\xef\xbb\xbf# EXPECT: a\n# EXPECT: b\n",
        ],
        [
            b"caf\xe9\n# EXPECT: a\n",
            b"caf\xe9\n# EXPECT: a\n# EXPECT: b\n",
        ],
        [b"# EXPECT: a", b"# EXPECT: a\n# EXPECT: b"],
        [b"1\r\n# EXPECT: a", b"1\r\n# EXPECT: a\r\n# EXPECT: b"],
        [
            b"# EXPECT: a\n# EXPECT: b\n# EXPECT: c",
            b"# EXPECT: a\n# EXPECT: b",
        ],
        [b"1\n# EXPECT-ERROR: c", b"1\n# EXPECT: a\n# EXPECT: b"],
        [
            b"1\r2\n# EXPECT: a\n3\r",
            b"1\r2\n# EXPECT: a\n# EXPECT: b\n3\r",
        ],
    ];
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes].map(|unit| {
        [
            "\u{feff}# EXPECT: a\r\n\u{e9}\r\n",
            "\u{feff}# EXPECT: a\r\n# EXPECT: b\r\n\u{e9}\r\n",
        ]
        .map(|text| text.encode_utf16().flat_map(unit).collect())
    });
    plain
        .map(|pair| pair.map(<[u8]>::to_vec))
        .into_iter()
        .chain(utf16)
        .collect()
}

/// With one test for each way of saving, under names that need quoting.
fn project() -> (Project, Vec<(String, Vec<u8>)>) {
    let (project, mut expected) = (Project::new(PRINTS_TWO_LINES), Vec::new());
    for (number, [before, after]) in savings().into_iter().enumerate() {
        let name = format!("tests/{number} \"\u{e9}\".t");
        project.write(&name, before);
        expected.push((name, after));
    }
    project.write("tests/target.txt", "# EXPECT: a\n");
    symlink("target.txt", project.path("tests/link.t")).unwrap();
    expected.push((
        "tests/target.txt".into(),
        b"# EXPECT: a\n# EXPECT: b\n".into(),
    ));
    (project, expected)
}

#[test]
fn encodings_line_ends_modes_and_links_are_kept() {
    let (project, expected) = project();
    let first = project.path(&expected[0].0);
    fs::set_permissions(&first, fs::Permissions::from_mode(0o551)).unwrap();
    blesses(&project, "bless");
    for (name, after) in expected {
        assert_eq!(bytes(&project, &name), after.as_bstr());
    }
    assert_eq!(
        first.metadata().unwrap().permissions().mode() & 0o777,
        0o551
    );
    assert!(project.path("tests/link.t").is_symlink());
}

#[test]
fn a_dry_run_prints_what_patch_applies() {
    let (project, expected) = project();
    changes_nothing(&project, "bless --dry-run")
        .exits(0)
        .says("would update 12 tests");
    if !installed("patch") {
        return;
    }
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
        assert_eq!(bytes(&project, &name), after.as_bstr());
    }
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
