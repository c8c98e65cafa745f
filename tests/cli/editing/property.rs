//! Whatever a program prints, a blessed test passes, and blessing it again changes nothing.

use fastrand::Rng;

use super::{blesses, changes_nothing};
use crate::support::Project;

const SUITES: &str = "suites:
  d: { format: directives, include: '*.sh', binary: sh }
  l: { preset: lit }
  g: { format: golden, include: '*.in', run: cat %s, golden: '%s.out' }
";
const PIECES: [&[u8]; 26] = [
    b"a",
    b"b",
    b" ",
    b"\t",
    b"{",
    b"}",
    b"{{",
    b"}}",
    b"[",
    b"[[",
    b"]]",
    b"\\",
    b"$",
    b"#",
    b"%s",
    b":",
    b"RUN:",
    b"END.",
    b"CHECK:",
    b"CHECK-NXET",
    b"EXPECT: ",
    b"\xe9",
    b"\xc3\xa9",
    b"\x1b[0m",
    b"\r",
    b".*",
];

fn line(rng: &mut Rng) -> Vec<u8> {
    (0..rng.usize(..5))
        .flat_map(|_| PIECES[rng.usize(..PIECES.len())])
        .copied()
        .collect()
}

fn output(rng: &mut Rng, tidy: fn(&[u8]) -> &[u8]) -> Vec<u8> {
    let mut lines: Vec<_> = (0..rng.usize(..6))
        .map(|_| tidy(&line(rng)).to_vec())
        .collect();
    lines.insert(
        rng.usize(..=lines.len()),
        format!("line {}", rng.u64(..)).into(),
    );
    bstr::join("\n", lines)
}

#[test]
fn bless_then_run_passes() {
    let count = std::env::var("REGRESS_BLESS_CASES").map_or(40, |count| count.parse().unwrap());
    let (project, rng) = (Project::new(SUITES), &mut Rng::with_seed(6));
    for case in 0..count {
        let end = if rng.bool() { "\n" } else { "\r\n" };
        let script = format!(
            "# EXPECT: x{end}cat {case}.1; cat {case}.2 >&2; exit {} #",
            rng.u8(..3)
        );
        project.write(format!("{case}.sh"), script);
        project.write(
            format!("{case}.test"),
            format!("; RUN: cat %S/{case}.in | FileCheck %s{end}"),
        );
        project.write(format!("{case}.in.out"), end);
    }
    // The second round has the first one's expectations to replace.
    for _ in 0..2 {
        for case in 0..count {
            project.write(format!("{case}.in"), output(rng, |line| line));
            // No directive can end in a blank.
            project.write(format!("{case}.1"), output(rng, <[u8]>::trim_ascii_end));
            project.write(format!("{case}.2"), output(rng, <[u8]>::trim_ascii_end));
        }
        blesses(&project, "bless --force");
        changes_nothing(&project, "bless --regenerate").exits(0);
    }
}
