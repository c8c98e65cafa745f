//! cvc5's level 0, beside ctest with cvc5's own runner, and beside no harness at all.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{fs, io, thread};

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Deserialize;

use crate::measure::{Bench, NO_FORK, command, time, time_regress};

/// A suite may hold a few tests that fail, under either harness.
const FINISHED: &[i32] = &[0, 1];
const CTEST_FINISHED: &[i32] = &[0, 8];

/// The part of a line of the JSON report that the peers need.
#[derive(Deserialize)]
struct Outcome {
    test: String,
    runs: Vec<Run>,
}

#[derive(Deserialize)]
struct Run {
    #[serde(default)]
    args: String,
}

pub fn rows(bench: &Bench, suite: &Path, runner: &Path) -> Result<()> {
    let (suite, solver) = (bench.copy_of(suite)?, which::which("cvc5")?);
    for (name, testers) in [
        ("cvc5 level 0, base tester", &["--tester", "base"][..]),
        ("cvc5 level 0, default testers", &[]),
    ] {
        if !bench.wants(name) {
            continue;
        }
        let regress = |more: &[&str]| {
            time_regress(
                &suite,
                &[&["0", "--preset", "cvc5"], testers, more].concat(),
                FINISHED,
            )
        };
        regress(&["--json", "report.jsonl"])?;
        let report = fs::read_to_string(suite.join("report.jsonl"))?;
        let outcomes: Vec<Outcome> = report.lines().map(serde_json::from_str).try_collect()?;
        let tests = ctest_folder(
            bench,
            &suite,
            &outcomes,
            &format!(
                "[[{}]] {} [[{}]]",
                runner.display(),
                testers.join(" "),
                solver.display()
            ),
        )?;
        let ctest = || {
            time(
                &mut command("ctest", &tests, &[format!("-j{}", bench.jobs)]),
                CTEST_FINISHED,
            )
        };
        let sides: [crate::measure::Side; 4] = [
            ("regress", &|| regress(&[])),
            ("ctest with cvc5's runner", &ctest),
            (NO_FORK, &|| regress(&["--no-fork"])),
            ("the solver commands alone", &|| {
                bare_loop(bench, &suite, &solver, &outcomes)
            }),
        ];
        // Only under the base tester is each run one solver command.
        bench.row(
            &format!("{name}, {} tests", outcomes.len()),
            &sides[..if testers.is_empty() { 3 } else { 4 }],
        )?;
    }
    Ok(())
}

/// One ctest test for each file, as cvc5's build makes them.
fn ctest_folder(
    bench: &Bench,
    suite: &Path,
    outcomes: &[Outcome],
    runner: &str,
) -> Result<PathBuf> {
    // A version manager's shim in front of Python would slow the peer unfairly.
    let python = command(
        "python3",
        suite,
        &["-c", "import sys; print(sys.executable, end='')"],
    )
    .output()?
    .stdout;
    let (python, mut tests) = (String::from_utf8(python)?, String::new());
    for Outcome { test, .. } in outcomes {
        writeln!(
            tests,
            "add_test([[{test}]] [[{python}]] {runner} [[{}]])",
            suite.join(test).display()
        )?;
    }
    let folder = bench.new_folder()?;
    fs::write(folder.join("CTestTestfile.cmake"), tests)?;
    Ok(folder)
}

/// Starts the same commands as many at a time, and looks at nothing.
fn bare_loop(bench: &Bench, suite: &Path, solver: &Path, outcomes: &[Outcome]) -> Result<f64> {
    let mut commands = Vec::new();
    for outcome in outcomes {
        let test = suite.join(&outcome.test);
        for run in &outcome.runs {
            let mut args = shlex::split(&run.args).context("a run's arguments cannot be split")?;
            args.push(
                test.file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
            );
            commands.push((test.with_file_name(""), args));
        }
    }
    let next = AtomicUsize::new(0);
    let work = || -> io::Result<()> {
        while let Some((folder, args)) = commands.get(next.fetch_add(1, Ordering::Relaxed)) {
            command(solver, folder, args)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()?;
        }
        Ok(())
    };
    let started = Instant::now();
    thread::scope(|scope| {
        let workers = (0..bench.jobs).map(|_| scope.spawn(work)).collect_vec();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().expect("a worker panicked"))
    })?;
    Ok(started.elapsed().as_secs_f64())
}
