//! Every kind of file that we read, as people and their editors save it.

use crate::support::Project;

const CONFIG: &str = "suites:
  make: { root: make, format: directives, binary: ./tool, list: Makefile.tests }
  cmake: { root: cmake, format: directives, binary: ./tool, list: CMakeLists.txt }
  lit: { preset: lit }
  expects: { format: expects, include: '*.cs', compile: ./tool, list: list.txt }
  golden: { include: '*.in', run: ./tool, exit: 1, golden: '%s.out' }
";

/// Each is needed in full, from its first byte to its last.
const FILES: [(&str, &str); 9] = [
    ("levels.yaml", CONFIG),
    ("make/Makefile.tests", "REG0_TESTS = \\\n  own.t\n"),
    ("make/own.t", "; EXPECT: é one\n; EXPECT: two\n; EXIT: 1\n"),
    (
        "cmake/CMakeLists.txt",
        "set(regress_0_tests\n  beside.t\n)\n",
    ),
    (
        "cmake/beside.t.expect",
        "% EXPECT: é one\n% EXPECT: two\n% EXIT: 1\n",
    ),
    (
        "a.test",
        "; RUN: not %S/tool \\\n; RUN: | FileCheck %s\n; CHECK: é one\n; CHECK-NEXT: two\n",
    ),
    ("list.txt", "a.cs\n"),
    ("a.cs", "// <Expects Status=Error>^é one$</Expects>\n"),
    ("a.in.out", "é one\ntwo\n"),
];

#[track_caller]
fn all_pass(golden_too: bool, save: impl Fn(&str) -> Vec<u8>) {
    let project = Project::new("");
    project
        .script("tool", "echo é one; echo two; exit 1")
        .write("cmake/beside.t", "")
        .write("a.in", "");
    for (name, text) in FILES {
        project.write(
            name,
            if golden_too || name != "a.in.out" {
                save(text)
            } else {
                text.into()
            },
        );
    }
    project.run("").gives(
        &["make/own.t", "cmake/beside.t", "a.test", "a.cs", "a.in"].map(|name| (name, "pass")),
    );
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    all_pass(true, |text| text.into());
    all_pass(true, |text| text.replace('\n', "\r\n").into());
    all_pass(true, |text| format!("\u{feff}{text}").into());
    all_pass(true, |text| utf16(text, u16::to_le_bytes));
    all_pass(true, |text| utf16(text, u16::to_be_bytes));
}

#[test]
fn blanks_and_headers_change_nothing() {
    all_pass(false, |text| text.trim_end().into());
    all_pass(false, |text| text.replace('\n', " \t\n").into());
    all_pass(false, |text| {
        text.replace("; ", "\t;\t")
            .replace("% ", "%\u{a0}")
            .replace("// ", "//\u{a0}")
            .into()
    });
    all_pass(false, |text| {
        [
            b"# Copyright \xa9 Andr\xe9 (all rights reserved)\n\n",
            text.as_bytes(),
        ]
        .concat()
    });
}

#[test]
fn bare_carriage_returns_are_refused_by_name() {
    let project = Project::new(CONFIG);
    project.script("tool", "");
    for (name, text) in &FILES[1..] {
        project.write(name, text);
    }
    for (name, text) in [FILES[2], FILES[5]] {
        project.write(name, text.replace('\n', "\r"));
        project
            .run(name)
            .gives(&[(name, "error")])
            .says("bare carriage return");
    }
}
