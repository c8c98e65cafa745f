//! Tests that need blessing, saved with many encodings and line ends.

use std::os::unix::fs::symlink;

use crate::support::Project;

pub const PRINTS_TWO_LINES: &str = "suites:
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
pub fn project() -> (Project, Vec<(String, Vec<u8>)>) {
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
