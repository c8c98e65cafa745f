//! Output that is too long to hold gets the verdict and the report that short output gets.

use crate::support::Project;

/// Each test is a script, and is judged by its directives or its golden file.
fn project(keys: &str) -> Project {
    Project::new(&format!(
        "suites: {{ s: {{ format: golden, include: '*.sh', run: sh %s, golden: '%s.out', {keys} }} }}"
    ))
}

/// About 3 MB. The lines differ in length, so that each part of one falls on the border of a piece.
fn lines(line: impl Fn(usize) -> String) -> String {
    (1..=200_000).map(line).collect()
}

fn prints(project: &Project, name: &str, output: &str, golden: &str) {
    project
        .write(format!("{name}.sh"), "cat \"${0%.sh}.txt\"\n")
        .write(format!("{name}.txt"), output)
        .write(format!("{name}.sh.out"), golden);
}

#[test]
fn white_space_counts_as_the_suite_says() {
    let golden = lines(|n| format!("line {n} x\n"));
    let outputs = [
        ("crlf", lines(|n| format!("line {n} x\r\n"))),
        ("indented", lines(|n| format!("  \tline {n} x\n")) + "\n\n"),
        ("joined", lines(|n| format!("line{n}x\n"))),
        ("spread", lines(|n| format!("line  {n}\tx \n"))),
    ];
    for (whitespace, statuses) in [
        ("exact", ["pass", "fail", "fail", "fail"]),
        ("trim", ["pass", "pass", "fail", "fail"]),
        ("collapse", ["pass", "fail", "fail", "pass"]),
        ("ignore", ["pass", "fail", "pass", "pass"]),
    ] {
        let project = project(&format!("whitespace: {whitespace}"));
        for (name, output) in &outputs {
            prints(&project, name, output, &golden);
        }
        let names = ["crlf.sh", "indented.sh", "joined.sh", "spread.sh"];
        let expected: Vec<_> = names.into_iter().zip(statuses).collect();
        project.run("").gives(&expected);
    }
}

#[test]
fn a_folder_equals_its_placeholder_anywhere() {
    let project = project("");
    let home = project.path("a").parent().unwrap().display().to_string();
    for (name, gap) in [
        ("lines", "\n".to_owned()),
        ("one-line", "-".repeat(150) + " "),
    ] {
        let text = |folder: &str| {
            (0..30_000)
                .map(|n| format!("{n} {folder}/a{gap}"))
                .collect::<String>()
        };
        prints(&project, name, &text(&home), &text("%{config}"));
    }
    project
        .run("")
        .gives(&[("lines.sh", "pass"), ("one-line.sh", "pass")]);
}

#[test]
fn a_late_difference_is_shown_at_its_line() {
    let project = project("");
    let golden = lines(|n| format!("this is the line number {n}\n"));
    prints(
        &project,
        "changed",
        &golden.replace("number 199990\n", "number none\n"),
        &golden,
    );
    prints(&project, "longer", &(golden.clone() + "more\n"), &golden);
    let one_line = golden.replace('\n', " ");
    prints(
        &project,
        "one-line",
        &one_line.replace("199990", "other"),
        &one_line,
    );
    let ran = project.run("");
    ran.says("3 fail")
        .says("changed.sh.out:199990")
        .says("line 199990 of stdout was `this is the line number none`")
        .says("      this is the line number 199989\n    - this is the line number 199990\n")
        .says("longer.sh.out:200000")
        .says("stdout went on after this, with `more`")
        .says("line 1 of stdout was `…")
        .says("number other this");
    assert!(ran.stdout.len() < 10_000);
}

#[test]
fn a_skip_and_a_crash_are_found_in_the_middle() {
    let project = project("exit: 1, skip-when: [{ output: 'not supported' }]");
    let around =
        |line: &str| format!("# SCRUBBER: sed d\nseq 300000; echo '{line}'; seq 300000; exit 1");
    project.write("skips.sh", around("this is not supported"));
    project.write(
        "crashes.sh",
        around("==1==ERROR: AddressSanitizer: heap-use-after-free"),
    );
    project.write("plain.sh", around("nothing special"));
    project.write("plain.sh.out", "");
    let dots = "head -c 3000000 /dev/zero | tr '\\0' .";
    let late = format!(
        "# SCRUBBER: sed d\n{dots}; printf 'a.c: internal compiler error: '; {dots}; exit 1"
    );
    project.write("one-line.sh", late);
    project
        .run("")
        .gives(&[
            ("skips.sh", "skip"),
            ("crashes.sh", "fail"),
            ("one-line.sh", "fail"),
            ("plain.sh", "pass"),
        ])
        .says("heap-use-after-free")
        .says("bytes left out");
}

#[test]
fn a_test_cannot_pass_by_writing_its_own_long_golden_file() {
    let project = project("");
    project.write("a.sh", "seq 400000 | tee \"$0.out\"");
    project.write("a.sh.out", lines(|n| format!("line {n}\n")));
    let ran = project.run("");
    ran.gives(&[("a.sh", "error")])
        .says("a.sh.out changed while the test ran");
}

#[test]
fn bless_rewrites_a_long_golden_file() {
    let project = project("");
    let output = lines(|n| format!("new {n}\n"));
    prints(&project, "a", &output, &lines(|n| format!("old {n}\n")));
    project.regress("bless").exits(0);
    assert!(project.read("a.sh.out") == output);
}

#[cfg(linux_glibc)]
#[test]
fn judging_it_costs_little_memory() {
    use super::fixture::{SUBJECT, through_bash};

    const BYTES: usize = 80_000_000;
    let project = project("");
    let line = format!("{:x<999}\n", "");
    let flood = format!("yes {} | head -c {BYTES}", line.trim());
    project.write("passes.sh.out", line.repeat(BYTES / line.len()));
    for name in ["fails", "scrubbed"] {
        std::os::unix::fs::symlink("passes.sh.out", project.path(format!("{name}.sh.out")))
            .unwrap();
    }
    let cases = [
        ("passes.sh", flood.clone(), "pass"),
        ("fails.sh", format!("{flood}; echo more"), "fail"),
        ("scrubbed.sh", format!("# SCRUBBER: cat\n{flood}"), "pass"),
        ("inline.sh", format!("# EXPECT: x\n{flood}"), "fail"),
        (
            "counted.sh",
            format!("# SCRUBBER: wc -c\n# EXPECT: {BYTES}\n{flood}"),
            "pass",
        ),
        (
            "one-line.sh",
            format!("# EXPECT: x\nhead -c {BYTES} /dev/zero"),
            "fail",
        ),
    ];
    for (name, text, _) in &cases {
        project.write(name, text);
    }
    let script = format!(r#"exec {:?} --peak "$@""#, *SUBJECT);
    let ran = crate::support::Ran::with_report(&mut through_bash(&project, &script, "-j1"));
    ran.gives(&cases.each_ref().map(|(name, _, status)| (*name, *status)));
    let peak_kibibytes: usize = ran.stderr.trim().parse().unwrap();
    assert!(peak_kibibytes * 1024 < BYTES, "{peak_kibibytes} KiB");
}
