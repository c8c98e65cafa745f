//! The limits on output, memory and time.

use super::fixture::{WAYS, project, starts};

#[cfg(linux_glibc)]
#[test]
fn an_endless_flood_stops_at_the_default_limit_and_costs_little_memory() {
    use super::fixture::{SUBJECT, through_bash};

    let project = project("");
    project.write("line.sh", "# EXPECT: y\nexec cat /dev/zero");
    project.write("errors.sh", "# EXPECT: y\nexec yes >&2");
    project.write(
        "checked.test",
        "RUN: subject -c yes | FileCheck %s\nCHECK: y",
    );
    let script = format!(r#"exec {:?} --peak "$@""#, *SUBJECT);
    let ran = crate::support::Ran::of(&mut through_bash(&project, &script, "-j3"));
    ran.exits(1).says("3 fail");
    assert_eq!(ran.stdout.matches("output limit of 256.0 MiB").count(), 3);
    assert_eq!(starts(&project).matches("forked").count(), 3);
    assert!(ran.stdout.len() < 20_000);
    let peak_kibibytes: u64 = ran.stderr.trim().parse().unwrap();
    assert!(peak_kibibytes < 100_000, "{peak_kibibytes} KiB");
}

#[test]
fn the_output_limit_is_exact_and_holds_for_every_stream() {
    let project = project("output-limit: 1000");
    let cases = [
        ("at.test", "RUN: subject -c 'yes | head -c 1000'", "pass"),
        ("over.test", "RUN: subject -c 'yes | head -c 1001'", "fail"),
        ("negated.test", "RUN: not subject -c 'yes >&2'", "fail"),
        ("counted.test", "RUN: not count 1 < /dev/zero", "fail"),
        ("scrubber.sh", "# SCRUBBER: yes\n# EXPECT: y\n", "fail"),
    ];
    for (name, text, _) in cases {
        project.write(name, text);
    }
    for (way, _) in WAYS {
        let ran = project.run(way);
        ran.gives(&cases.map(|(name, _, status)| (name, status)));
        assert_eq!(ran.stdout.matches("(`output-limit`)").count(), 4);
    }
}

#[test]
fn the_memory_limit_is_for_the_resident_size_of_the_whole_tree() {
    let project = project("memory: 50MiB");
    let cases = [
        ("small.sh", "# EXIT: 0\nsleep 0.1", "pass"),
        ("one.test", "RUN: not subject --hold 60", "fail"),
        (
            "pipeline.test",
            "RUN: subject --hold 30 | subject --hold 30",
            "fail",
        ),
        (
            "children.sh",
            "# EXIT: 0\nsubject --hold 30 & subject --hold 30",
            "fail",
        ),
        (
            "orphan.sh",
            "# EXIT: 0\n(subject --hold 60 &); sleep 1000",
            "fail",
        ),
    ];
    for (name, text, _) in cases {
        project.write(name, text);
    }
    let ran = project.run("");
    ran.gives(&cases.map(|(name, _, status)| (name, status)));
    assert_eq!(ran.stdout.matches("memory limit of 50.0 MiB").count(), 4);
    assert!(!starts(&project).contains("forked"));
}

#[test]
fn the_time_limit_reaches_the_built_in_file_check() {
    let project = project("timeout: 0.5s");
    // Each search stays under the limit on matching work, and together they would take hours.
    let checks = "CHECK-NOT: {{(a|b)*a(a|b){20}[cd]}}\n".repeat(20_000);
    let input = (0..200_000).map(|_| if fastrand::bool() { 'a' } else { 'b' });
    project.write("input", input.collect::<String>());
    project.write("a.test", format!("RUN: FileCheck %s < %S/input\n{checks}"));
    project.run("").gives(&[("a.test", "timeout")]);
}

#[test]
fn two_huge_outputs_get_a_short_diff_of_the_real_change_alone() {
    let suite =
        "suites: { big: { format: golden, include: '*.in', run: cat %s, golden: '%s.out' } }";
    let project = crate::support::Project::new(suite);
    let lines: Vec<_> = (0..50_000).map(|n| format!("{n:x<999}\n")).collect();
    project.write("a.in.out", lines.concat());
    let (before, after) = (lines[..40_000].concat(), lines[40_000..].concat());
    project.write("a.in", format!("{before}intruder\n{after}"));
    let ran = project.run("");
    ran.exits(1).says("line 40001 of stdout was `intruder`");
    ran.says("    + intruder").never_says("    - ");
    assert!(ran.stdout.len() < 10_000);
}
