//! Samples of clang's, lld's and MLIR's tests, by their own configurations in a build of LLVM.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::measure::{Bench, NO_FORK, command, time, time_regress};

/// Some tests need programs that an installed LLVM lacks, and fail under either harness.
const FINISHED: &[i32] = &[0, 1];

pub fn rows(bench: &Bench, build: &Path) -> Result<()> {
    let lit = build.join("bin/llvm-lit");
    for (project, count) in [("clang", 165), ("lld", 489), ("mlir", 206)] {
        let name = format!("{count} tests of {project}");
        if !bench.wants(&name) {
            continue;
        }
        let folder = build.join(project).join("test");
        let tests = sample(&lit, &folder, count)?;
        let regress = |more: &[&str]| {
            let paths = tests.iter().map(String::as_str).collect::<Vec<_>>();
            time_regress(
                &folder,
                &[&["--typos", "warn"], more, &paths].concat(),
                FINISHED,
            )
        };
        let peer = || {
            // lit orders the tests by the times of its last run. regress has no history either.
            _ = std::fs::remove_file(folder.join(".lit_test_times.txt"));
            let options = ["-q".to_owned(), format!("-j{}", bench.jobs)];
            time(command(&lit, &folder, &options).args(&tests), FINISHED)
        };
        bench.row(
            &name,
            &[
                ("regress", &|| regress(&[])),
                ("lit", &peer),
                (NO_FORK, &|| regress(&["--no-fork"])),
            ],
        )?;
    }
    Ok(())
}

/// So many tests at even steps through the sorted list of all, without the unit tests.
fn sample(lit: &Path, folder: &Path, count: usize) -> Result<Vec<String>> {
    let listing = command(lit, folder, &["--show-tests", "."]).output();
    let listing = String::from_utf8(listing.context("cannot start llvm-lit")?.stdout)?;
    let mut all: Vec<_> = (listing.lines())
        .filter_map(|line| line.split_once(" :: "))
        .filter_map(|(suite, test)| (!suite.ends_with("-Unit")).then_some(test))
        .collect();
    all.sort();
    ensure!(all.len() >= count, "lit finds too few tests in {folder:?}");
    Ok((0..count)
        .map(|step| format!("./{}", all[step * all.len() / count]))
        .collect())
}
