//! Times regress beside the harnesses that it replaces, in one run, and prints the ratios.
//! `docs/performance.md` has the method and the figures.

mod compiler;
mod measure;
mod projects;
mod scale;
mod solver;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use measure::Bench;

/// Each row is timed when the paths that it needs are given. Suites are copied first.
#[derive(Parser)]
struct Args {
    /// A cvc5 test folder, with its CMakeLists.txt; cvc5 and ctest must be on PATH
    #[arg(long, value_name = "FOLDER", requires = "cvc5_runner")]
    cvc5: Option<PathBuf>,
    /// cvc5's run_regression.py, of the same version
    #[arg(long, value_name = "FILE")]
    cvc5_runner: Option<PathBuf>,
    /// A folder of LLVM tests, with a lit.cfg; LLVM's programs must be on PATH
    #[arg(long, value_name = "FOLDER", requires = "lit")]
    llvm: Option<PathBuf>,
    /// A build of LLVM with clang, lld and MLIR, which has bin/llvm-lit. It is used in place
    #[arg(long, value_name = "FOLDER")]
    llvm_build: Option<PathBuf>,
    /// The script that starts lit
    #[arg(long, value_name = "FILE")]
    lit: Option<PathBuf>,
    /// LLVM's update_test_checks.py
    #[arg(long, value_name = "FILE", requires = "llvm")]
    update_test_checks: Option<PathBuf>,
    /// Time regress alone on very large and very small inputs too
    #[arg(long)]
    scale: bool,
    /// Time regress without its fork server too
    #[arg(long)]
    no_fork: bool,
    /// Only the rows whose name contains this
    #[arg(long, default_value = "")]
    only: String,
    /// How often each side is timed. The median counts
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let bench = Bench::new(args.only, args.rounds.max(1), args.no_fork)?;
    if let Some((suite, runner)) = args.cvc5.zip(args.cvc5_runner) {
        solver::rows(&bench, &suite, &runner.canonicalize()?)?;
    }
    if let Some(lit) = &args.lit {
        let lit = lit.canonicalize()?;
        if let Some(suite) = &args.llvm {
            let suite = bench.copy_of(suite)?;
            compiler::suite_rows(&bench, &suite, &lit)?;
            if let Some(script) = &args.update_test_checks {
                compiler::regeneration_row(&bench, &suite, &script.canonicalize()?)?;
            }
        }
        compiler::generated_rows(&bench, &lit)?;
    }
    if let Some(build) = &args.llvm_build {
        projects::rows(&bench, &build.canonicalize()?)?;
    }
    if args.scale {
        scale::rows(&bench)?;
    }
    Ok(())
}
