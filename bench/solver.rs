//! cvc5's level 0, beside ctest with cvc5's own runner, and beside no harness at all.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result};
use regress::outcome::Outcome;
use regress::report::merge;
use regress::run::in_parallel;

use crate::measure::{Bench, command, time, time_regress};

/// A suite may hold a few tests that fail, under either harness.
const FINISHED: &[i32] = &[0, 1];
const CTEST_FINISHED: &[i32] = &[0, 8];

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
        let outcomes = merge::read(&suite.join("report.jsonl"))?;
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
            ("regress --no-fork", &|| regress(&["--no-fork"])),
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
    let started = Instant::now();
    let start = |(folder, args): &(PathBuf, Vec<String>)| {
        command(solver, folder, args)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
    };
    in_parallel(&commands, bench.jobs, start)
        .into_iter()
        .try_for_each(|status| status.map(drop))?;
    Ok(started.elapsed().as_secs_f64())
}
