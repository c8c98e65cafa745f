//! regress alone, on the smallest and the largest inputs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;

use crate::measure::{Bench, REGRESS, command, median_of_many, time, time_regress, write_many};

const ECHO_SUITE: &str =
    "suites: { echo: { format: directives, include: '**/*.txt', binary: /bin/echo } }";
const LIT_SUITE: &str = "suites: { lit: { preset: lit } }";

fn suite(bench: &Bench, config: &str) -> Result<PathBuf> {
    let folder = bench.new_folder()?;
    fs::write(folder.join("levels.yaml"), config)?;
    Ok(folder)
}

fn echo_suite(bench: &Bench, tests: usize) -> Result<PathBuf> {
    let folder = suite(bench, ECHO_SUITE)?;
    write_many(&folder, tests, "txt", |number| {
        format!("; EXPECT: test{number}.txt\n")
    })?;
    Ok(folder)
}

/// Times one command of regress, and then runs it once more to watch its memory.
fn alone(bench: &Bench, name: &str, folder: &Path, args: &[&str], status: i32) -> Result<()> {
    if bench.wants(name) {
        bench.row(
            name,
            &[("regress", &|| time_regress(folder, args, &[status]))],
        )?;
        println!(
            "  {:<34} {:>7} MB",
            "its peak memory",
            peak_kibibytes(folder, args)? * 1024 / 1_000_000
        );
    }
    Ok(())
}

fn peak_kibibytes(folder: &Path, args: &[&str]) -> Result<u64> {
    let (mut child, mut peak) = (
        command(REGRESS, folder, args)
            .stdout(Stdio::null())
            .spawn()?,
        0,
    );
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = line
            .and_then(|line| line.split_whitespace().next()?.parse().ok())
            .unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(peak)
}

pub fn rows(bench: &Bench) -> Result<()> {
    let small = echo_suite(bench, 10_000)?;
    let one = |program: &'static str, args: &'static [&'static str]| {
        let folder = &small;
        move || median_of_many(|| time(&mut command(program, folder, args), &[0]))
    };
    bench.row(
        "One test",
        &[
            ("regress", &one(REGRESS, &["part0/test0.txt"])),
            ("its command alone", &one("echo", &["test0.txt"])),
        ],
    )?;
    alone(bench, "A run of 10,000 tests", &small, &[], 0)?;
    alone(
        bench,
        "A run of 10,000 tests at -j 256",
        &small,
        &["-j256"],
        0,
    )?;
    if bench.wants("A list and a run of 100,000 tests") {
        let large = echo_suite(bench, 100_000)?;
        alone(
            bench,
            "A list and a run of 100,000 tests: the list",
            &large,
            &["list"],
            0,
        )?;
        alone(
            bench,
            "A list and a run of 100,000 tests: the run",
            &large,
            &[],
            0,
        )?;
    }

    let numbered =
        |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let folder = suite(bench, ECHO_SUITE)?;
    fs::write(
        folder.join("large.txt"),
        numbered(2_500_000, &|n| {
            format!("(assert (distinct x{n:08} y{n:08}))\n")
        }) + "; EXPECT: large.txt\n",
    )?;
    alone(bench, "A test file of 100 MB", &folder, &[], 0)?;

    let folder = suite(
        bench,
        "suites: { cat: { include: '*.in', run: cat %s, golden: '%s.out' } }",
    )?;
    fs::write(
        folder.join("large.in"),
        numbered(2_500_000, &|n| format!("line number {n:07}\n")),
    )?;
    fs::write(
        folder.join("large.in.out"),
        numbered(2_500_000, &|n| format!("line number {:07}\n", n + n % 2)),
    )?;
    alone(
        bench,
        "A mismatch between two outputs of 50 MB",
        &folder,
        &[],
        1,
    )?;

    let folder = suite(bench, LIT_SUITE)?;
    // Multiplying by a number that shares no factor with the count shuffles the lines.
    let checks = numbered(10_000, &|n| {
        format!("# CHECK-DAG: {{{{^}}}}{}{{{{$}}}}\n", n * 7919 % 10_000 + 1)
    }) + &numbered(10_000, &|n| format!("# CHECK-NOT: absent{n}\n"));
    fs::write(
        folder.join("many.test"),
        format!("# RUN: seq 20000 | FileCheck %s\n{checks}"),
    )?;
    alone(
        bench,
        "10,000 CHECK-DAG and 10,000 CHECK-NOT lines",
        &folder,
        &[],
        0,
    )?;
    long_output_rows(bench)?;
    many_of_a_kind_rows(bench)?;
    editing_rows(bench)
}

fn long_output_rows(bench: &Bench) -> Result<()> {
    const FLOOD: &str = "yes 'a line of some thirty letters' | head -c 250000000";
    let config = "suites: { sh: { include: '*.sh', run: sh %s, golden: all.out } }";
    for (what, test, status) in [
        ("equal to a golden file", FLOOD.to_owned(), 0),
        ("wrong at the end", format!("{FLOOD}; echo more"), 1),
        ("through a scrubber", format!("# SCRUBBER: cat\n{FLOOD}"), 0),
        ("against an EXPECT line", format!("# EXPECT: a\n{FLOOD}"), 1),
    ] {
        let name = format!("Two outputs of 250 MB, {what}");
        if bench.wants(&name) {
            let folder = suite(bench, config)?;
            time(
                &mut command("sh", &folder, &["-c", &format!("{FLOOD} >all.out")]),
                &[0],
            )?;
            fs::write(folder.join("a.sh"), &test)?;
            fs::write(folder.join("b.sh"), &test)?;
            alone(bench, &name, &folder, &[], status)?;
            fs::remove_dir_all(folder)?;
        }
    }
    Ok(())
}

fn many_of_a_kind_rows(bench: &Bench) -> Result<()> {
    let name = "Naming 1,000 folders of a list of 20,000 tests";
    if bench.wants(name) {
        let folder = suite(bench, &ECHO_SUITE.replace("binary:", "list: list, binary:"))?;
        let (mut args, mut list) = (vec!["list".to_owned()], String::new());
        for part in (0..1000).map(|n| format!("d{n}")) {
            write_many(&folder.join(&part), 20, "txt", |_| "; EXIT: 0\n".to_owned())?;
            list.extend((0..20).map(|n| format!("{part}/part0/test{n}.txt\n")));
            args.push(part);
        }
        fs::write(folder.join("list"), list)?;
        let args: Vec<&str> = args.iter().map(String::as_str).collect();
        alone(bench, name, &folder, &args, 0)?;
    }

    let config = "suites: { cs: { format: expects, include: '*.cs', compile: cat %s.txt } }";
    let folder = suite(bench, config)?;
    let tag = |n| format!("// <Expects Status=Warning Id=CS{n}>v{n} is .* unused</Expects>\n");
    let warning = |n| format!("a.cs(1,1): warning CS{n}: the variable v{n} is still unused\n");
    fs::write(
        folder.join("a.cs"),
        String::from_iter((0..10_000).rev().map(tag)),
    )?;
    fs::write(
        folder.join("a.cs.txt"),
        String::from_iter((0..10_000).map(warning)),
    )?;
    alone(
        bench,
        "10,000 <Expects> tags in reverse order",
        &folder,
        &[],
        0,
    )
}

/// These change their suites, so each round gets a new one.
fn editing_rows(bench: &Bench) -> Result<()> {
    let bless = || {
        let config = "suites: { cat: { include: '**/*.in', run: cat %s, golden: ../all.out } }";
        let folder = suite(bench, config)?;
        write_many(&folder, 1200, "in", |_| "new\n".to_owned())?;
        fs::write(folder.join("all.out"), "old\n")?;
        time_regress(&folder, &["bless"], &[0])
    };
    bench.row(
        "Blessing 1,200 tests that share a golden file",
        &[("regress", &bless)],
    )?;

    let relevel = || {
        let folder = suite(bench, ECHO_SUITE)?;
        for number in 0..2000 {
            let own = folder.join(format!("regress1/d{number}"));
            write_many(&own, 1, "txt", |_| "; EXPECT: test0.txt\n".to_owned())?;
        }
        time_regress(&folder, &["1"], &[0])?;
        time(&mut command(REGRESS, &folder, &["levels", "--apply"]), &[0])
    };
    bench.row(
        "Moving 2,000 tests of one name to another level",
        &[("regress", &relevel)],
    )
}
